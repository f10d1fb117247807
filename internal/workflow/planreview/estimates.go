package planreview

import (
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Estimate returns about what a new round spends before its first gate.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := revision1()
	s := &session{rev: rev, input: in, plan: in.Plan, caller: rev.Caller(nil, models)}
	if estimate := s.costBasis().Estimate(s.openingWork()); estimate != nil {
		return *estimate
	}
	return gates.Estimate{}
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff, Starts: starts}
}

func (s *session) openingWork() forecast.Work { return forecast.If(s.input.Check, s.checkWork()) }

// setOff says what each choice sets off, up to the next gate.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	if at.Kind != gateKind {
		return nil
	}
	return forecast.Choices{check: s.checkWork()}
}

func starts(at forecast.Place) map[string][]string {
	if at.Kind != gateKind {
		return nil
	}
	return map[string][]string{handOver: {"solution"}}
}

func (s *session) checkWork() forecast.Work {
	var all forecast.SideBySide
	for _, c := range s.due() {
		all = append(all, c.job().InSeat(c.seat()))
	}
	return all
}

func (c checker) job() forecast.Job { return forecast.Job("/checker/" + c.name + "$") }

// costBasis has guesses, from the checkers of a solution. They have no survey here, so they read more and are sent less.
func (s *session) costBasis() forecast.Basis {
	const instructions = 2000
	input := instructions + llm.EstimateTokens(len(s.plan)) + s.usualReading()
	usual := map[forecast.Job]forecast.Usual{}
	for _, c := range s.rev.checkers {
		usual[c.job()] = forecast.Usual{Turns: c.look.Turns, Uses: 0.7, Input: input, Output: 1500}
	}
	return forecast.Basis{Caller: s.caller, Blind: s.isBlind(), Usual: usual}
}

// usualReading is the tokens of the repository that a call is sent. A small one has little to read.
func (s *session) usualReading() int {
	const most, forEachFile = 14_000, 150
	switch {
	case s.isBlind():
		return 0
	case s.names.Files == 0: // they have not been counted
		return most
	}
	return min(most, forEachFile*s.names.Files)
}
