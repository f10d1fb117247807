package e2e

import (
	"strings"
	"testing"
)

func TestSlicesAreEditedInTheTableAndSurviveAKill(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		w.until(w.start(), "slice-approval")
		before := w.Model.Count("")

		app := w.open(size.width, size.height, "resume")
		app.gate("[Slices]")
		app.press("e")
		app.see("Edit the slices", "4 waves")
		app.press("d", "j", " ")
		app.see("cycle", "S1 → S3")
		app.press(enter, "j", "j", "x")
		app.see("No slice delivers R7")
		app.press("u", "G", "k", "m")
		app.see("Merge S5 into")
		app.press(enter, "r")
		app.see("Name of S2")
		app.press("\x15", "Retry 3~5 ti")
		app.killOnceSaved("3~5 ti")

		app = w.open(size.width, size.height, "resume")
		app.see("Name of S2", "Retry 3~5 ti")
		app.press("mes", enter, "F")
		app.see("S5 was merged into S2.", "Sending costs about")
		w.Equal(w.Model.Count(""), before)
		app.press(enter)
		app.see("You changed", "S5 was merged into S2.")
		if calls := w.Model.Count("") - before; calls < 1 || calls > 2 {
			t.Errorf("the edit cost %d calls", calls)
		}
		app.press("q")
		w.Equal(app.exit(), 3)

		w.finish(w.run("resume"))
		w.Contains(w.Read(designFile), "S5 was merged into S2.", "| S2 | Retry 3")
	})
}

func TestSlicesAreEditedHeadlessAndByTypedCommands(t *testing.T) {
	w := newWorld(t)
	at := w.until(w.start(), "slice-approval")
	choice, _ := at.Gate.Editing()

	cyclic := strings.Replace(choice.Text, "depends on: none", "depends on: S3", 1)
	refusal := w.answer(at, "edit", "--text", cyclic)
	w.Equal(refusal.exit, 2)
	w.Contains(refusal.stdout, "invalid_answer", "line 10: the dependencies make a cycle")

	at = w.answer(at, "edit", "--text", strings.Replace(choice.Text, "Failed events page", "The page", 1))
	w.Contains(at.shown(), "S3 was renamed from “Failed events page” to “The page”.")

	cmd := w.program("gatehouse", "resume", "--plain")
	cmd.Stdin = strings.NewReader("edit\nmerge S5 into S2\nsend\nyes\nrunner-up\n")
	out := w.finished(cmd)
	w.Contains(out.stdout+out.stderr, "4 waves: S1; then S2, S4; then S3; then S-final.", "Approve these slices? · round 4", "Replaced plan")
}
