package clarify

import (
	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/thought"
)

// A revision holds what picks a branch and is not in the journal. A session replays only
// with the values that it began with, so a change to any of them is a new revision.
type revision struct {
	// The policy's Thoughts decide which sections are asked about, and whether an answer settles one.
	policy.Policy
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)
	// sections are asked about in this order, each under its id.
	sections []thought.Section
	// questions is the most that an interview asks.
	questions int
	// findQuestions is the interviewer's judgment. It has interviewTurns with the tools, and 0 is as many as the policy gives.
	findQuestions  func(*session) (interviewed, error)
	interviewTurns int
	// drafterTurns is how many the drafter has with the tools. With 0 it does not look.
	drafterTurns int
	// guardsText keeps the operator's own lines out of a draft's way, lets an edit that is made
	// on disk meanwhile stand, and ends by listing the lines that were replaced.
	guardsText bool
}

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
		s := &session{rev: r, run: run, caller: r.Caller(run, models)}
		s.costs().Register(run)
		return r.steps(s)
	}
}
