package solve

import (
	"testing"

	"gatehouse/gates"
)

func TestWhatTheOperatorSaysReachesEveryLaterCall(t *testing.T) {
	const (
		direction = "Keep a << b, 2*3 and <T>."
		comment   = "Mind the CRLF."
	)
	w := newWorkshop(t)
	w.input.Confirm = true
	w.Model.Swaps("/judge$|/second-look$", `"holds":true`, `"holds":false`)
	w.plans(stepReply{Description: "Give a << b", Verification: verifyDone})
	w.acts("1", reachesGoal)
	at := w.AnswerText(w.solve(), "request-changes", direction)
	at = w.Give(at, gates.Answer{Choices: []string{"approve"}, Comments: []gates.Comment{{View: planTextViewID, Quote: "Give a &lt;< b", Text: comment}}})
	w.At(at, "solve-escalation")
	for _, step := range []string{"/research$", "/act/1$", "/judge$", "/second-look$", "/lesson$", "/analysis$"} {
		w.Contains(w.Model.Prompt(step), direction, comment, "On “Give a << b”")
	}
	w.Contains(w.Model.Prompt("/second-look$"), "try to refute each finding")
	w.Lacks(w.Model.Prompt("/second-look$"), "Say whether each red line still holds")
}

func TestNothingIsAskedTwice(t *testing.T) {
	changesTest := writes("tests/test_goal.py", "pass")
	stories{
		"an edit that was allowed": func(w *workshop) {
			w.acts("1", changesTest)
			w.acts("2", changesTest, reachesGoal)
			w.Ended(w.Answer(w.solve(), "apply"), gates.Done, "")
			w.Equal(w.Read("tests/test_goal.py"), "pass")
		},
		"but another edit to that file is": func(w *workshop) {
			w.acts("1", changesTest)
			w.acts("2", writes("tests/test_goal.py", "other"))
			w.At(w.Answer(w.solve(), "apply"), "needs-approval")
		},
		"an edit that was refused": func(w *workshop) {
			w.acts("1", changesTest)
			w.acts("2", changesTest, reachesGoal)
			w.Ended(w.Answer(w.solve(), "skip"), gates.Done, "")
			w.Equal(w.Read("tests/test_goal.py"), "assert goal\n")
			w.Contains(w.Model.Prompt("attempt/2/act/1$"), "not allowed. Do without them", "writing tests/test_goal.py")
		},
		"a step's check that was refused costs no more attempts": func(w *workshop) {
			w.input.Budget.P = 2
			w.plans(stepReply{Description: "Reach it", Verification: "cat goal.txt"})
			w.acts(`\d`, reachesGoal)
			at := w.Answer(w.solve(), "refuse")
			w.Equal(w.solved(at).Attempts, 2)
			w.Contains(w.Model.Prompt("plan/2/draft"), "the command cat goal.txt")
		},
		"a red line's check that is refused is judged, and not broken": func(w *workshop) {
			w.findsRedLine("cat README.md")
			w.acts("1", reachesGoal)
			at := w.Answer(w.Answer(w.solve(), "run"), "refuse")
			w.Ended(at, gates.Done, "")
			w.Contains(w.Model.Prompt("/judge$"), "is no longer run")
		},
		"a criterion that was refused can be kept and run": func(w *workshop) {
			w.input.Verify = ""
			at := w.Answer(w.solve(), "refuse")
			w.At(at, "criterion")
			w.At(w.Answer(at, "keep"), "command-approval")
		},
	}.run(t)
}

func TestTheSummaryClaimsNoCheckThatDidNotRun(t *testing.T) {
	stories{
		"a criterion": func(w *workshop) {
			w.input.Verify = ""
			w.Contains(w.Answer(w.solve(), "abort").Outcome.Summary, "did not get to run")
		},
		"a red line in a dry run": func(w *workshop) {
			w.input.DryRun = true
			w.Contains(w.solve().Outcome.Summary, "Red lines: 0/1 held, 1 not checked\n")
		},
		"a red line with no verdict": func(w *workshop) {
			w.input.Auto = true
			w.acts(`\d`, reachesGoal)
			w.Model.Says("/judge", "All fine.")
			w.Contains(w.solve().Outcome.Summary, "Red lines: 0/1 held, 1 not checked\n")
		},
	}.run(t)
}

func TestARedLineThatIsLeftAsItWasNeverBecomesACommand(t *testing.T) {
	w := newWorkshop(t)
	w.input.RedLines = []string{"- $ " + logsItsRun} // as a project's config may have it
	at := w.solve()
	w.At(at, "solve-escalation")
	w.AnswerText(at, "change-red-lines", at.Gate.Choices[0].Text+"\nAdd no file")
	w.Equal(w.Read("../log"), "")
}
