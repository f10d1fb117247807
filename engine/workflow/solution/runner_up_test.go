package solution

import (
	"slices"
	"testing"

	"gatehouse/internal/testkit"
)

func TestTheRunnerUpIsCompletedCheckedAndRecordedAsTheOperatorsPick(t *testing.T) {
	s := newSample(t, rivals)
	before := s.start()
	s.At(before, "design-approval", "approve", "request-changes", "re-roll", "amend", "edit", "runner-up")
	var at testkit.Stop
	calls := s.callsIn(func() { at = s.Answer(before, "runner-up") })
	s.Equal(calls, []string{"design/2/elaborate", "design/2/coverage/check/1/checker/both"})
	s.Contains(s.Model.Prompt("design/2/elaborate"), "Candidate c1 goes forward", "chose this one themselves")
	s.Contains(at.Shown(), "Your pick Candidate 1")

	var result struct {
		Chosen string `json:"chosen_candidate_id"`
		Totals struct {
			Selected string `json:"auto_selected_candidate_id"`
			Pick     string `json:"user_design_pick"`
			Override bool   `json:"user_override_of_rank"`
		} `json:"aggregation_metadata"`
	}
	s.Result(s.Finish(at), &result)
	s.Equal([]any{result.Chosen, result.Totals.Selected, result.Totals.Pick, result.Totals.Override}, []any{"c1", "c2", "c1", true})
	s.Contains(s.Read(designFile), "Took Candidate 1", "which was ranked 2 of 2")
}

func TestWhichCandidateAnAnswerTakes(t *testing.T) {
	check := testkit.T{TB: t}
	c := contest{candidates: []candidate{{ID: "c1"}, {ID: "c2"}, {ID: "c3"}}}
	c.ranking.Ranked = []rank{{Candidate: "c3"}, {Candidate: "c1"}, {Candidate: "c2"}}
	check.Equal(c.pickedBy(""), "c1")
	check.Equal(c.pickedBy("3"), "c2")
	check.Equal(draft{contest: c}.runnerUpChoices()[1].Most, 3)
	c.pick = "c1"
	check.Equal(c.pickedBy(""), "c3")
	c.ranking.Ranked = slices.Delete(c.ranking.Ranked, 2, 3)
	check.Equal(len(draft{contest: c}.runnerUpChoices()), 1)
	check.Equal(len(draft{}.runnerUpChoices()), 0)
}

func TestEachCandidateThatLacksTheOperatorsWordsSaysSo(t *testing.T) {
	s := newSample(t, rivals)
	at := s.editing(s.start(), "for 60 seconds", "for 30 seconds")
	for range 2 {
		at = s.Answer(at, "runner-up")
		s.Contains(at.Shown(), "A model changed your words D2 · Leases")
	}
}
