package detail

import (
	"maps"
	"regexp"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
	"gatehouse/internal/workflow/shared/review"
)

// Estimate returns about what a new session spends from start to finish, if the operator is not asked about its check.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{revision: rev, input: in, caller: rev.At(in.Rigor).Caller(nil, models)}
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{studying.By(authorTier), s.comparingWork(), s.blueprintWork()})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff}
}

// openingWork is the blueprint for a session that found every answer on disk.
func (s *session) openingWork() forecast.Work {
	if s.found.Stage1 == "" {
		return forecast.InTurn{studying.By(authorTier), s.comparingWork()}
	}
	return forecast.InTurn{s.comparingWork(), forecast.If(s.sheet.unanswered() == 0, s.blueprintWork())}
}

// A gate that a watch opens has another key, and leads back to the one that it held up.
var recoveryKey = regexp.MustCompile(`^recovery(/corrected/\d+)?$`)

// setOff says what each choice sets off, up to the next gate.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	blueprint := s.blueprintWork()
	decisionsLeft := len(s.sheet.openDecisions())
	switch at.Kind {
	case "assumptions":
		return forecast.Choices{acceptAll: forecast.If(decisionsLeft == 0, blueprint)}
	case "assumption":
		return s.answering(forecast.If(decisionsLeft == 0 && at.EndsItsSeries(), blueprint))
	case "decision":
		return s.answering(forecast.If(decisionsLeft == 1, blueprint))
	case "gate-complete", "input-changed":
		if !recoveryKey.MatchString(at.Key) {
			return nil
		}
		goOn := forecast.InTurn{s.comparingWork(), forecast.If(s.sheet.unanswered() == 0, blueprint)}
		return forecast.Choices{gates.Continue: goOn, gates.Restart: s.comparingWork()}
	case "check-escalation":
		check := s.revision.checkCosts(s)
		if s.revision.givesAccount && !at.Offers(review.Dismiss) { // a checker gave no verdict, and there is nothing to mend
			return forecast.Choices{"one-more-round": check.again, "edit": check.again}
		}
		return forecast.Choices{"one-more-round": check.mend, "decide": check.mend, "edit": check.again}
	}
	return nil
}

// answering is for the gate of one item, after which the given work is due.
func (s *session) answering(then forecast.Work) forecast.Choices {
	return forecast.Choices{forecast.AnyOther: then, gates.Other: forecast.InTurn{s.comparingWork(), then}, editCriteria: nil}
}

func (s *session) comparingWork() forecast.Work {
	return forecast.If(s.guardsDesign(), comparing.InSeat(s.comparer()))
}

func (s *session) blueprintWork() forecast.Work {
	return forecast.If(!s.input.GateOnly, forecast.InTurn{drafting.By(authorTier), s.revision.checkCosts(s).first})
}

const (
	studying   forecast.Job = `^stage1/study$`
	comparing  forecast.Job = `/compare$`
	drafting   forecast.Job = `^blueprint/draft$`
	mending    forecast.Job = `^blueprint/check/\d+/revise$`
	tracing    forecast.Job = `^blueprint/check/1/checker/requirements$`
	hunting    forecast.Job = `^blueprint/check/1/checker/(code|both|data|access)$`
	rechecking forecast.Job = `^blueprint/check/([2-9]|\d\d+)/checker/`
)

// checkCosts is the work of the blueprint's check.
type checkCosts struct {
	// first runs until the operator is asked, again is one more look, and mend a change with its look.
	first, again, mend forecast.Work
	usual              map[forecast.Job]forecast.Usual
}

func (s *session) checkCosts() checkCosts {
	var seats forecast.SideBySide
	for _, seat := range s.panel() {
		job := hunting
		if seat.Name == "requirements" {
			job = tracing
		}
		seats = append(seats, job.InSeat(seat))
	}
	again := rechecking.InSeat(review.OneSeat(s.input.Rigor)[0])
	mend := forecast.InTurn{mending.By(authorTier), again}
	effort := s.effort()
	return checkCosts{
		first: forecast.InTurn{seats, forecast.Repeated{Work: mend, Times: 0.5}},
		again: again,
		mend:  mend,
		usual: map[forecast.Job]forecast.Usual{
			drafting:   {Turns: effort.draft.Turns, Uses: 0.5, Input: 30_000, Output: 5900},
			tracing:    {Input: 25_000, Output: 900},
			hunting:    {Turns: effort.hunt.Turns, Uses: 0.5, Input: 30_000, Output: 1500},
			mending:    {Turns: effort.mend.Turns, Uses: 0.3, Input: 25_000, Output: 1500},
			rechecking: {Turns: effort.recheck.Turns, Uses: 0.3, Input: 25_000, Output: 600},
		},
	}
}

// costBasis has guesses, from the nearest jobs of a solution.
func (s *session) costBasis() forecast.Basis {
	usual := map[forecast.Job]forecast.Usual{
		studying:  {Turns: forecast.AllTurns, Uses: 0.7, Input: 40_000, Output: 5700},
		comparing: {Input: 12_000, Output: 400},
		drafting:  {Turns: forecast.AllTurns, Uses: 0.5, Input: 30_000, Output: 5900},
	}
	maps.Copy(usual, s.revision.checkCosts(s).usual)
	return forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: usual}
}
