package detail

import (
	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/decisions"
)

// A revision holds all that picks a branch and is not in the journal. A session keeps
// the one that it began with, so the values of a released revision never change.
type revision struct {
	policy.Policy
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)

	// From triageFrom open decisions on, the operator first picks which to discuss.
	triageFrom int
	// checkedBlueprint drafts the blueprint and sees it through its check, and checkCosts says what that takes.
	checkedBlueprint func(*session) (checked, error)
	checkCosts       func(*session) checkCosts

	// surveys gives the specialist leads, and has it name the traps.
	surveys bool
	// guardsDesign has a slice's options and answers compared with the approved design.
	guardsDesign bool
	// editsCriteria lets the operator correct the acceptance criteria.
	editsCriteria bool
	// givesAccount has an ending report graded findings, departures and the next command.
	givesAccount bool

	// The journal holds the decisions file as text, so replay reads it again with readAnswers.
	// It holds the stage1 file's items already parsed, and so needs no reader for those.
	readAnswers func(name, text string) (decisions.File, error)
	// digest tells whether answers are to this research or to another.
	digest func(research string) string

	words wording
}

// A wording holds the words that a revision puts into the blueprint and the summary.
type wording struct {
	// source says where an answer came from.
	source func(resolution) string
	tally  func(tally) string
	// answered opens the message of a session that was only to ask.
	answered string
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
		s := &session{run: run, revision: r, conflicts: conflicts{}}
		if err := run.Input(&s.input); err != nil {
			return gates.Outcome{}, err
		}
		s.caller = r.At(s.input.Rigor).Caller(run, models)
		s.costs().Register(run)
		return r.steps(s)
	}
}
