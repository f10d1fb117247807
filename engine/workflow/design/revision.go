package design

import (
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/designdoc"
)

// A revision holds all that picks a branch and is not in the journal. A session keeps
// the one that it began with, so the values of a released revision never change.
type revision struct {
	policy.Policy
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)

	// minWindow is in tokens.
	minWindow int
	// followsWindow compacts a conversation for the window of today's models, and not for the stored one.
	followsWindow bool
	// A writer that revises may look if an issue is open, or else if reviserAlwaysLooks. It gets reviserTurns.
	reviserAlwaysLooks bool
	reviserTurns       int
	// After maxStalled rounds in a row that set no new low, the operator is asked.
	maxStalled int
	// maxPRs bounds the PR Plan.
	maxPRs int
	// alike says whether two descriptions are of one issue, so that no model need be asked.
	alike func(a, b string) bool
	// Replay rebuilds the document and reads it again, to raise issues and to open gates.
	read  reader
	write scribe
	// surveys has the repository read once, for both roles.
	surveys bool
	// takesEdits lets the operator edit the document at a gate, and have their answers reviewed.
	takesEdits bool
	// rereviewTurns, unless it is 0, bounds the look of a reviewer who has seen an earlier version.
	rereviewTurns int
	// suspects returns the earlier issues that a new one in some section may really be.
	suspects func(l ledger, section string) ledger
	// qualifies says, in the file and the result, what the review did not cover. Revision 1's are fixed.
	qualifies bool
	// kinshipNote tells, in the summary, that reviewer and writer have one maker.
	kinshipNote string
}

// A reader finds the parts of a document that code acts on.
type reader struct {
	decisions func(designdoc.Document) []string
	prs       func(designdoc.Document) []designdoc.PR
	questions func(designdoc.Document) []designdoc.Question
}

// A scribe puts the writer's words into a document.
type scribe struct {
	// asks names the optional fields of a reply that the writer is to fill.
	asks []string
	// begin starts a document from a title, and adopt from the operator's draft.
	begin func(title string) designdoc.Document
	adopt func(*designtext.Authorship, designdoc.Document) designdoc.Document
	// apply returns the next version, and what kept any change from being made.
	apply func(redraft, designdoc.Document) (designdoc.Document, agent.Faults)
	// forModels and forFile return a version as each must have it.
	forModels, forFile func(*designtext.Authorship, designdoc.Document) designdoc.Document
}

// ByPassage reports whether the writer can change some words without sending their section.
func (w scribe) ByPassage() bool { return slices.Contains(w.asks, "edits") }

// handsOver reports whether each pull request must say all that is needed to build it.
func (w scribe) handsOver() bool { return slices.Contains(w.asks, "acceptance") }

// revisions are oldest first.
func revisions() []revision { return []revision{revision1(), revision2()} }

// latest is the revision that a new session gets.
func latest() revision {
	all := revisions()
	return all[len(all)-1]
}

// Revisions returns every revision of the workflow on the given models, oldest first.
func Revisions(models llm.Models) engine.Revisions {
	var all engine.Revisions
	for _, r := range revisions() {
		all = append(all, r.workflow(models))
	}
	return all
}

// Workflow returns the workflow on the given models. It runs each session's own revision.
func Workflow(models llm.Models) engine.Workflow { return Revisions(models).Run }

func (r revision) workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		stored := storedInput{revision: r}
		if err := run.Input(&stored); err != nil {
			return gates.Outcome{}, err
		}
		s := &session{run: run, revision: r, caller: r.Caller(run, models), input: stored.Input}
		s.costs().Register(run)
		return r.steps(s)
	}
}

func asItIs(_ *designtext.Authorship, doc designdoc.Document) designdoc.Document { return doc }
