// Package solve owns the workflow that plans, tries, verifies and backtracks on the
// operator's own work tree. docs/solve.md describes it for the operator.
package solve

import (
	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// A verdict says where the work goes after a piece of it. With an error it means nothing.
type verdict int

const (
	goOn verdict = iota
	// planFailed gives up the plan in hand.
	planFailed
	// reached means that the criterion has passed.
	reached
	// stopped ends the session short of the objective, and keeps the steps that passed.
	stopped
	// aborted ends it and undoes everything. It can come from any command, since one
	// that has no sandbox waits at a gate.
	aborted
)

// solve is one pass of the workflow, from its input to its summary.
func (s *session) solve() (gates.Outcome, error) {
	err := s.open()
	if err != nil {
		return gates.Outcome{}, err
	}
	defer s.tree.leave()
	if s.ending, err = s.work(); err != nil {
		return gates.Outcome{}, err
	}
	if s.ending == aborted {
		if err := s.undoAll(); err != nil {
			return gates.Outcome{}, err
		}
	}
	return s.summary()
}

// work goes on until the objective is reached, or the session is stopped or aborted.
func (s *session) work() (verdict, error) {
	if v, err := s.setUp(); err != nil || v != goOn {
		return v, err
	}
	for {
		s.planCount = 0
		for s.planCount < s.input.Budget.P {
			s.planCount++
			if v, err := s.tryPlan(); err != nil || v != planFailed {
				return v, err
			}
		}
		if v, err := s.escalate(); err != nil || v != goOn {
			return v, err
		}
	}
}

// tryPlan makes a plan, researches its steps and carries them out.
func (s *session) tryPlan() (verdict, error) {
	p, v, err := s.makePlan()
	if err != nil || v != goOn {
		return v, err
	}
	s.plans = append(s.plans, p)
	if err := s.researchPlan(p); err != nil {
		return goOn, err
	}
	if s.input.DryRun {
		return stopped, nil
	}
	return s.execute(p)
}

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	rev      revision
	run      *engine.Run
	caller   agent.Caller
	means    Means
	input    Input
	grounded agent.Grounded

	tree workspace
	// whole is what the attempts that stand have changed.
	whole whole

	criterion criterion
	// failure is the criterion's latest output.
	failure  string
	redLines []*redLine
	// lineCount is the highest id that a red line has had.
	lineCount int
	checks    []lineCheck

	plans []*plan
	// planCount starts again after an escalation.
	planCount   int
	attempts    []*attempt
	constraints []constraint
	// directions are what the operator has said since the start.
	directions []string

	// always holds the commands that may run unasked.
	always map[string]bool
	// blanket is applyAll or skipAll, once the operator has chosen one.
	blanket   string
	approvals []string

	pauses, escalations int
	// report is that of the latest escalation.
	report string
	notes  []string
	// ending is goOn until the work is over.
	ending verdict

	phase      phase
	lastOutput string
	// noSandbox says why there is none, once this process has looked.
	noSandbox *string
}

func (s *session) achieved() bool { return s.ending == reached }

// note adds a line to the summary.
func (s *session) note(text string) { s.notes = append(s.notes, text) }
