package design

import (
	"cmp"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
	"gatehouse/internal/workflow/shared/survey"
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
		forecast.If(s.revision.surveys && !s.input.NoRepo, survey.Job.By(llm.Capable)),
		forecast.If(s.input.Draft == "", drafting.By(llm.Capable)),
		reviewing.By(llm.Capable),
		rounds(usualRounds),
	}
}

func rounds(n float64) forecast.Work {
	return forecast.Repeated{Work: forecast.InTurn{revising.By(llm.Capable), rereviewing.By(llm.Capable)}, Times: n}
}

// setOff says what each choice sets off, up to the next gate. Of several questions in a row, only the last spends.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	choices := s.setOffByAnswers(at)
	if len(choices) > 0 {
		choices[editByHand] = nil
	}
	return choices
}

func (s *session) setOffByAnswers(at forecast.Place) forecast.Choices {
	look := rereviewing.By(llm.Capable)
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
		rest := forecast.If(s.changedSinceReview(), look)
		if len(s.ledger.toWrite()) > 0 {
			rest = rounds(1)
		}
		return forecast.Choices{forReviewer: rounds(1), gates.Other: rounds(1), adoptThirdWay: rounds(1), forWriter: rest}
	case "open-question":
		if !at.EndsItsSeries() {
			return nil
		}
		fold := forecast.InTurn{folding.By(llm.Capable), forecast.If(s.reviewsAnswers, look)}
		rest := forecast.If(s.reviewsAnswers && s.changedSinceReview(), look)
		if len(s.unfolded()) > 0 {
			rest = fold
		}
		return forecast.Choices{leaveOpen: rest, haveReviewed: nil, forecast.AnyOther: fold}
	}
	return nil
}

const (
	drafting    forecast.Job = `^draft$`
	reviewing   forecast.Job = `^round/1/review$`
	rereviewing forecast.Job = `^round/([2-9]|\d\d+)/review$`
	revising    forecast.Job = `^round/\d+/revise/\d+$`
	folding     forecast.Job = `^answers(/\d+)?$`
)

// costBasis has guesses, from the nearest jobs of a solution.
func (s *session) costBasis() forecast.Basis {
	reviserTurns := s.revision.reviserTurns
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: map[forecast.Job]forecast.Usual{
		drafting:    {Turns: forecast.AllTurns, Uses: 0.7, Input: 40_000, Output: 7000},
		reviewing:   {Turns: forecast.AllTurns, Uses: 0.5, Input: 35_000, Output: 1800},
		rereviewing: {Turns: cmp.Or(s.revision.rereviewTurns, forecast.AllTurns), Uses: 0.3, Input: 30_000, Output: 1000},
		survey.Job:  survey.Usual(forecast.AllTurns),
		revising:    {Turns: reviserTurns, Uses: 0.3, Input: 25_000, Output: 2500},
		folding:     {Turns: reviserTurns, Uses: 0.1, Input: 25_000, Output: 1000},
	}}
}
