package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// fitsEverySize ends at 80x24.
func (t *terminal) fitsEverySize(words ...string) {
	t.Helper()
	for _, size := range []struct{ width, height int }{{40, 12}, {200, 50}, {80, 24}} {
		t.resize(size.width, size.height)
		t.see(words...)
	}
}

// keptTheScreen fails if the shell showed between two of the app's screens.
func (t *terminal) keptTheScreen() {
	t.Helper()
	t.Equal(strings.Count(t.output(), ansi.SetModeAltScreenSaveCursor), 1)
}

func (w *world) configureModel() {
	w.Write(configFile, "base_url = '"+w.Model.URL+"'\nmodel = 'any'\n[prices.any]\ninput = 3.0\noutput = 15.0\n")
}

func TestAnIdeaOfSeveralLinesOutlivesEscAndAKill(t *testing.T) {
	w := newWorld(t)
	w.configureModel()
	w.env = []string{`EDITOR=printf '\nFrom the editor.' >>`}
	app := w.open(80, 24)
	app.gate("Nothing waits for you")
	app.press("?")
	app.see("start a new workflow")
	app.press(esc)
	app.clickOn("Start a workflow", 1)
	app.see("Clarify an idea")
	app.press(enter)
	app.gate("Which workflow?")
	app.press(enter)
	app.gate("What is the idea?")
	app.paste("Pause webhooks.\rKeep the events.")
	app.fitsEverySize("Pause webhooks.", "Keep the events.")
	app.press(esc)
	app.gate("Which workflow?")
	app.press(esc)
	app.gate("Nothing waits for you")
	app.keptTheScreen()
	w.Must(app.cmd.Process.Kill())
	app.exit()

	app = w.open(80, 24, "new")
	app.gate("Which workflow?")
	app.press(enter)
	app.see("What is the idea?", "Keep the events.")
	app.press(ctrlO)
	app.see("From the editor.")
	app.press("!", enter)
	app.see("Start it?", " calls · ", " tokens · $", " minute")
	w.Equal(w.Model.Count(""), 0)
	app.press("1", enter)
	app.gate("Question 1 of 2")
	w.Contains(w.Model.Prompt(""), "Pause webhooks.\nKeep the events.\nFrom the editor.!")
	left, _ := filepath.Glob(filepath.Join(w.Home, ".local/state/gatehouse/projects/*"))
	kept, err := os.ReadFile(left[0])
	w.Must(err)
	w.Lacks(string(kept), "Pause")
}

func TestEachRigorShowsItsCostBeforeASolutionStarts(t *testing.T) {
	w := newWorld(t)
	w.configureModel()
	app := w.open(80, 24, "new")
	app.clickOn("I have a thought file", 1)
	app.see("› 2 solution")
	app.press(enter)
	app.see("Which thought file or document?", thoughtFile)
	app.press(enter)
	app.gate("Start it with which rigor?")
	w.Equal(strings.Count(app.text(), " tokens · $"), 4)
	app.fitsEverySize("thorough", " calls")
	app.press(enter)
	app.see("Nothing is selected yet")
	app.press("3", enter)
	app.gate(questionsTitle)
	w.Contains(w.journal(), `"light"`, "chosen in the app")
	app.keptTheScreen()
}

func TestPlainSetsUpAndStartsAWorkflow(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"GATEHOUSE_PROBE=llamacpp=" + w.Model.URL}
	app := w.open(200, 200, "new", "--plain")
	app.press("1\r", "Pause webhooks.\r.back\r", "\r", "Keep the events.\r.\r")
	app.press("\r", "\r", "large\r", "3, 15\r", "\r", "\r") // set-up
	app.see("Start it?", " tokens · $", "Config: saved in")
	app.received("q to quit> ", 7)
	app.press("1\r")
	app.see("Question 1 of 2")
	w.Contains(w.Model.Prompt(""), "Pause webhooks.\nKeep the events.")
	w.Lacks(app.output(), ansi.SetModeAltScreenSaveCursor)
}

func TestAResultStaysOnScreenUnlessNobodyIsThere(t *testing.T) {
	w := newWorld(t)
	answer := func() *terminal {
		o := w.begin("design", "Rotate secrets")
		o = w.answer(o, ways["design"].answers[0]...)
		app := w.open(80, 24, "resume")
		app.gate(o.Gate.Title)
		app.press("2", enter)
		return app
	}
	app := answer()
	app.see("What next?", "[Document]", "1 Done", "q leave")
	app.fitsEverySize("[Document]")
	app.clickOn("Summary", 1)
	app.press("G")
	app.see("Files written", "docs/design/rotate-secrets.md", " calls · ")
	app.press(esc)
	w.Equal(app.exit(), 0)
	app.see("Files written:", "docs/design/rotate-secrets.md")
	app.keptTheScreen()

	w.env = []string{"CI=true"}
	w.Equal(answer().exit(), 0)
}

func TestAnOfferStartsInTheSameWindow(t *testing.T) {
	w := newWorld(t)
	w.until(w.start("--price", "small=1,2", "--price", "large=3,15"), assumptionsTitle)
	app := w.open(80, 24, "resume")
	app.gate(assumptionsTitle)
	app.press("1", enter)
	app.see("What next?", "2 Work out S1 in detail")
	app.press("2")
	app.see("Takes about ", " tokens · $") // at the session's prices, which no config has
	app.press(enter)
	app.gate("gatehouse  detail")
	app.press("q")
	app.exit()
	app.keptTheScreen()
	w.Contains(app.output(), "Alternative 1 is approved", "To go on:")
}

func TestLogPagesOnlyWhatWouldScrollPast(t *testing.T) {
	w := newWorld(t)
	o := w.drafted()
	app := w.open(80, 24, "log", o.Session)
	app.gate("[Log]")
	app.fitsEverySize("[Log]")
	app.press("/", "Your role: designer", enter)
	app.see("│ # Your role: designer", "1 of ")
	app.clickOn("Steps", 1)
	app.clickOn("survey", 1)
	app.see("enter go there")
	app.press(enter)
	app.see("[Log]", "backspace goes back", " survey")
	app.press("q")
	w.Equal(app.exit(), 0)

	app = w.open(120, 40, "log", o.Session, "--brief", "--step", "survey")
	w.Equal(app.exit(), 0)
	app.see("PURPOSE")
}

func TestLogWithNoIDTakesTheLatestSession(t *testing.T) {
	w := newWorld(t)
	w.Contains(w.run("log").stderr, "has no session yet")
	first := w.start()
	w.Equal(w.run("log").stdout, w.run("log", first.Session).stdout)

	w.Write("Thoughts/other.md", w.Read(thoughtFile))
	second := w.run(w.with("solution", "Thoughts/other.md")...)
	latest := w.run("log")
	w.Equal(latest.stdout, w.run("log", second.Session).stdout)
	w.Contains(latest.stderr, second.Session, "the latest of 2 sessions")
}

func TestADemoThatWasKilledIsOfferedAgain(t *testing.T) {
	w := newWorld(t)
	app := w.open(80, 24)
	app.see("Try the demo")
	app.press(enter)
	app.gate(questionsTitle)
	w.Must(app.cmd.Process.Kill())
	app.exit()

	app = w.open(80, 24)
	app.see("1 gate waiting for you", "Demo: webhook", "The demo project is in")
	app.press(enter)
	app.gate(questionsTitle)
	app.see("scripted")
}
