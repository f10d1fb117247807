package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

// cell returns the column and the line at which some words first start, counting from 0.
func (t *terminal) cell(words string) (x, y int) {
	t.Helper()
	t.see(words)
	for y, line := range strings.Split(t.text(), "\n") {
		if before, _, found := strings.Cut(line, words); found {
			return ansi.StringWidth(before), y
		}
	}
	t.Fatalf("the screen no longer shows %q:\n%s", words, t.text())
	return 0, 0
}

// clickOn presses and lets go of the left button on some words, so many times.
func (t *terminal) clickOn(words string, times int) {
	t.Helper()
	x, y := t.cell(words)
	t.press(strings.Repeat(fmt.Sprintf("\x1b[<0;%[1]d;%[2]dM\x1b[<0;%[1]d;%[2]dm", x+1, y+1), times))
}

// caretBefore waits until the terminal's own cursor is at the start of some words.
func (t *terminal) caretBefore(words string) {
	t.Helper()
	x, y := t.cell(words)
	t.await("had its cursor before "+words, func() bool {
		at := t.screen.CursorPosition()
		return at.X == x && at.Y == y
	})
}

func TestClicksSelectAndOnlyEnterAnswers(t *testing.T) {
	const left = "\x1b[D"
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	app.clickOn("Coverage  ", 1)
	app.clickOn("R2 ", 1)
	app.see("[Coverage]", "R2 · row 2")
	app.clickOn("1 Approve", 2)
	app.see("› 1 Approve", "enter confirm", " call")
	app.framed()

	app.press("２")
	app.see("› 2 Request changes", "Takes about")
	app.press(enter, "甲乙丙", left)
	app.caretBefore("丙")
	app.press(ctrlU, "\x0b", esc, "R")
	app.see("Go back to which gate?", "esc back")

	app.press(esc)
	app.see("Approve this design?")
	app.press("1", enter)
	app.see("[Slices]")
}

func TestACitationOpensItsFileOrTheEditor(t *testing.T) {
	var code strings.Builder
	for n := 1; n <= 200; n++ {
		fmt.Fprintf(&code, "value_%d = %d\n", n, n)
	}
	atEachSize(t, func(w *world, size screenSize) {
		w.Write("src/values.py", code.String())
		w.Write("../outside.txt", "not for a model\n")
		w.Write("notes.md", "First `values.py:120`.\n\nSecond ../outside.txt:1\n")
		w.Write("../bin/nano", `echo "$@" > ../asked`)
		w.env = []string{"EDITOR=sh ../bin/nano"}

		app := w.open(size.width, size.height, "show", "notes.md")
		app.see("First", "v open file")
		app.press("v")
		app.see("src/values.py:120", "→ 120  value_120", "value_118")
		app.framed()
		app.press("j", "V")
		w.eventually("the editor was run", func() bool {
			asked, _ := os.ReadFile(filepath.Join(w.Dir, "../asked")) // it may not be there yet
			return strings.HasPrefix(string(asked), "+121 /") && strings.HasSuffix(string(asked), "/src/values.py\n")
		})
		app.received(ansi.SetModeAltScreenSaveCursor, 2)
		app.press(esc)
		app.see("▌First")
		app.press("j", "v")
		app.see("../outside.txt is outside", "opened")
	})
}

func TestAFindingIsBesideItsPassageAndAnEditorMayReturnAtOnce(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"EDITOR=true"}
	escalation := w.until(w.start(), "check-escalation")
	approval := w.answer(escalation, "proceed")
	pin := approval.Gate.Views[0].Pins[0]

	w.Must(approval.Gate.Place(&gates.Comment{View: "design", Quote: pin.Text, Text: "We can live with that."}))

	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	app.press(tab)
	app.see("Press 1 to 8", "Confidence: medium", "same model family")
	app.press(tab, "f")
	app.see("▲ "+pin.Label, "f next")
	app.framed()

	app.press("c", ctrlO)
	app.see("Your editor returned at once")
	kept, err := filepath.Glob(filepath.Join(w.Home, "gatehouse-*.md"))
	w.Must(err)
	w.Equal(len(kept), 1)
	w.Must(os.WriteFile(kept[0], []byte("Saved later\n"), 0o600))
	app.see("Saved later")
}

func TestEscGoesBackWithTheTicksKept(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(3, 1)
	w.answer(w.gateOnly(), "review")
	app := w.open(80, 24, "resume")
	app.see("1 [ ] A1", "esc back")
	app.press("1", "3", enter)
	app.see("Keep this assumption? · 1 of 2", "esc back")
	app.press(esc)
	app.see("1 [x] A1", "2 [ ] A2", "3 [x] A3")
	app.press(esc)
	app.see("Are these assumptions right?")
}
