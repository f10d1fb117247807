package detail

import (
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Estimate returns about what a new session spends from start to finish, if its blueprint passes the check.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := revision2()
	s := &session{revision: rev, input: in, caller: rev.At(in.Rigor).Caller(nil, models)}
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{studying.By(llm.Capable), s.blueprintWork()})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff}
}

// openingWork is the blueprint for a session that found every answer on disk.
func (s *session) openingWork() forecast.Work {
	if s.found.Stage1 != "" {
		return s.blueprintWork()
	}
	return studying.By(llm.Capable)
}

// setOff says what each choice sets off, up to the next gate. Only the last answer spends.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	blueprint := s.blueprintWork()
	decisionsLeft := len(s.sheet.openDecisions())
	switch at.Kind {
	case "assumptions":
		return forecast.Choices{acceptAll: forecast.If(decisionsLeft == 0, blueprint)}
	case "assumption":
		return forecast.Choices{forecast.AnyOther: forecast.If(decisionsLeft == 0 && at.EndsItsSeries(), blueprint)}
	case "decision":
		return forecast.Choices{forecast.AnyOther: forecast.If(decisionsLeft == 1, blueprint)}
	case "gate-complete", "input-changed":
		// A gate that a watch opens has another key, and leads back to the one that it held up.
		isAllAnswered := at.Key == "recovery" && s.sheet.unanswered() == 0
		return forecast.Choices{gates.Continue: forecast.If(isAllAnswered, blueprint)}
	case "check-escalation":
		return forecast.Choices{"one-more-round": forecast.InTurn{revising.By(llm.Capable), s.checkWork()}}
	}
	return nil
}

func (s *session) blueprintWork() forecast.Work {
	return forecast.If(!s.input.GateOnly, forecast.InTurn{drafting.By(llm.Capable), s.checkWork()})
}

func (s *session) checkWork() forecast.Work {
	return checking.ByPanel(s.revision.Panel(s.input.Rigor, s.revision.checkClass))
}

const (
	studying forecast.Job = `^stage1/study$`
	drafting forecast.Job = `^blueprint/draft$`
	revising forecast.Job = `^blueprint/check/\d+/revise$`
	checking forecast.Job = `^blueprint/check/\d+/checker/`
)

// costBasis has guesses, from the nearest jobs of a solution.
func (s *session) costBasis() forecast.Basis {
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: map[forecast.Job]forecast.Usual{
		studying: {Turns: forecast.AllTurns, Uses: 0.7, Input: 40_000, Output: 5700},
		drafting: {Turns: forecast.AllTurns, Uses: 0.5, Input: 30_000, Output: 5900},
		revising: {Turns: s.revision.reviserTurns, Uses: 0.3, Input: 25_000, Output: 5900},
		checking: {Turns: forecast.AllTurns, Uses: 0.3, Input: 25_000, Output: 900},
	}}
}
