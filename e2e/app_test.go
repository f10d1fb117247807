package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"gatehouse/internal/testkit"
)

func TestLanesShowEachParallelCall(t *testing.T) {
	w := newWorld(t)
	w.detectRaces()
	w.Model.On("/candidate/", (*testkit.Call).Hang)
	app := w.open(80, 24, w.solutionArgs()...)
	app.acceptRecommendations()
	app.see("● Candidates", "Candidate 1: fewest parts", "small", "Candidate 2: failure first", "large", "2 calls at once")
	app.press("q")
	w.Equal(app.exit(), 130)
	w.Contains(app.text(), "gatehouse resume ")
	w.Contains(w.run("list").stdout, "interrupted")
}

func TestAFailureIsAScreenThatOffersARetry(t *testing.T) {
	w := newWorld(t)
	w.detectRaces()
	w.Model.On("/selector", func(c *testkit.Call) { c.Status = http.StatusUnauthorized })
	app := w.open(80, 24, w.solutionArgs()...)
	app.acceptRecommendations()
	app.gate("Try again?")
	app.see("refused the key", "Retry")
	w.Model.Mend()
	app.press("1", enter)
	app.gate(escalationTitle)
	w.Equal(w.Model.Count("/candidate/"), 2)
	app.press("q")
	w.Equal(app.exit(), 3)
}

func TestHalfTypedTextAndALongPasteSurviveKill9(t *testing.T) {
	w := newWorld(t)
	o := w.until(w.start(), "design-approval")
	var pasted strings.Builder
	for i := range 300 {
		fmt.Fprintf(&pasted, "line %d 日本語\n", i)
	}
	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	app.press("2", enter)
	app.paste(pasted.String())
	app.press("quite half a thou")
	app.killOnceSaved("half a thou")
	w.Equal(w.run("resume", "--json").Gate.ID, o.Gate.ID)

	app = w.open(80, 24, "resume")
	app.see("What should change in the design?", "quite half a thou", "enter send")
	app.press("ght", enter)
	app.gate("round 2")
	w.Contains(w.Model.Prompt("design/2/candidate/c1"),
		"line 0 日本語\nline 1 日本語", "line 299 日本語\nquite half a thought")
}

func TestATinyScreenStillReachesEverything(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "slice-approval")
	app := w.open(140, 40, "resume")
	app.gate("Approve these slices?")
	app.resize(40, 12)
	app.see("[Slices]", "row 1 of 6", "tab answer")
	app.press("G")
	app.see("row 6 of 6", "Take a test endpoint down")
	app.press(tab)
	app.see("Approve these slices?", "3 Re-roll the slices")
	app.press("?")
	app.see("The slices set the order")
	app.press("q")
	w.Equal(app.exit(), 3)
}

func TestTheAppDrawsOnTheTerminalWhileStdoutIsPiped(t *testing.T) {
	w := newWorld(t)
	w.until(w.start("--standalone"), assumptionsTitle)
	var stdout bytes.Buffer
	cmd := w.program("gatehouse", "resume")
	cmd.Stdout = &stdout
	app := w.attach(80, 24, cmd)
	app.gate(assumptionsTitle)
	app.press("1", enter)
	w.Equal(app.exit(), 0)
	var printed alternative
	w.Must(json.Unmarshal(stdout.Bytes(), &printed))
	w.Equal(printed.N, 1)
}

func TestThePickerChoosesAmongThoughtFiles(t *testing.T) {
	w := newWorld(t)
	w.Write("Thoughts/another one_THOUGHT.md", w.Read(thoughtFile))
	args := []string{"solution", "--base-url", w.Model.URL, "--model", "any"}
	o := w.run(args...)
	w.ended(o, 2, "failed", "thought_ambiguous")
	w.Contains(o.Message, "another one_THOUGHT.md", thoughtFile)

	app := w.open(80, 24, args...)
	app.gate("Which thought file?")
	app.press(down, enter)
	app.gate(questionsTitle)
	app.see("another one")
}

func TestSIGTERMRestoresTheTerminalAndLeavesTheGateWaiting(t *testing.T) {
	w := newWorld(t)
	o := w.drafted()
	app := w.open(80, 24, "resume")
	app.gate(escalationTitle)
	w.ended(w.run("resume", o.Session), 1, "failed", "session_busy")
	w.ended(w.answer(o, "proceed"), 1, "failed", "session_busy")
	w.Must(app.cmd.Process.Signal(syscall.SIGTERM))
	w.Equal(app.exit(), 130)
	w.Equal(app.screen.IsAltScreen(), false)
	w.Equal(w.run("resume").Gate.ID, o.Gate.ID)
}

func TestAnEditWhileTheAppWaitsStopsTheApproval(t *testing.T) {
	w := newWorld(t)
	w.until(w.start(), "design-approval")
	app := w.open(80, 24, "resume")
	app.gate("Approve this design?")
	w.Edit(thoughtFile, "Thirty days", "Seven days")
	app.press("1", enter)
	app.gate("The requirements have changed")
	app.see("Your last answer was not taken", "Thirty days", "Seven days")
	app.press(ctrlC)
	w.Equal(app.exit(), 3)
	w.Lacks(w.journal(), `"choices":["approve"]`)
}
