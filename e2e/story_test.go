package e2e

import (
	"bufio"
	"strings"
	"testing"
)

func (w *world) startExampleServer() (baseURL string) {
	server := w.program("server", "--addr", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	w.Must(err)
	w.Must(server.Start())
	w.Cleanup(func() { _ = server.Wait() }) // the test's context kills it
	line, err := bufio.NewReader(out).ReadString('\n')
	w.Must(err)
	return strings.TrimSpace(line)
}

// An operator steers a design and its slices in the app, and comes back for a second run.
func TestAnOperatorApprovesADesignTwice(t *testing.T) {
	w := newWorld(t)
	w.detectRaces()
	args := []string{"solution", thoughtFile, "--base-url", w.startExampleServer(), "--model", "any"}

	app := w.open(80, 24, args...)
	steerTheDesign(app)
	steerTheSlices(app)
	reviewAnAssumption(app)
	app.see("What next?", "Work out S1 in detail")
	app.press(enter)
	w.Equal(app.exit(), 0)
	w.Contains(app.output(), "Alternative 1 is approved", designFile)
	checkTheFirstRecord(w)

	app = w.open(140, 40, args...)
	approveAsItStands(app)
	app.see("What next?")
	app.press("q")
	w.Equal(app.exit(), 0)
	first, second, _ := strings.Cut(w.Read(designFile), "### Solution Alternative 2\n")
	w.Contains(first, "**Status:** superseded by Alternative 2\n", "\n> | ID | Name |")
	w.Lacks(first, "\n| ID |", "**Status:** chosen")
	w.Contains(second, "**Status:** chosen\n", "\n| ID | Name |", "Compared with Alternative 1:")
}

func steerTheDesign(app *terminal) {
	app.acceptRecommendations()
	app.gate(escalationTitle)
	app.see("410 by mistake", "scripted")
	app.press("1", enter)

	app.gate("Approve this design?")
	app.see("Every event is stored", "16 of 16")
	app.Contains(app.Read(designFile), "**Status:** pending-approval")
	app.press(right)
	app.see("[Coverage]", "Prefer a duplicate to a loss.")
	app.press("2", enter, "Say what happens when the table grows")
	app.see("What should change in the design?", "when the table grows")
	app.press(enter)

	app.gate("Approve this design? · round 2")
	app.press(tab, down, enter)
}

func steerTheSlices(app *terminal) {
	app.gate("Approve these slices?")
	app.press(down)
	app.see("S2 · row 2 of 6", "A failed event is tried again")
	app.press("3", enter)
	app.gate("Approve these slices? · round 2")
	app.see("Retries, in fair turns")
	app.press("1", enter)

	app.gate("contradicts your Guiding Policy")
	app.press("2", enter)
}

func reviewAnAssumption(app *terminal) {
	app.gate(assumptionsTitle)
	app.press("2", enter)
	app.gate("Which do you want to review?")
	app.press(" ", enter)
	app.gate("Keep this assumption? · 1 of 1")
	app.press("2", enter, "About 200 a second.", enter)
	app.gate("Does the design need to change?")
	app.press("1", enter)
}

func checkTheFirstRecord(w *world) {
	record := w.Read(designFile)
	w.Contains(record,
		"Parent: [[webhook-retries_THOUGHT]]\n", "### Solution Alternative 1\n", "**Status:** chosen\n", "scripted replies",
		"\n| ID | Name | Type | Slicing idea | Model | Depends on | Write targets |\n",
		"\n| S2 | Retries, in fair turns | implementation | sentence_extension | more_capable | S1 | parcelpost/worker.py, tests/test_worker.py |\n",
		`round 1 → request-changes, with feedback "Say what happens when the table grows"`,
		"round 1 → re-roll", "round 2 → approve\n")
	w.Lacks(record, "pending-approval", "headless")
	w.Contains(w.Read(thoughtFile), "About 200 a second.", "- [[webhook-retries_DESIGN]]")
}

func approveAsItStands(app *terminal) {
	app.gate(escalationTitle)
	app.press("1", enter)
	app.gate("Approve this design?")
	app.press("1", enter)
	app.gate("Approve these slices?")
	app.press("1", enter)
	app.gate("contradicts your Guiding Policy")
	app.press("2", enter)
}

// An operator takes the ways that set off no contest, and says each thing once.
func TestAnOperatorAnswersDismissesAndAmends(t *testing.T) {
	const (
		option       = "Yes, once, when the endpoint is disabled."
		reason       = "A shop that answers 410 has left."
		designChange = "Lease for 90 seconds."
		slicesChange = "Verify on staging."
	)
	w := newWorld(t)
	app := w.open(80, 24, w.solutionArgs()...)
	app.gate(questionsTitle)
	app.see("Should we email a customer", "Recommended: No.", "Or: "+option)
	app.press("2", enter)
	app.gate("Which do you want to review?")
	app.press(" ", enter)
	app.gate("Your answer · 1 of 1")
	app.see("3 Or: " + option)
	app.press("3", enter)

	app.gate(escalationTitle)
	w.Contains(w.Model.Prompt("/candidate/c1"), option)
	app.see("3 Dismiss F2")
	w.Equal(app.callsFor("3", "Why does it not matter?", reason, "Approve this design?"), 0)
	w.Lacks(w.Read(thoughtFile), option)

	app.see("4 Amend a detail")
	w.Equal(app.callsFor("4", "What should change in the design?", designChange, "Approve this design? · round 2"), 2)
	w.Contains(w.Model.Prompt("^design/2/amend"), designChange, reason)
	w.Contains(w.Model.Prompt("^design/2/coverage/check/"), designChange, reason)
	app.press(right)
	app.see("[Changes]", "90 seconds")
	app.press("1", enter)

	app.gate("Approve these slices?")
	w.Contains(w.Read(thoughtFile), "when their endpoint is disabled?\nA (origin: ", option)
	w.Equal(app.callsFor("4", "What should change in the slices?", slicesChange, "Approve these slices? · round 2"), 2)
	w.Contains(w.Model.Prompt("/slices/2/amend"), slicesChange, designChange, reason)
	app.press("1", enter)

	app.gate("contradicts your Guiding Policy")
	app.press("2", enter)
	app.gate(assumptionsTitle)
	app.press("1", enter)
	app.see("What next?")
	app.press("q")
	w.Equal(app.exit(), 0)
	w.Contains(w.Read(designFile), "**Status:** chosen\n", option+" (the operator's choice)", "The operator dismissed it: "+reason,
		`round 1 → amend, with feedback "`+designChange, `round 1 → amend, with feedback "`+slicesChange)
	audit := w.run("check", designFile)
	w.Equal(audit.exit, 0)
	w.Lacks(audit.stdout, "did not pass")
}

// callsFor takes a choice that asks for text, and counts the model calls up to the next gate.
func (t *terminal) callsFor(choice, question, text, next string) int {
	t.Helper()
	before := t.Model.Count("")
	t.press(choice, enter, text)
	t.see(question, text)
	t.press(enter)
	t.gate(next)
	return t.Model.Count("") - before
}
