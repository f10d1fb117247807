package solution

import (
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/engine/workflow/internal/forecast"
	"gatehouse/engine/workflow/internal/review"
	"gatehouse/gates"
)

// Estimate returns about what a new session spends from start to finish, if the operator approves all as it comes.
func Estimate(in Input, models llm.Models) gates.Estimate {
	rev := latest()
	s := &session{rev: rev, input: in, caller: rev.At(in.Rigor).Caller(nil, models)}
	w := s.worksAhead()
	basis := s.costBasis()
	basis.Blind = in.NoRepo
	return *basis.Estimate(forecast.InTurn{w.opening, w.contest, w.slicing, w.finalCheck})
}

func (s *session) costs() forecast.Table {
	return forecast.Table{Basis: s.costBasis, Opening: s.openingWork, SetOff: s.setOff}
}

// openingWork ends at the questions, unless this session has found that it has none.
func (s *session) openingWork() forecast.Work { return s.worksAhead().opening }

// setOff says what each choice sets off, up to the next gate.
func (s *session) setOff(at forecast.Place) forecast.Choices {
	w := s.worksAhead()
	switch at.Kind {
	case "design-approval":
		return forecast.Choices{
			approve:        w.slicing,
			requestChanges: w.reworkedContest,
			reRoll:         w.contest,
			amend:          w.designAmendment,
			review.Fix:     w.designMend,
			"edit":         w.designEdit,
			"runner-up":    forecast.If(len(s.draft.rivalsOnOffer()) < 2, w.runnerUp),
		}
	case "candidate-pick":
		return forecast.Choices{"back": nil, forecast.AnyOther: w.runnerUp}
	case "slice-approval":
		return forecast.Choices{
			approve:        s.afterSlices(w),
			requestChanges: w.slicingAfresh,
			reRoll:         w.slicingAfresh,
			amend:          w.sliceAmendment,
			review.Fix:     s.mendOfTheWhole(w),
			"edit":         w.sliceEdit,
			"runner-up":    w.sliceCheck,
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

func (d draft) rivalsOnOffer() []candidate {
	if d.contest.ranked() {
		return d.contest.losers()
	}
	if d.origin.ranked() {
		return d.origin.losers()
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

// works are the stretches of work that a choice can set off. A revision leaves out those that it lacks.
type works struct {
	opening forecast.Work
	// A contest goes from rival candidates to a checked design. The reworked one starts from the draft.
	contest, reworkedContest forecast.Work

	rankingCheck, rankingMend, afterRanking forecast.Work

	designCheck, designChangeCheck                      forecast.Work
	designAmendment, designMend, designEdit             forecast.Work
	runnerUp, replacement                               forecast.Work
	slicing, slicingAfresh                              forecast.Work
	sliceCheck, sliceRecheck, sliceAmendment, sliceEdit forecast.Work

	finalCheck forecast.Work
}

func (s *session) worksAhead() works {
	if !s.rev.hasLedger {
		return s.works1()
	}
	return s.works2()
}

func (s *session) costBasis() forecast.Basis {
	basis := forecast.Basis{Caller: s.caller, Blind: s.caller.Repo == nil, Usual: usual1}
	if s.rev.hasLedger {
		basis.Usual = usual2(s.effort())
	}
	return basis
}

// The jobs. A look at a change is the first round of a later design's check, or a later round of any.
const (
	surveying          forecast.Job = `^survey$`
	drafting           forecast.Job = `/candidate/c\d+$`
	rankingRivals      forecast.Job = `/selector|/ranking/check/\d+/revise`
	checkingRanking    forecast.Job = `/ranking/check/\d+/checker/`
	completing         forecast.Job = `/elaborate(/c\d+)?$`
	matchingDesign     forecast.Job = `/coverage/check/1/checker/requirements$`
	hunting            forecast.Job = `/coverage/check/1/checker/code$|^design/1/coverage/check/1/checker/both$`
	mendingDesign      forecast.Job = `/coverage/check/\d+/revise$`
	checkingAMend      forecast.Job = `/(coverage|slices/\d+)/check/([2-9]|\d\d+)/checker/`
	amending           forecast.Job = `^design/\d+/amend(/within)?$`
	checkingAChange    forecast.Job = `^design/([2-9]|\d\d+)/coverage/check/1/checker/both$`
	assessing          forecast.Job = `/assess$`
	proposingSlices    forecast.Job = `/assessor/`
	mergingSlices      forecast.Job = `/consolidate$`
	matchingSlices     forecast.Job = `/slices/\d+/check/1/checker/requirements$`
	probingSlices      forecast.Job = `/slices/\d+/check/1/checker/(code|both)$`
	changingSlices     forecast.Job = `/slices/\d+/(amend|check/\d+/revise)$`
	mendingSlices      forecast.Job = `/slices/\d+/check/\d+/revise$`
	sortingAssumptions forecast.Job = `/triage$`
	checkingWhole      forecast.Job = `/final/check/\d+/checker/`
)

// usual2 holds the means of six runs of one capable model, on two projects of about 430 files.
func usual2(e effort) map[forecast.Job]forecast.Usual {
	return map[forecast.Job]forecast.Usual{
		surveying:          {Turns: e.survey.Turns, Uses: 0.7, Input: 40_000, Output: 5700},
		drafting:           {Turns: e.draft.Turns, Uses: 0.95, Input: 29_000, Output: 5900},
		rankingRivals:      {Input: 29_000, Output: 850},
		checkingRanking:    {Input: 30_000, Output: 150},
		completing:         {Turns: e.revise.Turns, Uses: 1, Input: 35_000, Output: 4500},
		matchingDesign:     {Input: 25_000, Output: 650},
		hunting:            {Turns: e.hunt.Turns, Uses: 0.8, Input: 42_000, Output: 1850},
		mendingDesign:      {Turns: e.revise.Turns, Uses: 0.6, Input: 30_000, Output: 2050},
		checkingAMend:      {Turns: e.recheck.Turns, Uses: 0.6, Input: 33_000, Output: 600},
		amending:           {Turns: e.revise.Turns, Input: 27_000, Output: 300},
		checkingAChange:    {Turns: e.recheck.Turns, Input: 27_000, Output: 150},
		assessing:          {Input: 25_000, Output: 100},
		proposingSlices:    {Turns: e.revise.Turns, Input: 26_000, Output: 2200},
		mergingSlices:      {Turns: e.revise.Turns, Input: 31_000, Output: 250},
		matchingSlices:     {Input: 28_000, Output: 150},
		probingSlices:      {Turns: e.probe.Turns, Uses: 1, Input: 30_000, Output: 500},
		changingSlices:     {Turns: e.revise.Turns, Input: 29_000, Output: 700},
		mendingSlices:      {Turns: e.revise.Turns, Input: 29_000, Output: 700},
		sortingAssumptions: {Input: 25_000, Output: 200},
		checkingWhole:      {Turns: e.probe.Turns, Input: 29_000, Output: 100},
	}
}

// How often a first check led to a mend in those runs.
const (
	usualDesignMends = 1.7
	usualSliceMends  = 0.3
)

// callsOnAnEdit is the most that the check of a hand edit makes.
const callsOnAnEdit = 2

func (s *session) works2() works {
	panel := review.Panel(s.input.Rigor, verify.CheckClass)
	alone := review.OneSeat(s.input.Rigor)[0]
	lookAtAMend := checkingAMend.InSeat(panel[len(panel)-1])
	lookAtAChange := checkingAChange.InSeat(alone)
	lookAtAnEdit := lookAtAChange
	lookAtAnEdit.MostCalls = callsOnAnEdit

	w := works{designChangeCheck: lookAtAChange, designEdit: lookAtAnEdit, sliceEdit: lookAtAnEdit}
	w.designCheck = firstRound(panel, matchingDesign, hunting)
	w.designMend = forecast.InTurn{mendingDesign.By(llm.Capable), lookAtAMend}
	w.designAmendment = forecast.InTurn{amending.By(llm.Capable), lookAtAChange}
	w.replacement = w.designAmendment
	w.afterRanking = forecast.InTurn{w.designCheck, forecast.AsNeeded{
		Work: w.designMend, Usually: usualDesignMends, Check: hunting, Mend: mendingDesign, Most: s.mostMends(),
	}}
	completion := completing.By(llm.Capable)
	w.runnerUp = forecast.InTurn{completion, w.afterRanking}

	rankings := forecast.Several(2, rankingRivals.By(llm.Capable))
	w.rankingCheck = checkingRanking.ByPanel(panel)
	w.rankingMend = forecast.InTurn{rankings, checkingRanking.InSeat(panel[len(panel)-1])}
	w.contest = forecast.InTurn{s.rivalDrafts(), w.runnerUp}
	w.reworkedContest = forecast.InTurn{s.rivalDrafts(), w.afterRanking}
	if s.input.Routine+s.input.Capable > 1 {
		w.contest = forecast.InTurn{s.rivalDrafts(), rankings, forecast.SideBySide{w.rankingCheck, completion}, w.afterRanking}
		w.reworkedContest = w.contest
	}
	w.opening = surveying.By(llm.Capable)
	if hasBegunDrafting := s.shared != ""; hasBegunDrafting && len(s.answers) == 0 {
		w.opening = forecast.InTurn{forecast.If(s.caller.Repo != nil, w.opening), w.contest}
	}

	w.sliceRecheck = lookAtAMend
	w.sliceAmendment = forecast.InTurn{changingSlices.By(llm.Capable), lookAtAChange}
	w.sliceCheck = forecast.InTurn{firstRound(panel, matchingSlices, probingSlices), forecast.AsNeeded{
		Work:    forecast.InTurn{mendingSlices.By(llm.Capable), lookAtAMend},
		Usually: usualSliceMends, Check: probingSlices, Mend: mendingSlices, Most: s.mostMends(),
	}}
	w.slicingAfresh = forecast.InTurn{s.rivalPlans(s.effort().oneAssessor), w.sliceCheck}
	w.slicing = s.slicingOrAdjustment(w)

	w.finalCheck = checkingWhole.ByPanel(review.Panel(s.input.Rigor, verify.GateClass))
	if s.carried.final.Text != "" && s.input.Rigor != verify.Thorough {
		w.finalCheck = checkingWhole.InSeat(alone)
	}
	return w
}

// firstRound gives the first of two seats the requirements, and the last seat the hunt for faults.
func firstRound(panel []verify.Seat, requirements, faults forecast.Job) forecast.Work {
	round := forecast.SideBySide{faults.InSeat(panel[len(panel)-1])}
	if len(panel) > 1 {
		round = append(round, requirements.InSeat(panel[0]))
	}
	return round
}

// mostMends counts the spare one.
func (s *session) mostMends() int {
	if s.input.mends() == 0 {
		return 0
	}
	return s.input.mends() + 1
}

func (s *session) rivalDrafts() forecast.Work {
	return forecast.SideBySide{
		forecast.Several(s.input.Routine, drafting.By(llm.Routine)),
		forecast.Several(s.input.Capable, drafting.By(llm.Capable)),
	}
}

func (s *session) rivalPlans(oneAssessor bool) forecast.Work {
	if oneAssessor {
		return proposingSlices.By(s.rev.assessors[0].tier)
	}
	var proposals forecast.SideBySide
	for _, seat := range s.rev.assessors {
		proposals = append(proposals, proposingSlices.By(seat.tier))
	}
	return forecast.InTurn{assessing.By(llm.Routine), proposals, mergingSlices.By(llm.Capable)}
}

// slicingOrAdjustment follows sliceOrAdjust.
func (s *session) slicingOrAdjustment(w works) forecast.Work {
	carried := s.carried.plan
	if carried.design == "" {
		return w.slicingAfresh
	}
	isOutdated := carried.design != s.draft.text() || len(s.ledger.Open(slicesPart)) > 0
	return forecast.If(isOutdated, w.sliceAmendment)
}
