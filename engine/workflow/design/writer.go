package design

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/store/format/designdoc"
)

// draft gets the first version, from the operator or else from the writer.
func (s *session) draft() error {
	s.stage(stageDraft)
	if s.input.Draft != "" {
		s.doc = s.revision.write.adopt(&s.authorship, designdoc.Document(s.input.Draft))
		s.adopted = s.doc
		s.summary = "This is the operator's own draft."
		return nil
	}
	reply, err := agent.Converse(s.caller, &s.writer, agent.Task[firstDraft]{
		Key:     "draft",
		Role:    "Writer: first draft",
		Purpose: "Writing",
		Tier:    llm.Capable,
		Looks:   true,
		Prompt:  prompt("draft", s.revision.write),
		Asks:    s.revision.write.asks,
		Check:   func(d *firstDraft) []string { return d.faults(s.revision) },
	}, "")
	if err != nil {
		return err
	}
	s.doc, _ = reply.Value.document(s.revision.write) // it has passed its check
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
		key:    key,
		role:   fmt.Sprintf("Writer: revision %d", s.round),
		prompt: prompt("revise", work),
		why:    answerTo(work),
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

// answerTo names a revision by its issues, unless they are too many to read.
func answerTo(work ledger) string {
	const mostNamed = 3
	if len(work) > mostNamed {
		return fmt.Sprintf("the writer's answer to %d issues", len(work))
	}
	return "the writer's answer to " + strings.Join(work.ids(), ", ")
}

// An assignment is one request to the writer for a new version.
type assignment struct {
	key, role, prompt string
	// why goes into the record, beside any words of the operator's that the new version lacks.
	why string
	// issues are those that the writer must answer.
	issues ledger
	// check, if it is set, adds to the check of the new version.
	check func(designdoc.Document) []string
	// finish, if it is set, is the program's own part in the new version.
	finish func(designdoc.Document) designdoc.Document
}

// rewrite replaces the document with the writer's new version, and returns its answers to the issues.
func (s *session) rewrite(a assignment) ([]response, error) {
	showsDocument := s.writerKnows != s.doc
	reply, err := agent.Converse(s.caller, &s.writer, s.redraftTask(a, showsDocument), s.recap(showsDocument))
	if err != nil {
		return nil, err
	}
	r := reply.Value
	next, _ := s.revision.write.apply(r, s.doc) // it has passed its check
	s.writerKnows = ""
	if len(r.Decisions)+len(r.Questions)+len(r.PRs) == 0 { // the program lays those out
		s.writerKnows = next
	}
	if a.finish != nil {
		next = a.finish(next)
	}
	s.authorship.Rewritten(s.doc, next, a.why)
	s.doc = next
	s.summary = cmp.Or(r.Summary, s.summary)
	s.author = reply.Model
	return r.Responses, nil
}

func (s *session) redraftTask(a assignment, showsDocument bool) agent.Task[redraft] {
	write := s.revision.write
	asks := write.asks
	text := a.prompt + "\n\n" + prompt("changes", write)
	if write.ByPassage() && s.authorship.HasTyped(s.doc) {
		asks = append(slices.Clip(asks), "replaces_operators_lines")
		text += "\n\n" + prompt("operators_lines", nil)
	}
	text += s.operatorsWords()
	if showsDocument {
		text = s.currentDocument() + "\n\n" + text
	}
	return agent.Task[redraft]{
		Key:     a.key,
		Role:    a.role,
		Purpose: "Writing",
		Tier:    llm.Capable,
		Looks:   s.revision.reviserAlwaysLooks || len(a.issues.with(open)) > 0,
		Turns:   s.revision.reviserTurns,
		Prompt:  text,
		Asks:    asks,
		Enums:   agent.Enums{"issue": a.issues.ids(), "status": {addressed, wontfix, needsUser}},
		Check:   s.redraftCheck(a),
	}
}

// redraftCheck sends a reply back once if it would drop lines of the operator's that it neither
// edits nor says that it replaces. A writer that has been shown them, and sends it again, means it.
func (s *session) redraftCheck(a assignment) func(*redraft) []string {
	warned := false
	return func(r *redraft) []string {
		doc, faults := s.revision.write.apply(*r, s.doc)
		faults = slices.Concat(faults, r.faults(doc, s.revision), r.responseFaults(a.issues, doc != s.doc))
		if a.check != nil {
			faults = append(faults, a.check(doc)...)
		}
		if warned || strings.TrimSpace(r.Replaces) != "" {
			return faults
		}
		edited, _ := s.revision.write.apply(redraft{Edits: r.Edits}, s.doc)
		if lost := s.authorship.Lost(edited, doc); len(lost) > 0 {
			warned = true
			faults = append(faults, prompt("dropped", lost))
		}
		return faults
	}
}
