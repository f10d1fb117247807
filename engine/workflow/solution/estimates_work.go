package solution

import (
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/internal/workflow/shared/forecast"
	"gatehouse/internal/workflow/shared/intake"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/internal/workflow/shared/survey"
)

// works are the stretches of work that a choice can set off. A revision leaves out those that it lacks.
type works struct {
	opening forecast.Work
	// A contest goes from rival candidates to a checked design. The reworked one starts from the draft.
	contest, reworkedContest  forecast.Work
	rankingCheck, rankingMend forecast.Work
	// afterRanking is what is left of a contest when its ranking check is over.
	afterRanking forecast.Work
	runnerUp     forecast.Work

	// A change is one author's, and one seat's look at it. The operator's own edit needs only the look.
	designCheck, designChangeCheck          forecast.Work
	designAmendment, designMend, designEdit forecast.Work
	// replacement follows assumptions that the operator has replaced.
	replacement forecast.Work

	// slicing follows the design's approval. It is less than slicingAfresh if slices have been carried over.
	slicing, slicingAfresh    forecast.Work
	sliceCheck, sliceRecheck  forecast.Work
	sliceAmendment, sliceEdit forecast.Work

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
	if s.isImporting() {
		basis.Blind = s.input.NoRepo // the repository is yet to be listed
		basis.Usual[intake.Sorting] = intake.Usual(*s.input.From)
	}
	return basis
}

// The jobs. A look at a change is the first round of a later design's check, or a later round of any.
const (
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
		survey.Job:         survey.Usual(e.survey.Turns),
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

// seating is who checks, at the session's rigor.
type seating struct {
	panel []verify.Seat
	// hunter is the seat of the panel that looks for faults, and alone is the one for a small change.
	hunter, alone verify.Seat
}

func (s *session) works2() works {
	panel := review.Panel(s.input.Rigor, verify.CheckClass)
	seats := seating{panel: panel, hunter: panel[len(panel)-1], alone: review.OneSeat(s.input.Rigor)[0]}
	var w works
	s.addDesignWorks(&w, seats)
	s.addContests(&w, seats)
	s.addSliceWorks(&w, seats)
	w.finalCheck = checkingWhole.ByPanel(review.Panel(s.input.Rigor, verify.GateClass))
	if s.carried.final.Text != "" && s.input.Rigor != verify.Thorough {
		w.finalCheck = checkingWhole.InSeat(seats.alone)
	}
	return w
}

func (s *session) addDesignWorks(w *works, seats seating) {
	w.designChangeCheck = checkingAChange.InSeat(seats.alone)
	w.designEdit = seats.lookAtAnEdit()
	w.designCheck = seats.firstRound(matchingDesign, hunting)
	w.designMend = forecast.InTurn{mendingDesign.By(llm.Capable), checkingAMend.InSeat(seats.hunter)}
	w.designAmendment = forecast.InTurn{amending.By(llm.Capable), checkingAChange.InSeat(seats.alone)}
	w.replacement = w.designAmendment
	w.afterRanking = forecast.InTurn{w.designCheck, forecast.AsNeeded{
		Work: w.designMend, Usually: usualDesignMends, Check: hunting, Mend: mendingDesign, Most: s.mostMends(),
	}}
	w.runnerUp = forecast.InTurn{completing.By(llm.Capable), w.afterRanking}
}

func (s *session) addContests(w *works, seats seating) {
	rankings := forecast.Several(2, rankingRivals.By(llm.Capable))
	w.rankingCheck = checkingRanking.ByPanel(seats.panel)
	w.rankingMend = forecast.InTurn{rankings, checkingRanking.InSeat(seats.hunter)}
	w.contest = forecast.InTurn{s.rivalDrafts(), w.runnerUp}
	w.reworkedContest = forecast.InTurn{s.rivalDrafts(), w.afterRanking}
	if s.input.Routine+s.input.Capable > 1 {
		completion := forecast.SideBySide{w.rankingCheck, completing.By(llm.Capable)}
		w.contest = forecast.InTurn{s.rivalDrafts(), rankings, completion, w.afterRanking}
		w.reworkedContest = w.contest
	}
	w.opening = survey.Job.By(llm.Capable)
	hadNoQuestions := s.designRounds.count > 0 && len(s.answers) == 0
	if hadNoQuestions {
		w.opening = forecast.InTurn{forecast.If(s.caller.Repo != nil, w.opening), w.contest}
	}
}

func (s *session) addSliceWorks(w *works, seats seating) {
	w.sliceEdit = seats.lookAtAnEdit()
	w.sliceRecheck = checkingAMend.InSeat(seats.hunter)
	w.sliceAmendment = forecast.InTurn{changingSlices.By(llm.Capable), checkingAChange.InSeat(seats.alone)}
	w.sliceCheck = seats.firstRound(matchingSlices, probingSlices)
	mends := forecast.AsNeeded{
		Work:    forecast.InTurn{mendingSlices.By(llm.Capable), checkingAMend.InSeat(seats.hunter)},
		Usually: usualSliceMends, Check: probingSlices, Mend: mendingSlices, Most: s.mostMends(),
	}
	w.slicingAfresh = forecast.InTurn{s.rivalPlans(s.effort().oneAssessor), w.sliceCheck, mends}
	w.slicing = s.slicingOrAdjustment(*w)
}

// firstRound has the hunter look for faults, and any other seat match the work to the requirements.
func (seats seating) firstRound(requirements, faults forecast.Job) forecast.Work {
	hasTwo := len(seats.panel) > 1
	return forecast.SideBySide{faults.InSeat(seats.hunter), forecast.If(hasTwo, requirements.InSeat(seats.panel[0]))}
}

func (seats seating) lookAtAnEdit() forecast.Work {
	look := checkingAChange.InSeat(seats.alone)
	look.MostCalls = callsOnAnEdit
	return look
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
