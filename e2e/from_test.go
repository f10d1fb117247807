package e2e

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"gatehouse/internal/testkit"
)

const importTitle = "Design from these requirements?"

func newSpecWorld(t *testing.T) *world {
	w := newWorld(t)
	w.Write("spec.md", testkit.Spec)
	return w
}

// piped runs `cat spec.md | gatehouse solution --from -`, and whatever the shell is to do after that.
func (w *world) piped(rest string) *exec.Cmd {
	script := `cat spec.md | "$0" "$@" ` + rest
	return w.program("sh", append([]string{"-c", script, programPath("gatehouse")}, w.with("solution", "--from", "-", "--rigor", "minimal")...)...)
}

func TestAPipedDocumentOpensTheAppAndOneAnswerStartsTheDesign(t *testing.T) {
	w := newSpecWorld(t)
	app := w.attach(80, 24, w.piped(""))
	app.gate(importTitle)
	app.see("Carried over: 6 of 10 passages", "Left out: 4, 1 flagged", "Guessed: 1", "Support must rebuild", "Guiding Policy: Scripted guess")
	w.speaksPlainly("the import", app.text())
	app.press("\t", "1", "\r")
	app.gate("Before drafting: 1 question")
	app.press("q")
	app.exit()
	w.Contains(w.Read(testkit.SpecThought), "come from standard input", "[FR-001]")

	// The document is in the journal, so nothing has to be piped again.
	w.ended(w.finish(w.begin("resume", w.session())), 0, "done", "")
	w.Equal(w.run("check", "Thoughts/retry-webhooks_DESIGN.md").exit, 0)
	w.Equal(w.Read("spec.md"), testkit.Spec)
}

func TestAPipedDocumentIsAskedAboutInLinesWithPlain(t *testing.T) {
	w := newSpecWorld(t)
	app := w.attach(100, 50, w.piped("--plain"))
	app.see("Only write the thought file")
	app.press("write-only\r")
	w.Equal(app.exit(), 0)
	w.Contains(w.Read(testkit.SpecThought), "[FR-001]")
}

func TestTheCommandAfterWriteOnlyReachesTheFileInAWorkTree(t *testing.T) {
	const file = ".gatehouse/worktrees/retry-webhooks/" + testkit.SpecThought
	inGit := func(t *testing.T) *world {
		w := newSpecWorld(t)
		w.Git("init")
		w.Git("add", ".")
		w.Git("commit", "-m", "Start")
		return w
	}
	t.Run("headless", func(t *testing.T) {
		w := inGit(t)
		o := w.answer(w.begin("solution", "--from", "spec.md", "--worktree"), "write-only")
		w.Contains(o.Message, "`gatehouse solution "+file+"`")
		w.at(w.begin("solution", file), "assumptions")
	})
	t.Run("at a terminal", func(t *testing.T) {
		w := inGit(t)
		app := w.attach(140, 50, w.piped("--plain --worktree"))
		app.see("Only write the thought file")
		app.press("write-only\r")
		app.see("To go on later:", " solution "+file)
	})
}

func TestAPipedDocumentIsHeadlessWithNobodyWatching(t *testing.T) {
	for name, rest := range map[string]string{"with --json": "--json >out", "with both outputs taken": ">out 2>err"} {
		t.Run(name, func(t *testing.T) {
			w := newSpecWorld(t)
			w.Equal(w.attach(80, 24, w.piped(rest)).exit(), 3)
			w.Contains(w.Read("out"), `"import-approval"`)
		})
	}
	t.Run("with no terminal", func(t *testing.T) {
		w := newSpecWorld(t)
		cmd := w.piped("")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		o := w.finished(cmd)
		w.at(o, "import-approval")
		w.speaksPlainly("the import", gateWords(*o.Gate))
	})
}

func TestCtrlCEndsTheWaitForADocumentFromTheKeyboard(t *testing.T) {
	w := newWorld(t)
	app := w.open(80, 24, w.with("solution", "--from", "-")...)
	app.see("End it with ctrl+d")
	app.press("\x03")
	w.Equal(app.exit(), 130)
}

func TestAnEmptyPipeIsRefused(t *testing.T) {
	w := newWorld(t)
	w.ended(w.begin("solution", "--from", "-"), 2, "failed", "bad_input")
	w.ended(w.begin("solution", "--from", "-", "--input", "-"), 2, "failed", "bad_usage")
	w.ended(w.begin("solution", "--from", "nowhere.md"), 2, "failed", "file_not_found")
}

func TestSolutionAndCheckNameTheCommandForADocument(t *testing.T) {
	w := newSpecWorld(t)
	const command = "`gatehouse solution --from spec.md`"
	o := w.begin("solution", "spec.md")
	w.ended(o, 2, "failed", "discovery_section_absent")
	w.Contains(o.Message, command)
	o = w.run("check", "spec.md", "--json")
	w.Equal(o.exit, 2)
	w.Contains(o.stdout, `"discovery_section_absent"`, command)

	// This heading has it taken for a stage1 file.
	w.Write("spec.md", testkit.Spec+"\n## Assumptions\n\n- Shops retry.\n- Clocks agree.\n")
	o = w.run("check", "spec.md")
	w.Equal(o.exit, 2)
	w.Contains(o.stderr, command)
	w.Equal(strings.Count(o.stderr, "\n"), 1)
}

func TestTheAppOffersToDesignFromADocumentAndItsEditIsTaken(t *testing.T) {
	w := newSpecWorld(t)
	app := w.open(120, 36, w.with("solution", "spec.md")...)
	app.gate("spec.md is no thought file")
	app.press("1", "\r")
	app.gate(importTitle)
	app.press("\x1b[C", "\x1b[C", "/", "nothing that works", "\r", "e")
	app.see("Edit this passage")
	app.press(" Add no broker.", "\r", "\t")
	app.see("Accept it with my")
	app.press("3", "\r")
	app.gate("Before drafting")
	w.Contains(w.Read(testkit.SpecThought), "may break. Add no broker.\n")
}

func TestTheStartFormTakesADocument(t *testing.T) {
	w := newSpecWorld(t)
	w.env = append(w.env, "GATEHOUSE_BASE_URL="+w.Model.URL, "GATEHOUSE_MODEL=large")
	cmd := w.program("gatehouse", "new", "--plain")
	cmd.Stdin = strings.NewReader("2\n2\nnowhere.md\nspec.md\n4\nwrite-only\n")
	o := w.finished(cmd)
	w.Contains(o.stdout, "A PRD, an issue or a spec, in a file", "nowhere.md", importTitle)
	w.Contains(w.Read(testkit.SpecThought), "[FR-001]")
}

// importWay has every step of an import on it, and its write.
var importWay = way{
	args:    []string{"solution", "--from", "spec.md"},
	answers: [][]string{{"request-changes", "--text", "Guess less."}, {"carry-flagged"}, {"accept-all"}},
}

func TestPromise2_AnImportIsCutAfterEveryRecordAndResumed(t *testing.T) {
	goOn := func(w *world, o outcome, answers [][]string) {
		for _, answer := range answers {
			o = w.answer(o, answer...)
		}
		w.at(o, "assumptions")
	}
	whole := newSpecWorld(t)
	goOn(whole, whole.begin(importWay.args...), importWay.answers)
	for _, c := range sample(whole.crashes(), 4) {
		t.Run(c.name, func(t *testing.T) {
			w := newSpecWorld(t)
			w.suffer(c, whole.session())
			paid, answered := w.paid()
			goOn(w, w.begin("resume", w.session()), importWay.answers[answered:])
			w.notPaidTwice(paid, 0)
			w.sameFiles(whole)
		})
	}
}
