package design

import (
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Estimate returns about what a new session spends from start to finish, if its review goes as most do.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{revision: rev, input: in, caller: rev.Caller(nil, models)}
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{s.openingWork(), folding.By(llm.Capable)})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff}
}

// usualRounds is how many revisions it takes to close the issues of a review.
const usualRounds = 2

func (s *session) openingWork() forecast.Work {
	return forecast.InTurn{
		forecast.If(s.input.Draft == "", drafting.By(llm.Capable)),
		reviewing.By(llm.Capable),
		rounds(usualRounds),
	}
}

func rounds(n float64) forecast.Work {
	return forecast.Repeated{Work: forecast.InTurn{revising.By(llm.Capable), reviewing.By(llm.Capable)}, Times: n}
}

// setOff says what each choice sets off, up to the next gate. Of several questions in a row, only the last spends.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	switch at.Kind {
	case "no-progress", "paused":
		return forecast.Choices{gates.Continue: rounds(usualRounds), steer: rounds(usualRounds)}
	case "decision":
		return forecast.Choices{forecast.AnyOther: forecast.If(len(s.ledger.with(needsUser)) == 1, rounds(1))}
	case "stalemate":
		asksAboutProgress := s.progress.stalled >= s.revision.maxStalled
		if !at.EndsItsSeries() || asksAboutProgress {
			return nil
		}
		return forecast.Choices{
			forReviewer: rounds(1),
			gates.Other: rounds(1),
			forWriter:   forecast.If(len(s.ledger.toWrite()) > 0, rounds(1)),
		}
	case "open-question":
		fold := forecast.If(at.EndsItsSeries(), folding.By(llm.Capable))
		return forecast.Choices{leaveOpen: forecast.If(len(s.answers) > 0, fold), forecast.AnyOther: fold}
	}
	return nil
}

const (
	drafting  forecast.Job = `^draft$`
	reviewing forecast.Job = `^round/\d+/review$`
	revising  forecast.Job = `^round/\d+/revise/\d+$`
	folding   forecast.Job = `^answers$`
)

// costBasis has guesses, from the nearest jobs of a solution.
func (s *session) costBasis() forecast.Basis {
	reviserTurns := s.revision.reviserTurns
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: map[forecast.Job]forecast.Usual{
		drafting:  {Turns: forecast.AllTurns, Uses: 0.7, Input: 40_000, Output: 7000},
		reviewing: {Turns: forecast.AllTurns, Uses: 0.5, Input: 35_000, Output: 1800},
		revising:  {Turns: reviserTurns, Uses: 0.3, Input: 25_000, Output: 2500},
		folding:   {Turns: reviserTurns, Uses: 0.1, Input: 25_000, Output: 1000},
	}}
}
