package solution

import (
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestE5_ARankingThatDoesNotPassIsPutToTheOperator(t *testing.T) {
	const issue = "The note on c1 is untrue."
	s := newSample(t, rivals, advice)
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
	s.Contains(at.Shown(), "Ranking check ESCALATE")

	check := s.finish(at).Checks["selector_ranking"]
	s.Equal(check.Verdict, "ESCALATE")
	s.Equal(check.Rounds, 4)
	s.Equal(check.Discrepancies[0].Issue, issue)
	s.Contains(s.Read(designFile), "Selector ranking: check (--sonnet 1 --opus 1) — ESCALATE", "Unresolved: "+issue)
}

func TestE7_ProceedingPastTheFinalCheckIsRecorded(t *testing.T) {
	const issue = "The OMTM cannot be measured."
	s := newSample(t, advice)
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

func TestE7_AFixReopensTheApprovalOfWhatItChanges(t *testing.T) {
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
			s := newSample(t, c.features...)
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

func TestE15_CoverageGapsAreNeverPassedInSilence(t *testing.T) {
	s := newSample(t, flaw)
	at := s.start()
	s.At(at, "check-escalation", "one-more-round", "proceed")
	s.Contains(at.Shown(), "Failed events are never deleted", "R15 ! disputed")
	s.Equal(s.Model.Count("/coverage/.*checker/routine"), 2)
	s.Equal(s.Model.Count("/revise"), 0)
	s.Equal(s.Read(designFile), "")

	at = s.Answer(at, "proceed")
	s.Contains(at.Shown(), "Coverage check ESCALATE, 1 open finding", "! disputed")
	s.Contains(s.Read(designFile), "#### Unresolved Findings")
	check := s.finish(at).Checks["coverage"]
	s.Equal(check.Verdict, "ESCALATE")
	s.Equal(check.Gaps, 1)
	s.Contains(s.Read(designFile), "ESCALATE, 1 gap", "Unresolved: Payloads must be deleted")
}

func TestE15_OneMoreRoundRevisesBeforeItChecks(t *testing.T) {
	s := newSample(t, flaw)
	at := s.Answer(s.start(), "one-more-round")
	s.Contains(s.Model.Prompt("/coverage/check/2/revise"), "Failed events are never deleted")
	s.Contains(at.Shown(), "Coverage check passed", "dismissed it in round 3:** Clean-up now deletes every event")
}

func TestPromise4_AnAdmittedGapOutweighsAPassingChecker(t *testing.T) {
	s := newSample(t, flaw)
	s.Model.Swaps("/revise", `"status":"covered"`, `"status":"gap"`)
	at := s.Answer(s.start(), "one-more-round")
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), `The design does not cover "Prefer a duplicate to a loss."`)
}

func TestPromise3_ACheckerWithoutAValidVerdictIsNeverAPass(t *testing.T) {
	for _, c := range []struct{ name, pattern, replacement string }{
		{name: "talks nonsense", pattern: `.+`, replacement: "PASS! Looks great."},
		{name: "gives only a PASS", pattern: `.+`, replacement: `{"verdict":"PASS"}`},
		{name: "skips a claim", pattern: `\{"claim":"C1".*?\},`, replacement: ""},
		{name: "stamps every claim", pattern: `"evidence":"[^"]*"`, replacement: `"evidence":"Fine."`},
		{name: "contradicts itself", pattern: `"holds":true`, replacement: `"holds":false`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSample(t, rivals)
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

func refuse(c *testkit.Call) { c.Status = http.StatusBadRequest }

func TestPromise3_ACheckerWhoseServiceFailsStopsTheSession(t *testing.T) {
	s := newSample(t, rivals, advice)
	s.Model.On("/ranking/check/.*routine-1", refuse)
	at := s.start()
	s.Ended(at, gates.Failed, "model_error")
	s.mend()
	s.Finish(s.Resume(at))
	s.Equal(s.Model.Count("/ranking/check/.*advisory"), 1)
}

func TestPromise3_BindingCheckersMustAllAgreeAndAdviceNeverBlocks(t *testing.T) {
	s := newSample(t, rivals)
	s.input.Rigor = verify.Thorough
	s.Model.Objects("/ranking/.*advisory", "C1", "A matter of taste.")
	s.Model.On("/coverage/.*advisory", refuse)
	s.Model.Objects("/final/.*routine-3", "C2", "Only I saw this.")
	at := s.start()
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Ranking check passed", "A matter of taste.", "The advisory checker gave no verdict")
	at = s.Answer(s.Until(at, "Final check"), "one-more-round")
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), "Checker 1 dismissed it", "Checker 2 dismissed it", "Checker 3 confirmed it")
}

// together holds each call until all of its group have arrived, so calls made in turn would never finish.
func (s *sample) together(step string, size int32) {
	var arrived atomic.Int32
	all := make(chan struct{})
	s.Model.On(step, func(c *testkit.Call) {
		if arrived.Add(1) == size {
			close(all)
		}
		select {
		case <-all:
		case <-time.After(time.Minute):
			s.Errorf("%s ran without the rest of its group", c.Step)
		}
	})
}

func TestPromise3_RivalsAndCheckersOverlapAndCheckersStartFresh(t *testing.T) {
	s := newSample(t, slicing, repository)
	s.input.Routine = 2
	s.input.Capable = 2
	s.input.Rigor = verify.Thorough
	s.together(`/candidate/c\d$`, 4)
	s.together("/assessor/", 2)
	s.together("/ranking/check/1/", 2)
	s.together("/final/check/1/", 4)
	s.Model.Says("/elaborate$", "PRIVATE first attempt")
	s.Model.Swaps("/elaborate/repair", "^", "<think>PRIVATE reasoning</think>")
	s.Model.Swaps("/assessor/", `"notes":"`, `"notes":"PRIVATE `)
	s.Finish(s.start())

	s.Contains(s.Model.Prompt("/elaborate/repair"), "PRIVATE first attempt")
	s.Equal(s.Model.Count("/checker/"), 10)
	role := regexp.MustCompile("# Your role: .*")
	for _, c := range s.Model.Made("/checker/") {
		s.Equal(len(c.Messages), 2)
		s.Equal(c.Messages[0].Role, "system")
		s.Equal(c.Messages[1].Role, "user")
		s.Equal(role.FindAllString(c.Prompt(), -1), []string{"# Your role: independent checker"})
		s.Lacks(c.Prompt(), "PRIVATE", "Your angle", "That reply cannot be used")
	}
	s.Lacks(s.Model.Prompt("/selector"), "(small)", "By small", "By large", `"model"`, "routine", "capable")
	angle := regexp.MustCompile("Your angle: .*")
	angles := map[string]bool{}
	for _, c := range s.Model.Made("/candidate/") {
		angles[angle.FindString(c.Prompt())] = true
	}
	s.Equal(len(angles), 4)
}
