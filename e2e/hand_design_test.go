package e2e

import (
	"strings"
	"testing"
)

func TestAPassageEditedInPlaceSurvivesAKillAndCostsOneCheck(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		approval := w.until(w.start(), "design-approval")
		app := w.open(size.width, size.height, "resume")
		app.see("Every event is stored", "tab answer")
		app.press("e", " Retry 3~5 ti")
		app.see("Edit this passage", "3~5")
		app.framed()
		app.killOnceSaved("3~5 ti")

		app = w.open(size.width, size.height, "resume")
		app.see("Edit this passage", "3~5")
		app.press("mes.", enter)
		app.see("Your edit is kept")
		app.framed()
		app.press("5")
		app.see("Send my edit")
		w.Equal(w.Model.Count("design/2/"), 0)
		app.press(enter)
		w.eventually("the next approval opened", func() bool { return strings.Contains(w.journal(), `"key":"design/2/approval"`) })
		app.see("[Changes]")
		app.press(wheelDown) // at 40x12 the passage is taller than the pane
		app.see("3~5")
		app.framed()
		app.press("q")
		w.Equal(app.exit(), 3)

		again := w.run("resume")
		w.Equal(again.Usage.Calls-approval.Usage.Calls <= 2, true)
		w.finish(again)
		w.Contains(w.Read(designFile), "Retry 3")
	})
}

func TestUndoOfTheDesignGoesStepByStepAfterAKill(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	app := w.open(usualSize.width, usualSize.height, "resume")
	app.see("Every event is stored", "tab answer")
	app.press("e", " Alpha.", enter)
	app.see("Your edit is kept")
	app.press("e", " Beta.", enter)
	app.see("Beta.", "Your edit is kept")
	app.press("e", " Gamma")
	app.killOnceSaved("Gamma")

	app = w.open(usualSize.width, usualSize.height, "resume")
	app.see("Gamma", "esc")
	app.press(enter)
	app.see("Your edit is kept")
	app.press("u", "u")
	app.see("Alpha.", "Your earlier edits are still unsent")
}

func TestTheWholeDesignIsEditedInTheOperatorsEditor(t *testing.T) {
	w := newWorld(t)
	w.Write("../editor.sh", `printf '\r\n- Shops answer within __ten__ seconds.\r\n' >> "$1"`)
	w.env = []string{"EDITOR=sh ../editor.sh"}
	w.until(w.start(), "design-approval")
	app := w.open(usualSize.width, usualSize.height, "resume")
	app.see("Every event is stored")
	app.press("5", enter)
	app.see("Shops answer within", "Send my edit")
	app.press("1", enter)
	app.see("Your edit is not sent yet")
	app.press("5", enter)
	app.gate("round 2")
	app.press("q")
	app.exit()
	w.Contains(w.run("resume").shown(), "- Shops answer within __ten__ seconds.")
}

func TestAFaultyEditIsRefusedHeadlessAndComesBackInTheApp(t *testing.T) {
	w := newWorld(t)
	approval := w.until(w.start(), "design-approval")
	choice, _ := approval.Gate.Editing()
	faulty := "My own opening.\n\n" + choice.Text + "\n\n```\nnever closed"

	refused := w.answer(approval, "edit", "--text", faulty)
	w.ended(refused, 2, "waiting", "invalid_answer")
	w.Contains(refused.Message, "this code fence is never closed", "your text is kept")
	w.Equal(refused.Usage.Calls, approval.Usage.Calls)
	w.Contains(w.answer(approval, "edit", "--text", choice.Text).Message, "nothing to send")

	withSecret := strings.Replace(choice.Text, "Every event", `idempotency_key = "evt_9f8a7b6c5d4e3f21" Every event`, 1)
	w.Contains(w.answer(approval, "edit", "--text", withSecret).Message, "line 1: this looks like a secret")
	w.answer(approval, "edit", "--text", faulty)

	app := w.open(usualSize.width, usualSize.height, "resume")
	app.see("this code fence is never closed", "cannot be sent yet")
	app.press("g")
	app.see("My own opening.")
}

func TestTheRunnerUpIsTakenOnScreen(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	app := w.open(usualSize.width, usualSize.height, "resume")
	app.see("Every event is stored")
	app.press("6")
	app.see("Take the runner-up", "Candidate 1")
	app.press(enter)
	w.eventually("it was checked", func() bool { return w.Model.Count("design/2/coverage/") > 0 })
	app.press("q")
	app.exit()
	w.Contains(string(w.finish(w.run("resume")).Raw), `"user_override_of_rank": true`)
}
