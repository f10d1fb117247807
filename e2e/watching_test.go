package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
)

// holdsTheFirstDesigner has it read a file in the second round, and then keep everybody waiting.
func (w *world) holdsTheFirstDesigner(release <-chan struct{}) {
	w.Model.On("^design/2/candidate/c1$", func(c *testkit.Call) {
		if strings.HasSuffix(c.Step, "/turn/2") {
			c.Await(release)
			return
		}
		c.Reply = "Let me look.\x1b[2J"
		c.Tools = []llm.ToolCall{{ID: "1", Name: "read", Arguments: `{"path":"README.md","from_line":1,"to_line":5}`}}
	})
}

func TestWatchingLanesAndReadingBackWhileModelsWork(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		w.until(w.start(), "design-approval")
		release := make(chan struct{})
		w.holdsTheFirstDesigner(release)
		app := w.open(size.width, size.height, "resume")
		app.see("Every event is stored", "tab answer")
		app.press("3")
		app.see("› 3 Re-roll")
		app.press(enter)
		app.see("✓ Candidate", "read README.md")

		app.press("j", enter)
		app.see("Let me look.␛[2J", "› read README.md:1-5", "following")
		app.framed()
		app.press("l", "g")
		app.see("description: ", "more lines")
		app.framed()
		app.press("?")
		app.see("Each model at work has a lane")
		app.framed()
		app.press("q")
		app.exit()

		app = w.open(size.width, size.height, "resume")
		app.see("Working")
		app.see("Candidate 1")
		app.press("d")
		app.see("Every event is stored", "esc back")
		app.framed()
		app.press("H")
		app.see("row 3 of 3")
		app.framed()
		close(release)
		app.see("Coverage")
	})
}

func TestAChoiceSaysWhatItCosts(t *testing.T) {
	w := newWorld(t)
	approval := w.until(w.start("--price", "small=1,5", "--price", "large=10,50"), "design-approval")
	w.Contains(approval.stdout, `"estimate"`, `"calls"`, `"tokens"`, `"cost_usd"`, `"seconds"`)
	amend := approval.Gate.Choices[3]
	w.Equal(fmt.Sprint(amend.ID, " ", amend.Estimate.Calls), "amend 2")

	app := w.open(usualSize.width, usualSize.height, "resume")
	app.see("Every event is stored", "tab answer")
	app.press("4")
	app.see(amend.Estimate.String())
	app.framed()
	w.Contains(amend.Estimate.String(), "$0.")
}
