package detail

import (
	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/store/format/blueprint"
)

// checked is a blueprint that is ready to be written, and how its check came out.
type checked struct {
	blueprint blueprint.Blueprint
	report    verify.Report
	// account is what the blueprint says of its check.
	account []string
}

// writeBlueprint has the blueprint drafted and checked, writes it, and ends the session.
func (s *session) writeBlueprint() (gates.Outcome, error) {
	c, err := s.revision.checkedBlueprint(s)
	if err != nil {
		return gates.Outcome{}, err
	}
	path, err := engine.WriteNew(s.run, "blueprint/file", engine.Numbered(s.input.Blueprint()), c.blueprint.Text())
	if err != nil {
		return gates.Outcome{}, err
	}
	return s.blueprintWritten(c, path)
}

const authorTier = llm.Capable

// An author is the specialist at work on the blueprint, through its revisions.
type author struct {
	*session
	basis basis
	// excerpts are the lines that the research cites.
	excerpts []repo.Passage
	// latest is nil until there is a draft, and model is the one that wrote it.
	latest *draft
	model  string
	// mends counts the author's changes to the first draft.
	mends int
}

func (s *session) newAuthor() *author {
	return &author{
		session: s,
		basis: basis{
			task:     s.sheet.research.Task,
			criteria: s.sheet.criteria(),
			answers:  s.sheet.resolutions(),
			source:   s.revision.words.source,
			notes: []string{
				"Specialist: " + s.input.Specialist,
				"Research: " + s.input.Stage1,
				"Answers: " + s.input.Decisions,
			},
		},
	}
}

func (a *author) draftTask(key string) agent.Task[draft] {
	return agent.Task[draft]{
		Key:     key,
		Role:    "Blueprint by the " + a.input.Specialist,
		Purpose: "Blueprint",
		Tier:    authorTier,
		Looks:   true,
		Prompt:  a.operatorsWords() + "\n\n" + prompt("blueprint", a.input),
		Enums:   agent.Enums{"traced_to": a.basis.traces()},
		Check:   func(d *draft) []string { return d.settle(a.basis) },
	}
}

// firstDraft is the only time that a model writes the whole blueprint.
func (a *author) firstDraft() error {
	task := a.draftTask("blueprint/draft")
	task.Shared = a.shared()
	task.Lean = a.lean
	task.Turns = a.effort().draft.Turns
	task.BytesInATurn = a.effort().draft.Bytes
	task.Check = func(d *draft) []string { return d.settleForEditing(a.basis) }
	reply, err := agent.Do(a.caller, task)
	if err != nil {
		return err
	}
	a.latest = &reply.Value
	a.model = reply.Model
	// The draft now holds these two, and the operator may edit them there.
	a.basis.task = ""
	a.basis.criteria = nil
	return nil
}
