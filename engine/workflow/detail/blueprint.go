package detail

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/store/format/blueprint"
)

// written is a blueprint on disk, and how its check came out.
type written struct {
	blueprint blueprint.Blueprint
	path      string
	check     verify.Report
}

// writeBlueprint has the blueprint drafted and checked, and then writes it.
func (s *session) writeBlueprint() (written, error) {
	a := s.newAuthor()
	subject, err := a.write("blueprint/draft", nil)
	if err != nil {
		return written{}, err
	}
	report, err := s.honourCheck(a.settled).Run(s.caller, subject, verify.Producer{
		Revise: a.write,
		Always: true,
		Next:   "The blueprint is revised to close the findings, and fresh checkers look again.",
	})
	if err != nil {
		return written{}, err
	}
	b := s.withRecord(a.latest.assemble(a.basis), report)
	path, err := engine.WriteNew(s.run, "blueprint/file", engine.Numbered(s.input.Blueprint()), b.Text())
	if err != nil {
		return written{}, err
	}
	return written{blueprint: b, path: path, check: report}, nil
}

// An author is the specialist at work on the blueprint, through its revisions.
type author struct {
	*session
	// settled gives the research and the answers, to both author and checkers.
	settled string
	basis   basis
	// latest is nil until there is a draft.
	latest *draft
}

func (s *session) newAuthor() *author {
	answers := s.sheet.resolutions()
	settled := prompt("answers", struct {
		Research string
		Answers  []resolution
	}{Research: s.found.Stage1, Answers: answers})
	return &author{
		session: s,
		settled: settled + s.caller.Remarks(),
		basis: basis{
			task:     s.sheet.research.Task,
			criteria: s.sheet.research.Criteria,
			answers:  answers,
			source:   s.revision.words.source,
			notes: []string{
				"Specialist: " + s.input.Specialist,
				"Research: " + s.input.Stage1,
				"Answers: " + s.input.Decisions,
			},
		},
	}
}

// write makes the first draft, or revises the latest to close the findings.
func (a *author) write(key string, findings []verify.Finding) (verify.Subject, error) {
	a.stage(stageBlueprint)
	task := agent.Task[draft]{
		Key:     key,
		Role:    "Blueprint by the " + a.input.Specialist,
		Purpose: "Blueprint",
		Tier:    llm.Capable,
		Looks:   true,
		Shared:  a.sources(),
		Prompt: a.settled + "\n\n" + prompt("blueprint", struct {
			Input
			Last     *draft
			Findings []verify.Finding
		}{Input: a.input, Last: a.latest, Findings: findings}),
		Enums: agent.Enums{"traced_to": a.basis.traces()},
		Check: func(d *draft) []string { return d.settle(a.basis) },
	}
	if a.latest != nil {
		task.Turns = a.revision.reviserTurns
		task.Looks = task.Turns > 0
	}
	reply, err := agent.Do(a.caller, task)
	if err != nil {
		return verify.Subject{}, err
	}
	a.stage(stageCheck)
	a.latest = &reply.Value
	b := a.latest.assemble(a.basis)
	return verify.Subject{Artifact: b.Text(), Author: reply.Model, Views: verify.Showing(blueprintView(b.Text()), a.answersView())}, nil
}

// honourCheck asks whether the blueprint does what the operator answered.
func (s *session) honourCheck(settled string) verify.Check {
	return verify.Check{
		Key:     "blueprint/check",
		Name:    "Blueprint",
		Class:   s.revision.checkClass,
		Rigor:   s.input.Rigor,
		Panel:   s.revision.Panel(s.input.Rigor, s.revision.checkClass),
		Rounds:  s.revision.checkRounds,
		Sources: s.sources(),
		Asked:   settled,
		Against: "the operator's answers, each of which is final, and the acceptance criteria",
		Claims:  honourClaims(s.sheet.resolutions()),
	}
}

// honourClaims gives a claim of its own to each answer that the research did not foresee.
func honourClaims(answers []resolution) []verify.Claim {
	const honoured = "Sections 3 and 5, and not only the table in section 4, do what the operator answered for %s wherever it applies, and nothing still follows what it replaced."
	claims := []string{
		"Nothing in sections 3 and 5 contradicts an answer that accepts what the specialist proposed.",
		"Section 5 really satisfies each acceptance criterion, in the part that section 6 names.",
		"Each choice in section 5 traces to the research, an answer or a named standard, or else stands under Open Items.",
	}
	for _, r := range answers {
		if r.Instead != "" || r.Note != "" {
			claims = append(claims, fmt.Sprintf(honoured, r.ID))
		}
	}
	return verify.Claims(claims...)
}

// withRecord adds what happened in the session: who could look, the check, the notes and the operator's comments.
func (s *session) withRecord(b blueprint.Blueprint, check verify.Report) blueprint.Blueprint {
	b.Notes = slices.Concat(b.Notes, []string{s.caller.Sight(s.grounded)}, s.revision.words.checkLines(check), s.notes)
	b.Scripted = s.run.Usage().Scripted
	b.Comments = agent.Lines(s.run.Comments())
	for _, line := range check.Unresolved() {
		b.OpenItems = append(b.OpenItems, "Unresolved by the check: "+line)
	}
	return b
}

func checkLines(r verify.Report) []string {
	standing := "passed"
	if !r.Passed() {
		standing = "did not pass"
	}
	lines := []string{fmt.Sprintf("The blueprint check %s, with %s. It was made by %s", standing, r.Found(), r.Who())}
	if caveat := r.Caveat(); caveat != "" {
		lines = append(lines, caveat)
	}
	for i, answer := range r.Decisions {
		did := "asked for another round"
		if i == len(r.Decisions)-1 && !r.Passed() {
			did = "went on without a pass"
		}
		lines = append(lines, "The check stopped the work, and the operator "+did+answer.Mark())
	}
	for _, f := range r.Advisory {
		lines = append(lines, "A minor finding: "+f.Line())
	}
	return lines
}
