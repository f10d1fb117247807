package solution

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/review"
)

// editable returns the text that the gate's edit choice carries.
func (s *sample) editable(at testkit.Stop) string {
	s.Helper()
	choice, offered := at.Gate.Editing()
	s.Equal(offered, true)
	return choice.Text
}

func (s *sample) editing(at testkit.Stop, old, now string) testkit.Stop {
	s.Helper()
	text := s.editable(at)
	s.Contains(text, old)
	return s.AnswerText(at, "edit", strings.Replace(text, old, now, 1))
}

func TestChangingOneNumberByHandCostsAtMostTwoCalls(t *testing.T) {
	s := newSample(t, rivals, twoSeats, repository)
	s.Model.On("design/2/", usesEveryTurn)
	before := s.start()
	s.Equal(s.editable(before), s.viewOf(before, "design").Text)

	var at testkit.Stop
	calls := s.callsIn(func() { at = s.editing(before, "for 60 seconds", "for 30 seconds") })
	s.At(at, "design-approval")
	s.Equal(len(calls), 2)
	s.Equal(s.Model.Count("design/2/coverage/check/1/"), 2)
	s.Equal(s.editable(at), strings.Replace(s.editable(before), "for 60 seconds", "for 30 seconds", 1))
	_, added := changedLines(s.given("design/2/coverage/", "change"))
	s.Contains(added[0], "for 30 seconds")
	s.Equal(s.viewOf(at, "changes").Comments, []gates.Comment(nil))

	s.Finish(at)
	s.Contains(s.Read(designFile), "for 30 seconds")
	s.Contains(s.given("design/2/slices/1/final/", "edits by hand"), "for 30 seconds")
}

func TestAFindingAboutAnEditIsNeverMendedUnasked(t *testing.T) {
	for grade, kind := range map[review.Grade]string{review.Blocks: "check-escalation", review.ShouldMend: "design-approval"} {
		t.Run(string(grade), func(t *testing.T) {
			s := newSample(t)
			s.objects("design/2/coverage/check/1/", objection{issue: "A slow shop is sent it twice.", grade: grade})
			at := s.editing(s.start(), "for 60 seconds", "for 3 seconds")
			s.At(at, kind)
			s.Contains(s.view(at, "design"), "for 3 seconds", "A slow shop is sent it twice.")
			s.Equal(s.Model.Count("design/2/"), 1)
		})
	}
}

func TestTheOperatorIsToldWhenAModelChangesTheirWords(t *testing.T) {
	s := newSample(t)
	const warning = "A model changed your words"
	at := s.editing(s.start(), "for 60 seconds", "for 30 seconds")
	s.Lacks(at.Shown(), warning)
	s.Model.Says("design/3/amend", noChange)
	s.changes("design/3/amend", swap{In: "Leases", Old: "30 seconds", New: "90 seconds"})
	at = s.AnswerText(at, "amend", longerLease)
	s.Contains(at.Shown(), warning+" D")
	at = s.editing(at, "90 seconds", "20 seconds")
	s.Lacks(at.Shown(), warning)
	s.Finish(at)
	s.Equal(strings.Count(s.Read(designFile), "Leases, changed since): "), 1)
}

func TestRemovingAllThatMeetsARequirementIsAGap(t *testing.T) {
	s := newSample(t)
	at := s.start()
	fairSending := regexp.MustCompile(`### D\d+ · Fair sending\n[^#]*`).FindString(s.editable(at))
	at = s.editing(at, fairSending, "")
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), "One slow customer", "The operator removed what met it: Fair sending.")
}

func TestTheRecordHasNoRulingsOnWorkThatIsGone(t *testing.T) {
	t.Run("a pick", func(t *testing.T) {
		s := newSample(t, rivals)
		s.Finish(s.Answer(s.Answer(s.start(), "runner-up"), "re-roll"))
		s.Lacks(s.Read(designFile), "Took Candidate")
	})
	t.Run("an edit of the slices", func(t *testing.T) {
		s := newSample(t, slicing)
		at := s.editSlices(s.startUntil("slice-approval"), "Clean-up", "Sweeping")
		s.Edit(designFile, "for 60 seconds", "for 5 minutes")
		s.Finish(s.Answer(s.Resume(at), "send-back"))
		s.Lacks(s.Read(designFile), "Sweeping")
	})
}

func TestADecisionThatTheOperatorAddsIsNoAssumption(t *testing.T) {
	s := newSample(t)
	at := s.editing(s.start(), "## Data and interfaces", "### Jitter\n\nEach wait varies by up to 10%.\n\n## Data and interfaces")
	s.Contains(s.view(at, "design"), "Jitter\n\nEach wait varies by up to 10%.", operatorLine)
	s.Contains(at.Shown(), "Assumptions 0")
	s.Finish(at)
	s.Equal(s.Model.Count("/triage"), 0)
	s.Contains(s.Read(designFile), "Each wait varies by up to 10%.")
}

func TestTheCoverageMapFollowsAnEdit(t *testing.T) {
	d := draft{elaboration: elaboration{
		Design: design{Architecture: []decision{
			{Area: "Leases", Choice: "A row is held for 60 seconds.", Rationale: "A worker may die."},
			{Area: "Waits", Choice: "Wait 5 minutes.", Rationale: "Or 5 minutes more."},
			{Area: "Gone", Choice: "It goes.", Rationale: "No reason."},
		}},
		Coverage: []mapping{
			{Requirement: "R1", How: "A 60-second hold, for 60 seconds, not 160 seconds or 60 secondsish.", Decisions: []string{"leases", "Gone"}},
			{Requirement: "R2", How: "It meets the limit of 60 seconds.", Decisions: []string{"Waits"}},
			{Requirement: "R3", How: overriddenLead + "stop after 60 seconds", Decisions: []string{"Leases"}},
			{Requirement: "R4", How: "It goes.", Decisions: []string{"Gone"}, Status: covered},
			{Requirement: "R5", How: "It goes.", Decisions: []string{"Gone"}, Status: pulled},
			{Requirement: "R6", How: "Nothing can.", Decisions: []string{}, Status: gap},
		},
	}}
	edited := design{Architecture: []decision{
		{Area: "Locks", Choice: "A row is held for 30 seconds.", Rationale: "A worker may die."},
		{Area: "Waits", Choice: "Wait 9 minutes.", Rationale: "Or 5 minutes more."},
		{Area: "Instead", Choice: "It stays.", Anchor: "R5"},
		{Area: "New", Choice: "This can.", Anchor: "R6"},
	}}
	testkit.T{TB: t}.Equal(d.coverageOf(edited), []mapping{
		{Requirement: "R1", How: "A 30-second hold, for 30 seconds, not 160 seconds or 60 secondsish.", Decisions: []string{"Locks"}},
		{Requirement: "R2", How: "It meets the limit of 60 seconds.", Decisions: []string{"Waits"}},
		{Requirement: "R3", How: overriddenLead + "stop after 60 seconds", Decisions: []string{"Locks"}},
		{Requirement: "R4", How: "The operator removed what met it: Gone.", Decisions: []string{}, Status: gap, From: none},
		{Requirement: "R5", How: "It stays.", Decisions: []string{"Instead"}, Status: covered, From: none},
		{Requirement: "R6", How: "This can.", Decisions: []string{"New"}, Status: covered, From: none},
	})
}

func TestPromise5_AnEditToTheDraftFileCanBeKept(t *testing.T) {
	s := newSample(t, slicing)
	before := s.start()
	at := s.Answer(before, "approve")
	s.Edit(designFile, "for 60 seconds", "for 5 minutes, per `a_b` <c>")
	at = s.Resume(at)
	s.At(at, "draft-edited", "send-back", "set-aside", "keep")
	calls := s.callsIn(func() { at = s.Answer(at, "keep") })
	s.At(at, "design-approval")
	s.Equal(len(calls), 1)
	s.Equal(s.editable(at), strings.Replace(s.editable(before), "for 60 seconds", "for 5 minutes, per `a_b` <c>", 1))

	done := s.Finish(at)
	s.Equal(s.Model.Count("design/2/.*/assessor/"), 0)
	s.Equal(slices.ContainsFunc(done.Files, func(name string) bool { return strings.Contains(name, ".edited-") }), false)
	s.Contains(s.Read(designFile), "for 5 minutes", "**Status:** chosen")
}

func TestWhatADesignCannotHoldOfAKeptEditIsSavedAsACopy(t *testing.T) {
	s := newSample(t)
	at := s.start()
	s.Edit(designFile, "**Status:** pending-approval", "**Status:** pending-approval\n**Ticket:** OPS-41")
	at = s.Resume(at)
	s.At(at, "draft-edited", "send-back", "set-aside")
	s.Contains(at.Gate.Why, "cannot be kept as it is, because it changes nothing")

	s.Edit(designFile, "for 60 seconds", "for 5 minutes")
	s.At(s.Answer(s.Resume(at), "keep"), "design-approval")
	copies, err := filepath.Glob(filepath.Join(s.Dir, filepath.Dir(designFile), "*.edited-*.md"))
	s.Must(err)
	s.Equal(len(copies), 1)
	saved, err := os.ReadFile(copies[0])
	s.Must(err)
	s.Contains(string(saved), "OPS-41")
}
