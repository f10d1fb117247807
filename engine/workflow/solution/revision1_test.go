package solution

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// newSample1 is newSample for a session that gatehouse 0.1.0 began.
func newSample1(t *testing.T, features ...feature) *sample {
	t.Helper()
	s := newSample(t, append(features, openQuestion)...)
	s.Header.Revision = 1
	s.mend()
	return s
}

func TestRevision1_RequestsReachTheAuthorsUnlessTheyReRoll(t *testing.T) {
	s := newSample1(t, slicing)
	at := s.AnswerText(s.start(), "request-changes", "Partition the table.")
	s.At(at, "design-approval", "approve", "request-changes", "re-roll")
	s.Contains(s.Model.Prompt("design/2/candidate/c1"), "Partition the table.", `name="current draft"`)
	at = s.Answer(at, "re-roll")
	s.Equal(s.Model.Prompt("design/3/candidate/c1"), s.Model.Prompt("design/1/candidate/c1"))

	at = s.AnswerText(s.Answer(at, "approve"), "request-changes", "Merge S2 and S5.")
	s.At(at, "slice-approval", "approve", "request-changes", "re-roll")
	s.Answer(at, "re-roll")
	for _, step := range []string{"assess$", "assessor/routine-1", "consolidate"} {
		s.Contains(s.Model.Prompt("slices/2/"+step), "Merge S2 and S5.")
		s.Equal(s.Model.Prompt("slices/3/"+step), s.Model.Prompt("slices/1/"+step))
	}
}

func TestRevision1_AReplacedAssumptionSetsOffANewContest(t *testing.T) {
	s := newSample1(t, guesses)
	at := s.Answer(s.Answer(s.startUntil("assumptions"), "review"), "A1")
	at = s.Answer(s.AnswerText(at, "other", "About 200 a second."), "send-back")
	s.At(at, "design-approval")
	s.Contains(s.Model.Prompt("design/2/candidate/c1"), "The truth is: About 200 a second.")
	s.Equal(s.Model.Count("^survey"), 0)
}

func TestRevision1_ARankingThatDoesNotPassIsPutToTheOperator(t *testing.T) {
	const issue = "The note on c1 is untrue."
	s := newSample1(t, rivals, twoSeats)
	s.Model.Objects("/ranking/check/.*routine", "C2", issue)
	at := s.start()
	s.At(at, "check-escalation", "one-more-round", "proceed", "fix")
	s.Contains(at.Shown(), issue, "confirmed it in round 2")
	s.Contains(s.Model.Prompt("/ranking/check/2/checker/routine-1"), issue)
	s.Equal(s.Model.Count("/elaborate"), 0)

	at = s.Answer(at, "one-more-round")
	s.Equal(s.Model.Count("/ranking/check/3/checker"), 2)
	at = s.Answer(at, "fix")
	s.Contains(s.Model.Prompt("/ranking/check/3/revise"), "Your role: selector", issue)
	at = s.Answer(at, "proceed")
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Ranking check not passed")

	check := s.finish(at).Checks["selector_ranking"]
	s.Equal(check.Verdict, "ESCALATE")
	s.Equal(check.Rounds, 4)
	s.Equal(check.Discrepancies[0].Issue, issue)
	s.Contains(s.Read(designFile), "Selector ranking: check (--sonnet 1 --opus 1) — ESCALATE", "Unresolved: "+issue)
}

func TestRevision1_ProceedingPastTheFinalCheckIsRecorded(t *testing.T) {
	const issue = "The OMTM cannot be measured."
	s := newSample1(t, twoSeats)
	s.Model.Objects("/final/.*routine", "C1", issue)
	at := s.startUntil("Final check")
	s.Contains(at.Shown(), issue)
	s.Equal(s.Model.Count("/final/"), 2)
	s.Lacks(s.Read(designFile), "**Status:** chosen")

	at = s.Answer(s.Answer(at, "one-more-round"), "proceed")
	s.Ended(at, gates.Done, "")
	s.Equal(s.finish(at).Checks["final_output"].Verdict, "ESCALATE")
	s.Contains(s.Read(designFile), "**Status:** chosen", "Final output: gate (--sonnet 1 --opus 1) — ESCALATE", "Unresolved: "+issue)
}

func TestRevision1_AFixReopensTheApprovalOfWhatItChanges(t *testing.T) {
	const issue = "Something is amiss."
	for _, c := range []struct {
		claim        string
		features     []feature
		gate, author string
	}{
		{claim: "C1", features: []feature{guesses}, gate: "design-approval", author: "design/2/elaborate"},
		{claim: "C5", features: []feature{guesses, slicing}, gate: "slice-approval", author: "slices/2/consolidate"},
	} {
		t.Run(c.claim, func(t *testing.T) {
			s := newSample1(t, c.features...)
			s.Model.Objects("/final/.*routine", c.claim, issue)
			at := s.startUntil("Final check")
			s.mend()
			at = s.Answer(at, "fix")
			s.At(at, c.gate)
			s.Contains(s.Model.Prompt(c.author), issue)
			s.Equal(s.finish(at).Checks["final_output"].Verdict, "PASS")
			s.Contains(s.Model.Prompt("/final/.*routine"), issue)
			s.Equal(s.Model.Count("/candidate/"), 1)
			s.Equal(strings.Count(s.Read(thoughtFile), "Traffic peaks"), 1)
			s.Contains(s.Read(designFile), "round 1 → reopened to fix 1 finding of the final check")
		})
	}
}

func TestRevision1_CoverageGapsAreNeverPassedInSilence(t *testing.T) {
	s := newSample1(t, flaw)
	at := s.start()
	s.At(at, "check-escalation", "one-more-round", "proceed")
	s.Contains(at.Shown(), "Failed events are never deleted", "R15 ! disputed")
	s.Equal(s.Model.Count("/coverage/.*checker/routine"), 2)
	s.Equal(s.Model.Count("/revise"), 0)
	s.Equal(s.Read(designFile), "")
	s.proceedsWithTheGapOnRecord(at)
}

func TestRevision1_OneMoreRoundRevisesBeforeItChecks(t *testing.T) {
	s := newSample1(t, flaw)
	at := s.Answer(s.start(), "one-more-round")
	s.Contains(s.Model.Prompt("/coverage/check/2/revise"), "Failed events are never deleted")
	s.Contains(at.Shown(), "Coverage check passed", "dismissed it in round 3:** Clean-up now deletes every event")
}

func TestRevision1_AnAdmittedGapOutweighsAPassingChecker(t *testing.T) {
	s := newSample1(t, flaw)
	s.Model.Swaps("/revise", `"status":"covered"`, `"status":"gap"`)
	at := s.Answer(s.start(), "one-more-round")
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), `The design does not cover "Prefer a duplicate to a loss."`)
}

func TestRevision1_ACheckerWithoutAValidVerdictIsNeverAPass(t *testing.T) {
	for _, c := range []struct{ name, pattern, replacement string }{
		{name: "talks nonsense", pattern: `.+`, replacement: "PASS! Looks great."},
		{name: "gives only a PASS", pattern: `.+`, replacement: `{"verdict":"PASS"}`},
		{name: "skips a claim", pattern: `\{"claim":"C1".*?\},`, replacement: ""},
		{name: "stamps every claim", pattern: `"evidence":"[^"]*"`, replacement: `"evidence":"Fine."`},
		{name: "contradicts itself", pattern: `"holds":true`, replacement: `"holds":false`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSample1(t, rivals)
			s.input.Rounds = 1
			s.Model.On("/ranking/check/.*routine-1", func(call *testkit.Call) {
				call.Reply = regexp.MustCompile(c.pattern).ReplaceAllString(call.Reply, c.replacement)
			})
			at := s.start()
			s.At(at, "check-escalation", "one-more-round", "proceed")
			s.Equal(at.Gate.Title, "Ranking check did not pass")
			s.Contains(at.Shown(), "No verdict")
			s.Equal(s.finish(s.Answer(at, "proceed")).Checks["selector_ranking"].Verdict, "ESCALATE")
		})
	}
}

func TestRevision1_BindingCheckersMustAllAgreeAndAdviceNeverBlocks(t *testing.T) {
	s := newSample1(t, rivals)
	s.input.Rigor = verify.Thorough
	s.Model.Objects("/ranking/.*advisory", "C1", "A matter of taste.")
	s.Model.On("/coverage/.*advisory", refuse)
	s.Model.Objects("/final/.*routine-3", "C2", "Only I saw this.")
	at := s.start()
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Ranking check passed", "A matter of taste.", "No second opinion came back")
	at = s.Answer(s.Until(at, "Final check"), "one-more-round")
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), "Checker 1 dismissed it", "Checker 2 dismissed it", "Checker 3 confirmed it")
}

func TestRevision1_DesignersSlicersAndCheckersReadTheRepository(t *testing.T) {
	s := newSample1(t, repository, rivals, slicing)
	s.Model.On("/checker/.*/look/1", reads("schema.sql"))
	at := s.startUntil("slice-approval")
	s.Contains(s.Model.Prompt("/candidate/c1"), `<material name="read parcelpost/shipments.py">`, "def set_status")
	s.Contains(s.Model.Prompt("/assessor/routine-1"), `<material name="list .">`)
	s.Contains(s.Model.Prompt("/coverage/.*routine-1"), "CREATE TABLE endpoints")
	s.Lacks(s.Model.Prompt("/coverage/.*routine-1"), "def set_status")
	s.Contains(at.Shown(), "**Writes existing:** `schema.sql`, `parcelpost/shipments.py`", "**Writes new:** `parcelpost/worker.py`")
	s.Contains(s.Read(designFile), "  - Code: `webhooks.send(url, secret, ", "(parcelpost/shipments.py:21)")

	shared, _, _ := strings.Cut(s.Model.Prompt("/selector"), "# Your role")
	s.Contains(shared, `name="requirements"`, `name="repository"`)
	for _, c := range s.Model.Made("") {
		if !strings.HasPrefix(c.Prompt(), shared) {
			t.Errorf("the prompt of %s does not start as the others do", c.Step)
		}
	}
}

func TestRevision1_TheToolPhaseIsBounded(t *testing.T) {
	s := newSample1(t, repository, rivals)
	s.Model.On("/candidate/c1/look", reads("schema.sql"))
	s.Model.On("/candidate/c2/look", reads(slices.Repeat([]string{"schema.sql"}, 40)...))
	s.At(s.start(), "design-approval")
	s.Equal(s.Model.Count("/candidate/c1/look"), 4)
	s.Equal(s.Model.Count("/candidate/c2/look"), 1)
	s.Equal(strings.Count(s.Model.Prompt("/candidate/c2"), "CREATE TABLE endpoints"), 16)
}

func TestRevision1_AModelWithoutToolsStillDesigns(t *testing.T) {
	s := newSample1(t, repository, rivals)
	s.Model.On("/look", func(c *testkit.Call) {
		c.Status = http.StatusBadRequest
		c.Reply = "this model does not support tools"
	})
	s.At(s.start(), "design-approval")
	s.Equal(s.Model.Count("/look"), 2)
	s.Contains(s.Model.Prompt("/candidate/c1"), "parcelpost/shipments.py\n", `if you read one; otherwise none","enum":["none"]`)
}

func TestRevision1_AFirstTryStandsWhenItsRevisionIsUnusable(t *testing.T) {
	s := newSample1(t)
	s.Model.Swaps("/candidate/c1$", `"passed":true`, `"passed":false`)
	s.Model.Says("/candidate/c1/revise", "{}")
	at := s.start()
	s.At(at, "design-approval")
	s.Contains(s.Model.Prompt("/candidate/c1/revise$"), `name="first try"`)
	s.Contains(at.Shown(), "Its names and roles: a ")
}
