package solution

import (
	"fmt"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestE6_ASlicerErrorEndsTheRunBeforeTheSliceGate(t *testing.T) {
	s := newSample(t, slicing)
	s.Model.Says("/assessor/", `{"error":"plan_path_or_content required"}`)
	at := s.Answer(s.start(), "approve")
	s.Ended(at, gates.Failed, "slicing_failed")
	s.Lacks(s.Read(testkit.JournalOf(at.Session)), "slice-approval")
	s.Lacks(s.Read(designFile), "**Status:** chosen")

	s.mend()
	s.At(s.Resume(at), "slice-approval")
}

func TestPromise4_ASliceCycleCanNeverBeAccepted(t *testing.T) {
	s := newSample(t, slicing)
	s.Model.Swaps("/assessor/", `"depends_on":\[\]`, `"depends_on":["S2"]`)
	at := s.Answer(s.start(), "approve")
	s.Ended(at, gates.Failed, "slicing_failed")
	s.Contains(at.Err.Message, "cycle")
	s.Equal(s.Model.Count("/assessor/"), 3)
	s.Equal(s.Model.Count("/slices/1/check"), 0)
}

func TestE18_SliceFeedbackReachesTheSlicer(t *testing.T) {
	const note = "Merge S2 and S5."
	s := newSample(t, slicing, twoSeats)
	at := s.AnswerText(s.startUntil("slice-approval"), "request-changes", note)
	for _, step := range []string{"assess$", "assessor/routine-1", "assessor/more_capable-1", "consolidate"} {
		s.Contains(s.Model.Prompt("slices/2/"+step), note, "Fair turns between customers", "without contacting support")
	}
	s.Contains(s.Model.Prompt("slices/2/check/1/checker/requirements"), note)
	s.Equal(s.finish(at).Totals.SliceRounds, 2)
}

func TestE19_ASliceReRollRepeatsTheOriginalInputs(t *testing.T) {
	s := newSample(t, slicing, twoSeats)
	at := s.AnswerText(s.startUntil("slice-approval"), "request-changes", "Merge S2 and S5.")
	s.Equal(s.finish(s.Answer(at, "re-roll")).Totals.SliceRounds, 3)
	for _, step := range []string{"assess$", "assessor/routine-1", "consolidate"} {
		s.Equal(s.Model.Prompt("slices/3/"+step), s.Model.Prompt("slices/1/"+step))
	}
}

func TestE20_RejectingSlicesNeverReopensTheDesign(t *testing.T) {
	s := newSample(t, slicing)
	at := s.startUntil("slice-approval")
	draft := s.Read(designFile)
	for i := range 4 {
		at = s.AnswerText(at, "request-changes", fmt.Sprint("constraint ", i))
		s.At(at, "slice-approval", "approve", "request-changes", "re-roll", "amend", "edit")
	}
	s.Equal(s.Read(designFile), draft)
	s.Contains(s.Model.Prompt("slices/5/assessor/"), "constraint 0", "constraint 3")
	totals := s.finish(at).Totals
	s.Equal(totals.DesignRounds, 1)
	s.Equal(totals.SliceRounds, 5)
	s.Equal(s.Model.Count("/candidate/"), 1)
}
