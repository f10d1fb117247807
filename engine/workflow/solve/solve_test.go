package solve

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/engine/web"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestACriterionThatPassesEndsItAtOnce(t *testing.T) {
	w := newWorkshop(t)
	w.input.Verify = "exit 0"
	at := w.solve()
	w.Equal(at.Outcome.Message, "The success criterion passes already, so nothing was changed.")
	w.Equal(w.solved(at).Status, "OK")
	w.Equal(w.Model.Count(""), 0)
	w.unharmed()
}

func TestFailedAttemptsAndAnAbortLeaveTheOperatorsWorkAsItWas(t *testing.T) {
	w := newWorkshop(t)
	w.input.Budget = Budget{P: 2, R: 2, A: 2}
	w.acts(`\d+`, writes("README.md", "wrecked at TURN"), deletes("mine/new.bin"), writes("deep/er/junk.txt", "junk"))
	at := w.solve()
	w.At(at, "solve-escalation", "change-red-lines", "reduce-scope", "new-direction", "abort")
	w.unharmed()
	// Two alternatives in each of two rounds of each of two plans.
	w.Equal(w.Model.Count("/draft/"), 2)
	w.Equal(w.Model.Count("/research"), 4)
	w.Equal(w.Model.Count("/act/1"), 8)
	w.Contains(w.Read(auditFile), `"skill": "ds-solve"`, `"status": "escalated"`, `"id": "round-2"`, `"craap_score": 98`)
	w.Contains(fmt.Sprint(w.Disk()), "wrecked at plan/1/step/1/attempt/1") // it is recoverable

	w.Model.Mend()
	w.acts(`\d+`, writes("half.txt", "TURN"))
	w.Model.Swaps("plan/[34]/draft", verifyDone, "exit 0")
	at = w.AnswerText(at, "new-direction", "Go half way.")
	at = w.Answer(at, "always")
	w.At(at, "solve-escalation", "change-red-lines", "reduce-scope", "new-direction", "stop", "abort")
	w.Contains(w.Model.Prompt("plan/4/draft"), "Go half way.", "every step passed, but the final criterion did not")
	at = w.Answer(at, "abort")
	w.Ended(at, gates.Stopped, "")
	w.Equal(w.solved(at).Dispositions["failed"], 2)
	w.unharmed()
}

// goesHalfWay leads to the escalation gate, with a step that stands and a criterion that fails.
func (w *workshop) goesHalfWay() testkit.Stop {
	w.Helper()
	w.input.Allow = []string{"grep"}
	w.acts("1", writes("half.txt", "x"))
	w.plans(stepReply{Description: "Go half way", Verification: "grep x half.txt"})
	at := w.solve()
	w.At(at, "solve-escalation")
	w.Equal(w.Read("half.txt"), "x")
	return at
}

func TestStopKeepsTheStepsThatPassed(t *testing.T) {
	w := newWorkshop(t)
	at := w.Answer(w.goesHalfWay(), "stop")
	w.Ended(at, gates.Stopped, "")
	w.Equal(w.solved(at).Status, "WARN")
	w.Equal(at.Files, []string{"half.txt"})
	w.Equal(w.Read("half.txt"), "x")
}

func TestAReducedScopeGetsACriterionOfItsOwn(t *testing.T) {
	w := newWorkshop(t)
	at := w.AnswerText(w.goesHalfWay(), "reduce-scope", "Only half")
	w.At(at, "criterion", "keep", "other", "abort")
	at = w.AnswerText(at, "other", "cat half.txt") // the operator's own command runs unasked
	w.Ended(at, gates.Done, "")
	w.Equal(w.solved(at).Verification, "cat half.txt")
	w.Contains(at.Outcome.Summary, "You reduced the scope from: Reach the goal")
	w.Equal(w.Read(auditFile), "")
}

func TestAPlanIsDraftedAgainUntilItIsApproved(t *testing.T) {
	w := newWorkshop(t)
	w.input.Confirm = true
	w.acts("1", reachesGoal)
	at := w.solve()
	w.At(at, "plan-approval", "approve", "request-changes", "abort", "edit")
	at = w.AnswerText(at, "request-changes", "Touch less.")
	w.Equal(at.Gate.Title, "Carry out this plan? · round 2")
	w.Contains(w.Model.Prompt("plan/1/draft/2"), "Touch less.", "The operator sent this draft back")
	w.Equal(w.Model.Count("/research"), 0)
	w.Ended(w.Answer(at, "approve"), gates.Done, "")
	w.Equal(w.Read("goal.txt"), done)
}

func TestAPauseOpensBeforeTheNextAttempt(t *testing.T) {
	for _, c := range []struct {
		choice string
		status gates.Status
		goal   string
	}{
		{choice: "continue", status: gates.Done, goal: done},
		{choice: "stop", status: gates.Stopped, goal: notYet},
	} {
		t.Run(c.choice, func(t *testing.T) {
			w := newWorkshop(t)
			w.acts("1", reachesGoal)
			w.pauses()
			at := w.solve()
			w.At(at, "paused", "continue", "change-red-lines", "stop", "abort")
			w.Equal(w.Model.Count("/act/"), 0)
			w.Ended(w.Answer(at, c.choice), c.status, "")
			w.Equal(w.Read("goal.txt"), c.goal)
		})
	}
}

func TestAnAbortAtAnyGateUndoesEverythingAndStartsNothing(t *testing.T) {
	// Each of these would leave a trace outside the project, if it ran.
	const trace = "echo ran >> ../log"
	for name, c := range map[string]struct {
		arrange func(*workshop)
		// passed are the answers before the gate.
		passed []string
		gate   string
	}{
		"the criterion": {gate: "criterion", arrange: func(w *workshop) {
			w.input.Verify = ""
			w.Model.Swaps("setup/survey", `"command": ?"[^"]*"`, `"command":""`)
		}},
		"the criterion's first run": {gate: "command-approval", arrange: func(w *workshop) { w.input.Verify = "" }},
		"a red line's first run":    {gate: "command-approval", arrange: func(w *workshop) { w.findsRedLine("exit 0") }},
		"a plan":                    {gate: "plan-approval", arrange: func(w *workshop) { w.input.Confirm = true }},
		"a pause":                   {gate: "paused", arrange: (*workshop).pauses},
		"a step that cannot be undone": {gate: "needs-approval", arrange: func(w *workshop) {
			w.plans(stepReply{Description: "Drop it", Verification: verifyDone, Irreversible: "It drops a table."})
		}},
		"a red line before an attempt": {gate: "command-approval", passed: []string{"run"}, arrange: func(w *workshop) {
			w.findsRedLine("exit 0")
		}},
		"a model's command": {gate: "command-approval", arrange: func(w *workshop) {
			w.input.Allow = []string{trace}
			w.acts("1", reachesGoal, runs("echo hello"), runs(trace))
		}},
		"a risky edit": {gate: "needs-approval", arrange: func(w *workshop) {
			w.input.Allow = []string{trace}
			w.acts("1", reachesGoal, deletes("tests/test_goal.py"), runs(trace))
		}},
		"a step's check": {gate: "command-approval", arrange: func(w *workshop) {
			w.plans(stepReply{Description: "Reach it", Verification: trace})
		}},
		"a red line after an attempt": {gate: "command-approval", passed: []string{"run", "run"}, arrange: func(w *workshop) {
			w.findsRedLine("exit 0")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			w.acts("1", reachesGoal)
			c.arrange(w)
			at := w.solve()
			for _, choice := range c.passed {
				at = w.Answer(at, choice)
			}
			w.At(at, c.gate)
			calls := w.Model.Count("")
			at = w.Answer(at, "abort")
			w.Ended(at, gates.Stopped, "")
			w.Equal(at.Outcome.Message, "Aborted. The work tree is as you had it.")
			w.Equal(w.solved(at).Status, "FAIL")
			w.Equal(w.Model.Count(""), calls)
			w.Equal(w.Read("../log"), "")
			w.unharmed()
		})
	}
}

func TestAnAttemptEndsAtItsLimits(t *testing.T) {
	unknown := call("guess", nil) // it counts as a call, and starts no program
	t.Run("turns", func(t *testing.T) {
		w := newWorkshop(t)
		w.actsAt("/attempt/1/act/", unknown)
		w.acts("1", reachesGoal)
		w.Ended(w.solve(), gates.Done, "")
		w.Equal(w.Model.Count("/act/"), 20)
	})
	t.Run("tool calls", func(t *testing.T) {
		w := newWorkshop(t)
		w.acts("1", append(slices.Repeat([]llm.ToolCall{unknown}, 59), reachesGoal, writes("late.txt", "late"))...)
		at := w.solve()
		w.Ended(at, gates.Done, "")
		w.Equal(at.Files, []string{"goal.txt"})
		w.Equal(w.Model.Count("/act/"), 1)
	})
}

func TestALessonPrunesAlternativesAndIsOfferedToLaterRuns(t *testing.T) {
	w := newWorkshop(t)
	w.input.Auto = true
	w.Model.Says("/lesson", `{"reason": "No tool.", "constraint": "There is no frobnicator here.",
		"type": "missing_tool", "scope": "global", "rules_out": ["alt-2"]}`)
	at := w.solve()
	w.Ended(at, gates.Failed, "objective_not_achieved")
	w.Equal(w.solved(at).Attempts, 1)
	w.Contains(w.Model.Prompt("/analysis"), "Failed attempts have taught this", "There is no frobnicator here.")
	w.Equal(Lessons(at.Outcome), []string{"There is no frobnicator here."})
}

func TestADryRunChangesNothingAndUsesTheWebOnlyIfAsked(t *testing.T) {
	w := newWorkshop(t)
	search := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		wellFormed := r.URL.Path == "/search" && r.FormValue("format") == "json"
		if !wellFormed || strings.Contains(r.FormValue("q"), "skip") { // as the second scripted query does
			rw.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(rw, `{"results":[{"url":"https://docs.example/days","title":"Days","content":"A scripted hit."}]}`)
	}))
	defer search.Close()
	w.search = web.Service{Provider: web.SearXNG, URL: search.URL}
	w.input.DryRun = true
	w.input.Verify = "false"
	w.input.Warnings = []string{"A warning about the flags."}
	at := w.solve()
	w.Ended(at, gates.Done, "")
	w.Contains(at.Outcome.Summary, "A warning about the flags.", "(based on the repository, and rated 98 of 100)", "this was a dry run")
	w.Equal(w.Model.Count("/act/|/queries"), 0)
	w.Equal(w.Read(auditFile), "")
	w.unharmed()

	w.input.Web = true
	w.Model.Swaps("/research$", `"url":"","currency":"under 3 months"`, `"url":"https://docs.example/days","currency":"under a year"`)
	w.Contains(w.solve().Outcome.Summary, "and rated 88 of 100)", "add json to its search.formats")
}

func TestEachWayInWhichTheSearchesFailedIsNamed(t *testing.T) {
	w := newWorkshop(t)
	search := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.FormValue("q"), "skip") { // as the second scripted query does
			rw.WriteHeader(http.StatusForbidden)
			return
		}
		rw.WriteHeader(http.StatusInternalServerError)
	}))
	defer search.Close()
	w.search = web.Service{Provider: web.SearXNG, URL: search.URL}
	w.input.DryRun = true
	w.input.Web = true
	w.Contains(w.solve().Outcome.Summary, "HTTP 500", "add json to its search.formats")
}

func TestASessionOfALaterRevisionIsRefused(t *testing.T) {
	w := newWorkshop(t)
	w.Header.Revision = Revisions(Means{}).Latest() + 1
	w.Ended(w.solve(), gates.Failed, "journal_too_new")
	w.Equal(w.Model.Count(""), 0)
}

func TestTheAuditFileGoesWithWhatAKillLeftOfIt(t *testing.T) {
	w := newWorkshop(t)
	w.At(w.solve(), "solve-escalation")
	w.Contains(w.Model.Prompt("setup/survey"), "how it fails today", "[exit status 1]")
	w.Write("ds/audit/.gatehouse-0123456789ab.tmp", `{"skill"`)
	RemoveAudit(w.Dir)
	_, err := os.Stat(w.path("ds"))
	w.Equal(os.IsNotExist(err), true)
}

func TestAKillJustBeforeTheEndLeavesNoStaleAuditFile(t *testing.T) {
	w := newWorkshop(t)
	at := w.Answer(w.solve(), "abort")
	final := w.Read(auditFile)
	journal := w.Read(testkit.JournalOf(at.Session))
	lastRecord := strings.LastIndex(strings.TrimSuffix(journal, "\n"), "\n") + 1
	w.Write(testkit.JournalOf(at.Session), journal[:lastRecord])
	w.Must(os.Remove(w.path(auditFile)))
	w.Ended(w.Resume(at), gates.Stopped, "")
	w.Contains(final, at.Session)
	w.Equal(w.Read(auditFile), final)
}
