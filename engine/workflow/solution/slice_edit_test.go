package solution

import (
	"regexp"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/review"
)

// editSlices sends the gate's own text back, with each old string replaced by the new one that follows it.
func (s *sample) editSlices(at testkit.Stop, oldNew ...string) testkit.Stop {
	s.Helper()
	return s.AnswerText(at, edit, strings.NewReplacer(oldNew...).Replace(sliceText(at)))
}

func sliceText(at testkit.Stop) string {
	choice, _ := at.Gate.Editing()
	return choice.Text
}

func sliceBlock(at testkit.Stop, id string) string {
	return regexp.MustCompile(`(?m)^` + id + `: .*\n(  .*\n)+`).FindString(sliceText(at))
}

func TestMergingSlicesByHandCostsOneLookAndIsOnRecord(t *testing.T) {
	s := newSample(t, slicing, twoSeats, repository)
	at := s.startUntil("slice-approval")
	before := s.Model.Count("")
	at = s.editSlices(at, "S2: Retries for a day", "S2: Retries for a day\n  merges: S5", "Failed events page", "The 3~5 *worst* events")
	s.At(at, "slice-approval")
	s.Equal(s.Model.Count("")-before, s.Model.Count("slices/2/check/1/checker/both"))
	if calls := s.Model.Count("") - before; calls < 1 || calls > 2 {
		t.Errorf("the edit cost %d calls", calls)
	}
	s.Contains(s.Model.Prompt("slices/2/check/"), "S5 was merged into S2.")
	s.Contains(s.view(at, "changes"), "You changed", "S5 was merged into S2.", "S3 was renamed")
	s.Lacks(s.view(at, "changes"), "A model", "You said", "depends on")
	s.Equal(s.viewOf(at, "slices").Rows[2].Cells[1], "The 3~5 *worst* events")

	s.Equal(len(s.finish(at).Slices), 5)
	s.Contains(s.Model.Prompt("/final/check/"), "edits by hand", "S5 was merged into S2.")
	s.Contains(s.Read(designFile), "S5 was merged into S2.", "Retries for a day + Fair turns between customers")
}

func TestAFaultySliceEditIsNoAnswer(t *testing.T) {
	s := newSample(t, slicing, repository)
	at := s.startUntil("slice-approval")
	before := s.Model.Count("")
	for _, change := range [][]string{
		{"depends on: none", "depends on: S3"},
		{"parcelpost/cleanup.py", "../cleanup.py"},
		{"parcelpost/cleanup.py", "parcelpost"},
		{"parcelpost/cleanup.py", "nothing/*.py"},
		{"# Each slice", "# Only a comment differs"},
	} {
		again := s.editSlices(at, change...)
		s.Equal(again.Untaken, true)
		s.Equal(again.Gate.ID, at.Gate.ID)
	}
	s.Equal(s.Model.Count(""), before)
}

func TestTheOperatorFillsInNoBookkeepingAndALaterAuthorLeavesItSo(t *testing.T) {
	s := newSample(t, slicing, repository)
	at := s.startUntil("slice-approval")
	at = s.editSlices(at, "S-final:", "new: Docs\n  model: more capable\nnew: Tidy\n  writes: parcelpost/w*.py, ./NEW.md\nS-final:")
	s.Contains(s.view(at, "slices"), "The operator chose so.", "Writes existing:** `parcelpost/webhooks.py`", "Writes new:** `NEW.md`")

	at = s.AnswerText(at, amend, "Say more in the last slice.")
	s.Equal(s.Model.Count("slices/3/amend"), 1)
	s.Contains(s.view(at, "changes"), "S-final's description was reworded.", "You said", "Say more in the last slice.")
	s.Equal(len(s.finish(at).Slices), 7)
}

func TestARequirementThatAnEditLeavesUndeliveredStaysOnShow(t *testing.T) {
	s := newSample(t, slicing)
	at := s.startUntil("slice-approval")
	lost := regexp.MustCompile(`delivers: (.*)`).FindStringSubmatch(sliceBlock(at, "S3"))[1]
	at = s.editSlices(at, sliceBlock(at, "S3"), "")
	s.Contains(s.Model.Prompt("slices/2/check/"), "No slice is now marked as delivering "+lost)
	at = s.editSlices(at, "Clean-up", "Sweeping")
	s.Equal(at.Gate.Facts[0], gates.Fact{Label: "No slice delivers", Value: lost, Warning: true})
}

func TestOnePieceCanBeSlicedByHandAndBack(t *testing.T) {
	s := newSample(t)
	at := s.AnswerText(s.startUntil("slice-approval"), edit, "new: Everything\n  acceptance: It is sent.")
	s.Contains(at.Gate.Title, "Approve these slices?")
	s.Equal(len(s.rows(at, "slices")), 2)
	s.Equal(s.Model.Count("slices/2/"), 1)

	at = s.editSlices(at, sliceBlock(at, "S1"), "")
	s.Contains(at.Gate.Title, "Build it in one piece?")
	s.Contains(s.view(at, "changes"), "S1 was dropped.", "built in one piece")
	s.Equal(s.Model.Count("slices/3/"), 0)
	s.Equal(len(s.finish(at).Slices), 0)
}

func TestAModelsMergeIsToldInASentence(t *testing.T) {
	s := newSample(t, slicing, twoSeats)
	at := s.AnswerText(s.startUntil("slice-approval"), requestChanges, "Fewer, please.")
	s.Contains(s.view(at, "changes"), "S5 was merged into S2.", "Fewer, please.")
}

func TestAReRollKeepsEarlierSliceEditsOutOfTheRecord(t *testing.T) {
	s := newSample(t, slicing)
	at := s.editSlices(s.startUntil("slice-approval"), "Clean-up", "Sweeping")
	s.finish(s.Answer(at, reRoll))
	s.Lacks(s.Read(designFile), "Sweeping")
}

func TestTheRunnerUpPlanIsTakenAsItIsAndCanBeGivenBack(t *testing.T) {
	s := newSample(t, slicing, twoSeats)
	at := s.editSlices(s.startUntil("slice-approval"), "Clean-up", "Sweeping")
	edited := sliceText(at)
	s.Contains(s.viewOf(at, "plan-1").Text, "S5 was merged into S2.")
	rival := s.rows(at, "plan-1")

	at = s.Answer(at, runnerUp)
	s.Equal(s.rows(at, "slices"), rival)
	s.Equal(s.Model.Count("slices/3/"), s.Model.Count("slices/3/check/1/checker/"))
	s.Lacks(s.Model.Prompt("slices/3/check/"), "Sweeping")

	at = s.Answer(at, runnerUp)
	s.Equal(sliceText(at), edited)
	s.finish(at)
	s.Contains(s.Read(designFile), "S4 was renamed", "Took the runner-up among the slice plans")
}

func TestAFindingAboutAnEditIsPinnedToItsSliceAndMendsNothing(t *testing.T) {
	s := newSample(t, slicing)
	at := s.startUntil("slice-approval")
	s.objects("/slices/2/check/", objection{issue: "S4 deletes too soon.", about: slicesPart, grade: review.ShouldMend})
	at = s.editSlices(at, "Clean-up", "Sweeping")
	s.Equal(s.viewOf(at, "slices").Pins[0].Quote, "S4 · Sweeping and delivery rate")
	s.Equal(s.Model.Count("slices/2/"), 1)
}

func TestTheSlicesChangesCarryTheLastAnswersComments(t *testing.T) {
	s := newSample(t, slicing)
	at := s.AnswerText(s.startUntil("slice-approval"), "request-changes", "Fewer slices.")
	s.Equal(s.viewOf(at, "changes").Comments, []gates.Comment{{Text: "Fewer slices."}})
	s.Equal(strings.Count(s.viewOf(at, "changes").Text, "Fewer slices."), 1)
}

func TestARequirementThatNoSliceDeliversIsAKnownLimit(t *testing.T) {
	s := newSample(t, slicing)
	at := s.startUntil("slice-approval")
	end := s.Finish(s.editSlices(at, sliceBlock(at, "S3"), ""))
	const limit = "none delivers R7: “After 24 hours"
	s.Contains(s.Read(designFile), limit)
	s.Contains(end.Outcome.Summary, limit)
}
