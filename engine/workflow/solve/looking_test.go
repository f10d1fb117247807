package solve

import (
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

var finishes = call("finish", map[string]string{"summary": "It is done."})

// wholeRun has one attempt fail, and the next judged and passed.
func wholeRun(w *workshop) testkit.Stop {
	w.Helper()
	w.input.Auto = true
	w.input.RedLines = []string{"Touch no source file"}
	w.acts("1", writes("junk.txt", "junk"), finishes)
	w.acts("2", reachesGoal, finishes)
	at := w.solve()
	w.Ended(at, gates.Done, "")
	return at
}

func TestModelsLookAndReplyInOneConversation(t *testing.T) {
	w := newWorkshop(t)
	w.Model.Reads("README.md")
	wholeRun(w)
	w.AskedWell()
	w.Equal(w.Model.Looked(), map[string]string{
		"plan/1/draft/1":                     "4 turns",
		"plan/1/step/1/round/1/research":     "4 turns",
		"plan/1/step/1/attempt/1/lesson":     "2 turns",
		"plan/1/step/1/attempt/2/post/judge": "2 turns",
	})
}

func TestAModelThatNeedsTheStrictSchemaFinishes(t *testing.T) {
	w := newWorkshop(t)
	w.Model.Reads("README.md")
	w.Model.NeedsTheStrictSchema()
	wholeRun(w)
}

func TestTheSummaryNamesOnlyTheRoleThatWasRefusedTheTools(t *testing.T) {
	w := newWorkshop(t)
	w.Model.RefusesTools("plan/1/draft/1")
	w.Contains(wholeRun(w).Outcome.Summary, "could not look at the repository for themselves: Plan 1 of 1\n")
}

func TestRevision1LooksApartFromItsReplies(t *testing.T) {
	w := newWorkshop(t)
	w.Header.Revision = 1
	wholeRun(w)
	w.Contains(w.Model.Prompt("/look/1$"), "say only: done")
	w.Equal(w.Model.Looked(), map[string]string{})
}

func TestAnAttemptCannotFinishPastAFaultThatItHasNotSeen(t *testing.T) {
	w := newWorkshop(t)
	w.acts("1", call("edit", map[string]string{"path": "goal.txt", "old": "never there", "new": "done"}), finishes)
	w.actsAt("/attempt/1/act/2$", reachesGoal, finishes)
	w.Equal(w.solved(w.solve()).Attempts, 1)
	w.Contains(w.Model.Prompt("/act/2$"), "an earlier call of this turn failed", "[Left: 19 turns and 58 tool calls.]")
	w.Equal(w.Model.Count("/act/"), 2)
}

func TestAnAttemptReadsWithinItsWindowAndIsToldSo(t *testing.T) {
	w := newWorkshop(t)
	workflow := w.Workflow
	w.Workflow = func(models llm.Models) engine.Workflow {
		models.Window = 16_000
		return workflow(models)
	}
	w.Write("long.txt", strings.Repeat("A line of some length, as code has them.\n", 3000))
	reads := call("read", map[string]string{"path": "long.txt"})
	w.acts("1", reads, reads, reads, call("find_files", map[string]string{"words": "goal"}), reachesGoal)
	w.Ended(w.solve(), gates.Done, "")
	told := w.Model.Prompt("/act/2$")
	w.Contains(told, "20 turns and 60 tool calls", "KB in all, only 2 KB", "[cut: the file has 3000 lines", "goal.txt (1 line)")
	if tokens := llm.EstimateTokens(len(told)); tokens > 10_000 {
		t.Errorf("the second turn took %d tokens", tokens)
	}
}

func TestARedLineMayCiteTheLinesThatStateIt(t *testing.T) {
	found := surveyReply{RedLines: []foundLine{{File: "README.md:1"}, {File: "README.md:9"}}}
	found.dropLineNumbers(projectWithReadme(t))
	testkit.T{TB: t}.Equal(found.RedLines, []foundLine{{File: "README.md"}, {File: "README.md:9"}})
}

func TestWhatTheModelSaysOfAChangeThatStandsIsShownAsUnverified(t *testing.T) {
	const sideEffect = "NaN now raises."
	for name, lastTurn := range map[string]func(*workshop){
		"to finish": func(w *workshop) {
			w.actsAt("/attempt/2/act/2$", call("finish", map[string]string{"summary": sideEffect + "\a"}))
		},
		"in a reply": func(w *workshop) { w.Model.Says("/attempt/2/act/2$", sideEffect) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			w.acts("1", writes("junk.txt", "junk"), call("finish", map[string]string{"summary": "This was undone."}))
			w.acts("2", reachesGoal)
			lastTurn(w)
			at := w.solve()
			w.Ended(at, gates.Done, "")
			w.Contains(at.Outcome.Summary, "unverified", "Step 1.1: "+sideEffect)
			w.Lacks(at.Outcome.Summary, "This was undone.")
			w.Contains(string(at.Outcome.Result), `"unverified_summary":"`+sideEffect)
			w.Lacks(string(at.Outcome.Result), `\u0007`)
			w.Lacks(w.Model.Prompt("/judge$"), sideEffect)
		})
	}
}

func TestTheSurveyorCanReadOnInARuleFileThatIsCut(t *testing.T) {
	w := newWorkshop(t)
	w.Write("README.md", strings.Repeat("A line of some length, as a README has them.\n", 400))
	w.Model.Reads("README.md")
	wholeRun(w)
	w.Equal(w.Model.Looked()["setup/survey"], "2 turns")
}
