package solution

import (
	"fmt"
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
	s := newSample(t, rivals, twoSeats)
	s.objects("/ranking/check/", objection{issue: issue, about: rankingPart})
	at := s.start()
	s.At(at, "check-escalation", "one-more-round", "proceed", "fix", "dismiss", "decide")
	s.Contains(at.Shown(), issue, "finds that it stands", "Findings 1 open")
	s.Contains(s.given("/ranking/check/2/checker/code", "open findings"), issue)
	s.Equal(s.Model.Count("/coverage/"), 0)

	s.Equal(s.callsIn(func() { at = s.Answer(at, "one-more-round") }), []string{"design/1/ranking/check/3/checker/requirements"})
	at = s.Answer(at, "fix")
	for _, order := range []string{"forward", "backward"} {
		s.Contains(s.given("/ranking/check/3/revise/"+order, "findings"), issue)
	}
	at = s.Answer(at, "proceed")
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Ranking check not passed")

	check := s.finish(at).Checks["selector_ranking"]
	s.Equal(check.Verdict, "ESCALATE")
	s.Equal(check.Rounds, 4)
	s.Equal(check.Discrepancies[0].Issue, issue)
	s.Contains(s.Read(designFile), "Selector ranking: check (--sonnet 1 --opus 1) — ESCALATE", "Unresolved: "+issue)
}

func TestE7_ProceedingPastTheFinalCheckIsRecorded(t *testing.T) {
	const issue = "The OMTM cannot be measured."
	s := newSample(t, twoSeats)
	s.objects("/final/.*requirements", objection{issue: issue})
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
	for _, c := range []struct{ about, gate, author string }{
		{about: designPart, gate: "design-approval", author: "design/2/amend"},
		{about: slicesPart, gate: "slice-approval", author: "design/1/slices/2/amend"},
	} {
		t.Run(c.about, func(t *testing.T) {
			s := newSample(t, guesses, slicing)
			s.objects("/final/", objection{issue: issue, about: c.about})
			at := s.startUntil("Final check")
			s.mend()
			at = s.Answer(at, "fix")
			s.At(at, c.gate)
			s.Contains(s.given(c.author, "findings"), issue)
			got := s.finish(at)
			s.Equal(got.Checks["final_output"].Verdict, "PASS")
			s.Equal(got.Findings[0].State, "mended")
			s.Equal(s.Model.Count("/candidate/"), 1)
			s.Equal(s.Model.Count("/assessor/"), 1)
			s.Equal(strings.Count(s.Read(thoughtFile), "Traffic peaks"), 1)
			s.Contains(s.Read(designFile), "round 1 → reopened to fix 1 finding of the final check")
		})
	}
}

func TestE15_CoverageGapsAreNeverPassedInSilence(t *testing.T) {
	s := newSample(t, flaw)
	s.Model.Swaps("/revise", `"swaps":\[.*?\]`, `"swaps":[]`)
	at := s.start()
	s.At(at, "check-escalation", "one-more-round", "proceed", "dismiss", "decide")
	s.Contains(at.Shown(), "Failed events are never deleted", "R15 ! disputed")
	s.Equal(s.Model.Count("/coverage/.*checker/"), 2)
	s.Equal(s.Model.Count("/revise"), 1)
	s.Equal(s.Read(designFile), "")
	s.proceedsWithTheGapOnRecord(at)
}

// proceedsWithTheGapOnRecord goes on from an escalation about the sample's flaw, which must show to the end.
func (s *sample) proceedsWithTheGapOnRecord(at testkit.Stop) {
	s.Helper()
	at = s.Answer(at, "proceed")
	s.Contains(at.Shown(), "Coverage check not passed, 1 open finding", "! disputed")
	s.Contains(s.Read(designFile), "#### Unresolved Findings")
	check := s.finish(at).Checks["coverage"]
	s.Equal(check.Verdict, "ESCALATE")
	s.Equal(check.Gaps, 1)
	s.Contains(s.Read(designFile), "ESCALATE, 1 gap", "Unresolved: Payloads must be deleted")
}

func TestE15_OneMoreRoundRevisesBeforeItChecks(t *testing.T) {
	s := newSample(t, flaw)
	s.input.Mend = new(0)
	at := s.start()
	calls := s.callsIn(func() { at = s.Answer(at, "one-more-round") })
	s.Equal(calls, []string{"design/1/coverage/check/1/revise", "design/1/coverage/check/2/checker/both"})
	s.Contains(s.given("/revise", "findings"), "Failed events are never deleted")
	s.Contains(at.Shown(), "Coverage check passed", "finds it mended: Clean-up now deletes every event")
}

func TestPromise4_AnAdmittedGapOutweighsAPassingChecker(t *testing.T) {
	s := newSample(t)
	s.Model.Swaps("/elaborate", `"status":"covered"`, `"status":"gap"`)
	at := s.start()
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), `The design does not cover "Prefer a duplicate to a loss."`)

	row := `{"requirement":"R1","how":"It is sent again.","decisions":[],"status":"covered","from_candidate":"none"}`
	s.Model.Swaps("/revise", `"coverage_map":\[\]`, `"coverage_map":[`+row+`]`)
	at = s.Answer(at, "one-more-round")
	s.At(at, "design-approval")
	s.Contains(at.Shown(), "Coverage check passed, 1 mended")
}

func TestPromise3_ACheckerWithoutAValidVerdictIsNeverAPass(t *testing.T) {
	for _, c := range []struct{ name, pattern, replacement string }{
		{name: "talks nonsense", pattern: `.+`, replacement: "PASS! Looks great."},
		{name: "gives only a verdict", pattern: `.+`, replacement: `{"verdict":"sound"}`},
		{name: "contradicts itself", pattern: `"sound"`, replacement: `"faulty"`},
		{name: "could not check", pattern: `"sound"`, replacement: `"could_not_check"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSample(t, twoSeats)
			s.Model.Swaps("/coverage/.*/checker/code", c.pattern, c.replacement)
			at := s.start()
			s.At(at, "check-escalation", "one-more-round", "proceed")
			s.Equal(at.Gate.Title, "Coverage check did not pass")
			s.Contains(at.Shown(), "No verdict from 1 checker")
			s.Equal(s.Model.Count("/checker/code$"), 2)
			s.Equal(s.Model.Count("/checker/requirements"), 1)
			s.Equal(s.finish(s.Answer(at, "proceed")).Checks["coverage"].Verdict, "ESCALATE")
		})
	}
}

func TestPromise3_ACheckerWhoseServiceFailsStopsTheSession(t *testing.T) {
	s := newSample(t, rivals, twoSeats)
	s.Model.On("/ranking/check/.*code", refuse)
	at := s.start()
	s.Ended(at, gates.Failed, "model_error")
	s.mend()
	s.Finish(s.Resume(at))
	s.Equal(s.Model.Count("/ranking/check/.*requirements"), 1)
}

func TestPromise3_OneSeatOfFourIsEnoughToStopTheWork(t *testing.T) {
	s := newSample(t)
	s.input.Rigor = verify.Thorough
	s.objects("/final/.*access", objection{issue: "Only I saw this."})
	at := s.startUntil("Final check")
	s.Equal(s.Model.Count("/final/"), 4)
	at = s.Answer(at, "one-more-round")
	s.At(at, "check-escalation")
	s.Contains(at.Shown(), "Only I saw this.", "The access checker finds that it stands")
	s.Equal(s.Model.Count("/final/"), 5)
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
	s.together("/selector/", 2)
	s.together("/assessor/", 2)
	s.together("/ranking/check/1/|/elaborate$", 3)
	s.together("/final/check/1/", 4)
	s.Model.Says("/elaborate$", "PRIVATE first attempt")
	s.Model.Swaps("/elaborate/repair", "^", "<think>PRIVATE reasoning</think>")
	s.Model.Swaps("/assessor/", `"notes":"`, `"notes":"PRIVATE `)
	s.Finish(s.start())

	s.Contains(s.Model.Prompt("/elaborate/repair"), "PRIVATE first attempt")
	s.Equal(s.Model.Count("/checker/"), 10)
	role := regexp.MustCompile("# Your role: .*")
	openings := 0
	for _, c := range s.Model.Made("") { // only this pattern also gives the calls in which a model looks
		if !strings.Contains(c.Step, "/checker/") {
			continue
		}
		s.Equal(role.FindAllString(c.Prompt(), -1), []string{"# Your role: independent checker"})
		s.Lacks(c.Prompt(), "PRIVATE", "Your angle", "That reply cannot be used", variations[0].Brief, variations[1].Brief)
		if strings.Contains(c.Step, "/turn/") {
			continue
		}
		openings++
		s.Equal(len(c.Messages), 2)
		s.Equal(c.Messages[0].Role, "system")
		s.Equal(c.Messages[1].Role, "user")
	}
	s.Equal(openings, 10)
	s.Lacks(s.Model.Prompt("/selector"), "(small)", "(large)", "By small", "By large", `"model"`, "routine", "capable")
	for i := range 4 {
		s.Contains(s.Model.Prompt(fmt.Sprint("/candidate/c", i+1)), variations[i].Brief)
	}
}
