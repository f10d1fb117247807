package planreview

import (
	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/internal/workflow/shared/review"
)

// A revision holds what picks a branch and is not in the journal. A session replays only
// with the values that it began with, so a change to any of them is a new revision.
type revision struct {
	policy.Policy
	// checkers sit on each check.
	checkers []checker
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)
}

// Revisions returns every revision of the workflow on the given models, oldest first.
func Revisions(models llm.Models) engine.Revisions {
	return engine.Revisions{revision1().workflow(models)}
}

func revision1() revision {
	return revision{
		Policy: policy.Second(),
		checkers: []checker{
			{name: "code", tier: llm.Capable, look: review.Look{Turns: 4, Bytes: 40_000}},
			{name: "gaps", tier: llm.Capable, look: review.Look{Turns: 3, Bytes: 32_000}},
			{name: "claims", tier: llm.Routine, look: review.Look{Turns: 3, Bytes: 32_000}, needsRepo: true},
		},
		steps: (*session).review,
	}
}

func (r revision) workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		s := &session{rev: r, run: run, caller: r.Caller(run, models)}
		s.costs().Register(run)
		return r.steps(s)
	}
}
