package design

import (
	"cmp"
	"fmt"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/store/format/designdoc"
)

// draft gets the first version, from the operator or else from the writer.
func (s *session) draft() error {
	if s.input.Draft != "" {
		s.doc = designdoc.Document(s.input.Draft)
		s.summary = "This is the operator's own draft."
		return nil
	}
	reply, err := agent.Converse(s.caller, &s.writer, agent.Task[firstDraft]{
		Key:     "draft",
		Role:    "Writer: first draft",
		Purpose: "Writing",
		Tier:    llm.Capable,
		Looks:   true,
		Prompt:  prompt("draft", nil),
		Check:   func(d *firstDraft) []string { return d.faults(s.revision) },
	}, "")
	if err != nil {
		return err
	}
	s.doc = reply.Value.document()
	s.summary = reply.Value.Summary
	s.author = reply.Model
	s.run.Notify(false, "The document is drafted")
	return nil
}

// revise goes on until the writer has no question left for the operator.
func (s *session) revise() error {
	for pass := 1; len(s.ledger.toWrite()) > 0; pass++ {
		if err := s.answerIssues(fmt.Sprintf("%s/revise/%d", s.roundKey(), pass)); err != nil {
			return err
		}
	}
	return nil
}

// answerIssues has the writer answer each issue, and puts its questions to the operator.
func (s *session) answerIssues(key string) error {
	s.stage(stageRevise)
	work := s.ledger.toWrite()
	responses, err := s.rewrite(assignment{
		key:  key,
		role: fmt.Sprintf("Writer: revision %d", s.round),
		prompt: prompt("revise", struct {
			Issues ledger
			Steers []string
		}{Issues: work, Steers: s.steers}),
		issues: work,
	})
	if err != nil {
		return err
	}
	// Every answer is entered before any gate opens, because a gate shows the whole ledger.
	for _, r := range responses {
		s.ledger.get(r.Issue).answer(r, s.round)
	}
	for _, r := range responses {
		i := s.ledger.get(r.Issue)
		if i.Status != needsUser {
			continue
		}
		if err := s.askForWriter(key+"/"+i.ID, i, r.Options); err != nil {
			return err
		}
	}
	return nil
}

// An assignment is one request to the writer for a new version.
type assignment struct {
	key, role, prompt string
	// issues are those that the writer must answer.
	issues ledger
	// check, if it is set, adds to the check of the new version.
	check func(designdoc.Document) []string
}

// rewrite replaces the document with the writer's new version, and returns its answers to the issues.
func (s *session) rewrite(a assignment) ([]response, error) {
	current := "The document as it stands:\n\n" + agent.Material("document", string(s.doc))
	text := a.prompt + s.caller.Remarks()
	if s.author == "" { // it is the operator's, and the writer has yet to see it
		text = current + "\n\n" + text
	}
	reply, err := agent.Converse(s.caller, &s.writer, agent.Task[redraft]{
		Key:     a.key,
		Role:    a.role,
		Purpose: "Writing",
		Tier:    llm.Capable,
		Looks:   s.revision.reviserAlwaysLooks || len(a.issues.with(open)) > 0,
		Turns:   s.revision.reviserTurns,
		Prompt:  text,
		Enums:   agent.Enums{"issue": a.issues.ids(), "status": {addressed, wontfix, needsUser}},
		Check: func(r *redraft) []string {
			doc := r.apply(s.doc)
			faults := append(r.faults(doc, s.revision), r.responseFaults(a.issues, doc != s.doc)...)
			if a.check != nil {
				faults = append(faults, a.check(doc)...)
			}
			return faults
		},
	}, s.ledger.recap()+"\n\n"+current)
	if err != nil {
		return nil, err
	}
	s.doc = reply.Value.apply(s.doc)
	s.summary = cmp.Or(reply.Value.Summary, s.summary)
	s.author = reply.Model
	return reply.Value.Responses, nil
}
