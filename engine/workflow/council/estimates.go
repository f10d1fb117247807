package council

import (
	"cmp"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
	"gatehouse/internal/workflow/shared/survey"
)

// Estimate returns about what a new session spends from start to finish.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{revision: rev, input: in, caller: rev.Caller(nil, models)}
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(s.debateAhead())
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.debateAhead, SetOff: s.setOff}
}

// setOff says what each choice sets off, up to the next gate.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	switch at.Kind {
	case "council-opening":
		return forecast.Choices{start: s.debateAhead()}
	case "paused":
		return forecast.Choices{gates.Continue: s.debateAhead()}
	case "member-question":
		return forecast.Choices{forecast.AnyOther: forecast.InTurn{speaking.By(llm.Capable), s.debateAhead()}}
	}
	return nil
}

// usualRounds is how many a debate has, if its cap allows them.
const usualRounds = 2

// debateAhead is the rest of the debate, up to the decision.
func (s *session) debateAhead() forecast.Work {
	facilitator := facilitating.By(llm.Capable)
	round := func(seats int) forecast.Work {
		return forecast.InTurn{forecast.Several(seats, speaking.By(llm.Capable)), facilitator}
	}
	var ahead forecast.InTurn
	begun := len(s.rounds)
	if begun == 0 && s.hasSurvey() {
		ahead = append(ahead, survey.Job.By(llm.Capable))
	}
	switch {
	case begun > 0 && s.rounds.current().Synthesis == nil:
		ahead = append(ahead, facilitator)
	case begun > 0 && (s.atCap() || len(s.called()) == 0):
		return nil
	default:
		ahead = append(ahead, round(len(s.called())))
		begun++
	}
	later := min(usualRounds, s.input.Rounds) - begun
	return append(ahead, forecast.Repeated{Work: round(len(s.input.Lenses)), Times: float64(later)})
}

const (
	speaking     forecast.Job = `^round/\d+/member/`
	facilitating forecast.Job = `^round/\d+/facilitator$`
)

// costBasis has guesses. No model has been called at the first gate, so they count the prompt's own length.
func (s *session) costBasis() forecast.Basis {
	const readAndHeard = 15_000
	input := llm.EstimateTokens(len(s.sources())) + readAndHeard
	if s.hasSurvey() && !s.survey.Exists() {
		const surveyAndItsLines = 10_000
		input += surveyAndItsLines
	}
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: map[forecast.Job]forecast.Usual{
		survey.Job:   survey.Usual(forecast.AllTurns),
		speaking:     {Turns: cmp.Or(s.revision.memberTurns, forecast.AllTurns), Uses: 0.5, Input: input, Output: 1500},
		facilitating: {Turns: cmp.Or(s.revision.facilitatorTurns, forecast.AllTurns), Uses: 0.2, Input: input, Output: 1200},
	}}
}
