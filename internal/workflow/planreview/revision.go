package planreview

import (
	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
)

// A revision holds what picks a branch and is not in the journal. A session replays only
// with the values that it began with, so a change to any of them is a new revision.
type revision struct {
	policy.Policy
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)
}

// Revisions returns every revision of the workflow on the given models, oldest first.
func Revisions(models llm.Models) engine.Revisions {
	return engine.Revisions{revision1().workflow(models)}
}

func revision1() revision {
	return revision{Policy: policy.Second(), steps: (*session).review}
}

func (r revision) workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		return r.steps(&session{rev: r, run: run, caller: r.Caller(run, models)})
	}
}
