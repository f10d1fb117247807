// Package solve owns the workflow that plans, tries, verifies and backtracks until a
// command passes in the operator's project. docs/solve.md describes it for the operator.
package solve

import (
	"errors"

	"gatehouse/engine"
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
	// blocked means that the machine has been found unfit for the work.
	blocked
	// woundUp is stopped, for a session that was ended from outside.
	woundUp
	// overtaken means that the criterion passed, and fails with the operator's later edits.
	overtaken
)

// solve is one pass of the workflow, from its input to its summary.
func (s *session) solve() (gates.Outcome, error) {
	err := s.open()
	if err != nil {
		return gates.Outcome{}, err
	}
	defer s.tree.leave()
	s.ending, err = s.work()
	if windUp, ok := errors.AsType[engine.WindUp](err); ok {
		s.ending = woundUp
		s.windUp = windUp
	} else if err != nil {
		return gates.Outcome{}, err
	}
	if s.unfit == nil {
		if err := s.end(); err != nil {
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
		if v, err := s.tryPlans(); err != nil || v != planFailed && v != blocked {
			return v, err
		}
		if v, err := s.escalate(); err != nil || v != goOn {
			return v, err
		}
	}
}

// tryPlans returns planFailed once the budget's last plan has failed.
func (s *session) tryPlans() (verdict, error) {
	s.planCount = 0
	for s.planCount < s.input.Budget.P {
		s.planCount++
		if v, err := s.tryPlan(); err != nil || v != planFailed {
			return v, err
		}
	}
	return planFailed, nil
}

// tryPlan makes a plan, researches the steps that need it, and carries them out.
func (s *session) tryPlan() (verdict, error) {
	p, v, err := s.makePlan()
	if err != nil || v != goOn {
		return v, err
	}
	if len(p.steps) == 0 && s.criterion.passedUnbuilt && s.criterion.passed {
		s.foundBuilt = p.summary
		return stopped, nil
	}
	s.plans = append(s.plans, p)
	if len(p.steps) == 0 {
		return s.block(p, p.summary), nil
	}
	if v, err := s.needFailingCheck(p); err != nil || v != goOn {
		return v, err
	}
	if err := s.researchPlan(p); err != nil {
		return goOn, err
	}
	if s.input.DryRun {
		return stopped, nil
	}
	return s.execute(p)
}
