package clarify

import (
	"cmp"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Estimate returns about what a new session spends from start to finish, if no section is drafted again.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{rev: rev, input: in, caller: rev.Caller(nil, models)}
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{openingWork(), drafting.By(llm.Capable)})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: openingWork, SetOff: setOff, Starts: s.starts}
}

// starts is for the last section, after which the file is written and another workflow may follow.
func (s *session) starts(at forecast.Place) map[string][]string {
	if at.Kind != "section" || s.run.Then() == "" {
		return nil
	}
	then := []string{s.run.Then()}
	if !at.EndsItsSeries() {
		return map[string][]string{acceptAll: then}
	}
	return map[string][]string{lockSection: then, editSection: then, editInPlace: then, keepSection: then}
}

func openingWork() forecast.Work { return interviewing.By(llm.Capable) }

// setOff says what each choice sets off, up to the next gate.
func setOff(at forecast.Place) forecast.Choices {
	switch at.Kind {
	case "question":
		return forecast.Choices{forecast.AnyOther: forecast.If(at.EndsItsSeries(), drafting.By(llm.Capable))}
	case "section":
		return forecast.Choices{requestChanges: redrafting.By(llm.Capable)}
	case "input-changed":
		return forecast.Choices{gates.Restart: openingWork()}
	}
	return nil
}

const (
	interviewing forecast.Job = `^interview$`
	drafting     forecast.Job = `^drafts$`
	redrafting   forecast.Job = `/redraft$`
)

// costBasis has guesses, from the nearest jobs of a solution.
func (s *session) costBasis() forecast.Basis {
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: map[forecast.Job]forecast.Usual{
		interviewing: {Turns: cmp.Or(s.rev.interviewTurns, forecast.AllTurns), Uses: 0.7, Input: 30_000, Output: 2500},
		drafting:     {Turns: s.rev.drafterTurns, Uses: 0.25, Input: 15_000, Output: 2000},
		redrafting:   {Turns: s.rev.drafterTurns, Uses: 0.2, Input: 12_000, Output: 600},
	}}
}
