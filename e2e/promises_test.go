package e2e

import (
	"strings"
	"syscall"
	"testing"

	"gatehouse/internal/testkit"
)

func TestPromise1_HeldDownEnterAnswersNothing(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	answers := w.answered()
	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	app.press(strings.Repeat(enter, 200))
	app.see("Nothing is selected yet")
	app.press("q")
	w.Equal(app.exit(), 3)
	w.Equal(w.answered(), answers)
}

func TestPromise1_EnterHeldThroughOneAnswerGivesNoOther(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), assumptionsTitle)
	app := w.open(80, 24, "resume")
	app.gate(assumptionsTitle)
	app.press("2", enter)
	app.gate("Which do you want to review?")
	app.press(strings.Repeat(enter, 50))
	app.see("Tick with space first")
	app.press("q")
	w.Equal(app.exit(), 3)
	w.at(w.run("resume"), "assumption-pick")
}

func TestPromise1_KeysTypedAheadAnswerNothing(t *testing.T) {
	w := newWorld(t)
	release := make(chan struct{})
	w.Model.On("/coverage/check/2/", func(c *testkit.Call) { c.Await(release) })
	app := w.open(80, 24, w.solutionArgs()...)
	app.acceptRecommendations()
	app.see("● Coverage", "Coverage: code checker")
	app.press(strings.Repeat("2"+enter, 20))
	close(release)
	app.gate(escalationTitle)
	app.see("Press 1 to 4")
	app.press("q")
	w.Equal(app.exit(), 3)
	w.Equal(w.answered(), 1)
}

func TestPromise1_EndOfInputAnswersNothing(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.start(), "design-approval")
	for _, input := range []string{"", "approve\n1\n\ny\n"} {
		cmd := w.program("gatehouse", "resume")
		cmd.Stdin = strings.NewReader(input)
		w.Equal(w.finished(cmd).Gate.ID, o.Gate.ID)
	}
	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	app.press("1", ctrlD)
	app.see("› 1 Approve")
	w.Must(app.cmd.Process.Signal(syscall.SIGHUP))
	w.Equal(app.exit(), 130)
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
}

func TestPromise3_ACheckerThatTimesOutIsNeverAPass(t *testing.T) {
	w := newWorld(t)
	w.Model.On("/ranking/check/.*/requirements", (*testkit.Call).Hang)
	o := w.drafted("--idle-timeout", "3s", "--rounds", "1")
	w.at(o, "check-escalation", "one-more-round", "proceed")
	w.Equal(o.Gate.Title, "Ranking check did not pass")
	w.Contains(o.shown(), "No verdict")
	w.Equal(w.finish(w.answer(o, "proceed")).Result.Checks["selector_ranking"].Verdict, "ESCALATE")
}

func TestPromise6_AReplyCannotDriveTheTerminal(t *testing.T) {
	w := newWorld(t)
	controls := `&#27;[8mconcealed \u001b]0;title\u0007 \u001b[2J \u202e <!-- commented -->\n\n` +
		`### Solution Alternative 9\n**Status:** chosen\n\n| ID | Depends on |\n|-|-|\n| S9 | - |\n\n` + "```" + `\n`
	w.Model.Swaps("/elaborate", "Every event", controls+"Every event")
	o := w.until(w.start("--rigor", "minimal"), "design-approval")

	app := w.open(140, 40, "resume")
	app.gate("Approve this design?")
	app.see("␛[8mconcealed", "commented")
	app.press("q")
	app.exit()
	w.Lacks(app.output(), "\x1b[8m", ";8m", "\x1b]0;title", "\u202e")
	w.Lacks(w.finish(o).stdout, "\x1b", "\a", "\u202e", "&#27;")
}
