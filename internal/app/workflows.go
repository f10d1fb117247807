package app

import (
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/web"
	"gatehouse/engine/workflow/clarify"
	"gatehouse/engine/workflow/council"
	"gatehouse/engine/workflow/design"
	"gatehouse/engine/workflow/detail"
	"gatehouse/engine/workflow/solution"
	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/workflow/planreview"
)

// MainWorkflow is the main job, which the demo shows unless it is told otherwise.
const MainWorkflow = "solution"

// A Workflow is an entry in the list of workflows.
type Workflow struct {
	Name string
	// Deed is what it does, as part of a sentence, and Need is why somebody would want it.
	Deed, Need string
	// Question asks for its task in words. It is empty if the workflow finds its own.
	Question string
	// WeighsApproaches is true if the task comes with two or more ways to do it.
	WeighsApproaches bool
	// NeedsThought is true if the task is a thought file, and HasRigor if the rigor sets how much is done.
	NeedsThought, HasRigor bool
	// NeedsPlan is true if the task is any file, and starting costs nothing.
	NeedsPlan bool

	revisions func(means) engine.Revisions
	// take makes a task from plain data: a hand-off, a demo or a form. The file is as the caller would name it.
	take func(h gates.Handoff, file string) Task
	// estimate prices a whole session, before its task is known.
	estimate func(prospect) gates.Estimate
	// equip, if it is set, may refuse a session that has work left, and else adds to its means.
	equip func(*Session) error
	// demoNeeds is a program that the demo cannot do without.
	demoNeeds string
}

// means are what a workflow runs on. They belong to this machine, and are never journaled.
type means struct {
	models llm.Models
	search web.Service
	cache  string
}

// Workflows returns the list, in the order in which work usually meets them.
func Workflows() []Workflow {
	return []Workflow{
		{
			Name: Clarify{}.workflow(), Deed: "clarify an idea", Need: "I have an idea", Question: "What is the idea?",
			revisions: func(m means) engine.Revisions { return clarify.Revisions(m.models) },
			take:      takeClarify,
			estimate:  estimateClarify,
		},
		{
			Name: Solution{}.workflow(), Deed: "design a solution", Need: "I have a thought file or a spec, and want a design",
			NeedsThought: true, HasRigor: true,
			revisions: func(m means) engine.Revisions { return solution.Revisions(m.models) },
			take:      takeSolution,
			estimate:  estimateSolution,
		},
		{
			Name: Detail{}.workflow(), Deed: "work out a task in detail", Need: "I have a task, and want a blueprint",
			Question: "What is the task?", HasRigor: true,
			revisions: func(m means) engine.Revisions { return detail.Revisions(m.models) },
			take:      takeDetail,
			estimate:  estimateDetail,
		},
		{
			Name: Design{}.workflow(), Deed: "have a document written", Need: "I want a reviewed design document",
			Question:  "What is to be designed?",
			revisions: func(m means) engine.Revisions { return design.Revisions(m.models) },
			take:      takeDesign,
			estimate:  estimateDesign,
		},
		{
			Name: Council{}.workflow(), Deed: "convene a council", Need: "I must choose between approaches",
			Question: "What will be true when it is done?", WeighsApproaches: true,
			revisions: func(m means) engine.Revisions { return council.Revisions(m.models) },
			take:      takeCouncil,
			estimate:  estimateCouncil,
		},
		{
			Name: Solve{}.workflow(), Deed: "have a problem solved", Need: "I want something made to work",
			Question: "What is the objective?",
			revisions: func(m means) engine.Revisions {
				return solve.Revisions(solve.Means{Models: m.models, Search: m.search, Cache: m.cache})
			},
			take:      takeSolve,
			estimate:  estimateSolve,
			equip:     equipSolve,
			demoNeeds: "python3",
		},
		{
			Name: Review{}.workflow(), Deed: "review a plan", Need: "I have a plan to judge",
			NeedsPlan: true,
			revisions: func(m means) engine.Revisions { return planreview.Revisions(m.models) },
			take:      takeReview,
			estimate:  estimateReview,
		},
	}
}

// workflow refuses a name that only a later version can have put in a journal.
func (a *App) workflow(name string) (Workflow, error) {
	i := slices.IndexFunc(a.workflows, func(w Workflow) bool { return w.Name == name })
	if i < 0 {
		return Workflow{}, gates.Errorf("journal_too_new", "this gatehouse has no workflow %q; upgrade it", name)
	}
	return a.workflows[i], nil
}

// workflowOf refuses a session that this version cannot run.
func (a *App) workflowOf(h engine.Header) (Workflow, error) {
	w, err := a.workflow(h.Workflow)
	if err != nil {
		return Workflow{}, err
	}
	_, err = w.revisions(means{}).For(h)
	return w, err
}
