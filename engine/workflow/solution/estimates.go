package solution

import (
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
	"gatehouse/internal/workflow/shared/intake"
	"gatehouse/internal/workflow/shared/review"
)

// Estimate returns about what a new session spends from start to finish, if the operator approves all as it comes.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{rev: rev, input: in, caller: rev.At(in.Rigor).Caller(nil, models)}
	w := s.worksAhead()
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{s.importWork(), w.opening, w.contest, w.slicing, w.finalCheck})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff, Starts: s.starts}
}

func (s *session) starts(at forecast.Place) map[string][]string {
	if at.Kind != "locked-conflict" || !s.input.writesFiles() {
		return nil
	}
	return map[string][]string{revise: {"clarify", "solution"}}
}

// openingWork ends at the questions, unless this session has found that it has none.
func (s *session) openingWork() forecast.Work {
	if s.isImporting() {
		return s.importWork()
	}
	return s.worksAhead().opening
}

func (s *session) importWork() forecast.Work { return forecast.If(s.isImporting(), intake.Work()) }

// setOff says what each choice sets off, up to the next gate.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	w := s.worksAhead()
	switch at.Kind {
	case intake.GateKind:
		return intake.SetOff(at, w.opening, w.contest)
	case "design-approval":
		return forecast.Choices{
			approve:        w.slicing,
			requestChanges: w.reworkedContest,
			reRoll:         w.contest,
			amend:          w.designAmendment,
			review.Fix:     w.designMend,
			edit:           w.designEdit,
			runnerUp:       w.runnerUp,
			otherCandidate: w.runnerUp,
		}
	case "slice-approval":
		return forecast.Choices{
			approve:        s.afterSlices(w),
			requestChanges: w.slicingAfresh,
			reRoll:         w.slicingAfresh,
			amend:          w.sliceAmendment,
			review.Fix:     s.mendOfTheWhole(w),
			edit:           w.sliceEdit,
			runnerUp:       w.sliceCheck,
		}
	case "assumptions":
		return forecast.Choices{acceptAll: s.afterAssumptions(at, w)}
	case "assumption":
		return s.setOffByRuling(at, w)
	case "replacement":
		return forecast.Choices{gates.Continue: w.finalCheck, sendBack: w.replacement}
	case "locked-conflict":
		return s.setOffByConflict(at, w)
	case "check-escalation":
		return s.setOffByEscalation(at, w)
	case "draft-edited":
		return forecast.Choices{sendBack: w.reworkedContest, keep: w.designEdit}
	case "input-changed":
		return forecast.Choices{gates.Restart: w.opening}
	}
	return nil
}

// afterSlices ends at a gate if there are assumptions to rule on.
func (s *session) afterSlices(w works) forecast.Work {
	if len(s.unruled()) > 0 {
		return sortingAssumptions.By(llm.Capable)
	}
	return w.finalCheck
}

func (s *session) mendOfTheWhole(w works) forecast.Work {
	if s.faulted() == designFaulted {
		return w.designMend
	}
	return w.sliceAmendment
}

func isBeforeDrafting(at forecast.Place) bool { return strings.HasPrefix(at.Key, "questions") }

func (s *session) afterAssumptions(at forecast.Place, w works) forecast.Work {
	if isBeforeDrafting(at) {
		return w.contest
	}
	return w.finalCheck
}

// setOffByRuling is for one of the assumptions that the operator has picked. If they replace
// any that a design rests on, another gate comes first.
func (s *session) setOffByRuling(at forecast.Place, w works) forecast.Choices {
	switch {
	case !at.EndsItsSeries():
		return nil
	case isBeforeDrafting(at):
		return forecast.Choices{forecast.AnyOther: w.contest}
	}
	return forecast.Choices{keep: w.finalCheck}
}

func (s *session) setOffByConflict(at forecast.Place, w works) forecast.Choices {
	if strings.HasSuffix(at.Key, "/amend/conflict") {
		return forecast.Choices{reject: w.designAmendment, override: w.designChangeCheck}
	}
	isTheLast := len(s.unruled()) <= 1
	return forecast.Choices{revise: nil, forecast.AnyOther: forecast.If(isTheLast, w.finalCheck)}
}

// The choices at an escalation that only its check acts on.
const (
	oneMoreRound = "one-more-round"
	proceed      = "proceed"
	decide       = "decide"
)

func (s *session) setOffByEscalation(at forecast.Place, w works) forecast.Choices {
	var again, mend, next forecast.Work
	switch {
	case strings.Contains(at.Key, "/ranking/check/"):
		next = w.afterRanking
		again = forecast.InTurn{w.rankingCheck, next}
		mend = forecast.InTurn{w.rankingMend, next}
	case strings.Contains(at.Key, "/coverage/check/"):
		mend = w.designMend
		again = mend
		if s.rev.hasLedger && !at.Offers(review.Dismiss) { // a checker gave no verdict, and there is nothing to mend
			again = w.designCheck
		}
	case strings.Contains(at.Key, "/final/check/"):
		again = w.finalCheck
		mend = w.designMend
		if s.rev.hasLedger {
			mend = s.mendOfTheWhole(w)
		}
	default:
		again = w.sliceRecheck
		mend = w.sliceAmendment
	}
	dismissesAll := len(s.ledger.Open(rankingPart)) == 1
	return forecast.Choices{
		oneMoreRound: again, proceed: next, review.Fix: mend, decide: mend,
		review.Dismiss: forecast.If(dismissesAll, next),
	}
}
