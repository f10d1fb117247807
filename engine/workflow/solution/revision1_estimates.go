package solution

import (
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/internal/workflow/shared/forecast"
)

// In revision 1 the seats of a check all have one job, and a revision is a whole new version.
const (
	checkingDesign1 forecast.Job = `/coverage/check/\d+/checker/`
	firstCheck1     forecast.Job = `/coverage/check/1/checker/(routine|capable)-1$`
	checkingSlices1 forecast.Job = `/slices/\d+/check/\d+/checker/`
)

// usual1 is a guess. A session has figures of its own for most of these by its first gate.
var usual1 = map[forecast.Job]forecast.Usual{
	drafting:           {Turns: forecast.AllTurns, Uses: 0.7, Input: 12_000, Output: 4000},
	rankingRivals:      {Input: 14_000, Output: 800},
	checkingRanking:    {Turns: forecast.AllTurns, Uses: 0.3, Input: 16_000, Output: 500},
	completing:         {Input: 16_000, Output: 6000},
	mendingDesign:      {Input: 20_000, Output: 6000},
	checkingDesign1:    {Turns: forecast.AllTurns, Uses: 0.3, Input: 16_000, Output: 1500},
	firstCheck1:        {Turns: forecast.AllTurns, Uses: 0.3, Input: 16_000, Output: 1500},
	assessing:          {Input: 10_000, Output: 100},
	proposingSlices:    {Turns: forecast.AllTurns, Uses: 0.3, Input: 14_000, Output: 2200},
	mergingSlices:      {Input: 16_000, Output: 2200},
	checkingSlices1:    {Turns: forecast.AllTurns, Uses: 0.3, Input: 16_000, Output: 500},
	sortingAssumptions: {Input: 10_000, Output: 200},
	checkingWhole:      {Turns: forecast.AllTurns, Uses: 0.3, Input: 16_000, Output: 500},
}

func (s *session) works1() works {
	panel := s.rev.Panel(s.input.Rigor, verify.CheckClass)
	var w works
	w.designCheck = checkingDesign1.ByPanel(panel)
	w.designMend = forecast.InTurn{mendingDesign.By(llm.Capable), w.designCheck}
	w.afterRanking = forecast.InTurn{completing.By(llm.Capable), w.designCheck, forecast.AsNeeded{
		Work: w.designMend, Usually: 1, Check: firstCheck1, Mend: mendingDesign, Most: s.rev.rounds.coverage - 1,
	}}
	w.rankingCheck = checkingRanking.ByPanel(panel)
	w.rankingMend = forecast.InTurn{rankingRivals.By(llm.Capable), w.rankingCheck}
	hasRivals := s.input.Routine+s.input.Capable > 1
	w.contest = forecast.InTurn{s.rivalDrafts(), forecast.If(hasRivals, w.rankingMend), w.afterRanking}
	w.opening = w.contest
	w.reworkedContest = w.contest
	w.replacement = w.contest

	w.sliceRecheck = checkingSlices1.ByPanel(panel)
	w.sliceAmendment = forecast.InTurn{mergingSlices.By(llm.Capable), w.sliceRecheck}
	w.slicing = forecast.InTurn{s.rivalPlans(false), w.sliceRecheck}
	w.slicingAfresh = w.slicing
	w.finalCheck = checkingWhole.ByPanel(s.rev.Panel(s.input.Rigor, verify.GateClass))
	return w
}
