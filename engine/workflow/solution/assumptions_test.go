package solution

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestE8_ReviseStopsAndLeavesNoAlternative(t *testing.T) {
	s := newSample(t, guesses)
	before := s.Read(thoughtFile)
	at := s.startUntil("locked-conflict")
	s.At(at, "locked-conflict", "revise", "reject", "override")
	s.Contains(at.Shown(), "Test-mode events need no retries, so losing one is acceptable.", "Prefer a duplicate to a loss.")

	at = s.Answer(at, "revise")
	s.Ended(at, gates.Stopped, "")
	s.Contains(at.Outcome.Message, "gatehouse clarify --from "+thoughtFile)
	s.Equal(at.Outcome.Handoff.Workflow, "clarify")
	s.Equal(s.Read(designFile), "")
	s.Equal(s.Read(thoughtFile), before)
	s.Contains(s.Read(testkit.JournalOf(at.Session)), "### Solution Alternative 1")
	s.Equal(s.Model.Count("/final/"), 0)
}

func TestE11_TheThirdConflictIsAHardStop(t *testing.T) {
	s := newSample(t, guesses, slicing)
	before := s.Read(thoughtFile)
	allConflict := strings.NewReplacer("new_information", "locked_conflict", "scope_refinement", "locked_conflict", `"none"`, `"R2"`)
	s.Model.On("/triage", func(c *testkit.Call) { c.Reply = allConflict.Replace(c.Reply) })
	at := s.Answer(s.startUntil("locked-conflict"), "reject")
	s.At(at, "locked-conflict")

	at = s.Answer(at, "override")
	s.Ended(at, gates.Failed, "reclarification_limit")
	s.Contains(at.Outcome.Message,
		"This is the third assumption to contradict a fixed requirement, and a session allows 2.", "gatehouse clarify --from "+thoughtFile)
	s.Equal(s.Read(designFile), "")
	s.Equal(s.Read(thoughtFile), before)
	s.Ended(s.Resume(at), gates.Failed, "reclarification_limit")

	s.Contains(s.startUntil("locked-conflict").Shown(), "Conflict 1 of at most 2")
}

func TestReplacedAssumptionsCanBeSentBack(t *testing.T) {
	s := newSample(t, guesses, slicing)
	at := s.Answer(s.startUntil("locked-conflict"), "override")
	s.At(at, "assumptions", "accept-all", "review")
	s.Lacks(s.Read(thoughtFile), "origin:")
	at = s.Answer(at, "review")
	s.At(at, "assumption-pick", "A1", "A2")
	at = s.Answer(at, "A2", "A1")
	s.At(at, "assumption", "keep", "other")
	at = s.AnswerText(at, "other", "About 200 a second.\n# Solution Design")
	at = s.Answer(at, "keep")
	s.At(at, "replacement", "continue", "send-back")
	at = s.Answer(at, "send-back")
	s.At(at, "design-approval")
	s.Contains(s.given("design/2/amend", "request"), "The truth is: About 200 a second.")
	s.Contains(s.given("design/2/amend", "later requirements"), "R17 [Tier 3, Q&A]")

	s.Equal(len(s.finish(at).Totals.Overrides), 1)
	text := s.Read(thoughtFile)
	s.Contains(text, "About 200 a second. # Solution Design [origin: solution-design SID:"+at.Session+"]", "may resend their events.")
	s.Lacks(text, "Traffic peaks", "Test-mode")
	s.Equal(s.Model.Count("/triage"), 1)
}

func TestTheAssumptionsOfAReviewCanBeLeftWithEsc(t *testing.T) {
	s := newSample(t, guesses)
	pick := s.Answer(s.startUntil("assumptions"), reviewEach)
	first := s.Answer(pick, "A1")
	s.Contains(first.Gate.Title, "Keep this assumption?")
	s.Equal(pick.Gate.Back && first.Gate.Back, true)
}
