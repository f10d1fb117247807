package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/internal/testkit"
)

// atEachSize runs a story on a tiny, a usual and a large screen.
func atEachSize(t *testing.T, story func(w *world, width, height int)) {
	for _, size := range [][2]int{{40, 12}, {80, 24}, {200, 50}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) { story(newWorld(t), size[0], size[1]) })
	}
}

// framed waits until every row of every box ends at the screen's edge, which it would not
// if any row had overflowed.
func (t *terminal) framed() {
	t.Helper()
	t.eventually("the boxes were whole", func() bool {
		rows, boxed := strings.Split(t.text(), "\n"), 0
		for _, row := range rows {
			if row = strings.TrimRight(row, " \r"); strings.IndexAny(row, "│┃╭┏╰┗") == 0 {
				if boxed++; ansi.StringWidth(row) != t.screen.Width() || strings.LastIndexAny(row, "│┃╮┓╯┛") != len(row)-3 {
					return false
				}
			}
		}
		return boxed >= t.screen.Height()-3
	})
}

func (w *world) saved(words string) {
	w.Helper()
	w.eventually("the text was saved", func() bool {
		files, _ := filepath.Glob(filepath.Join(w.Dir, ".gatehouse/sessions/*/unsent-*"))
		for _, file := range files {
			if text, _ := os.ReadFile(file); strings.Contains(string(text), words) {
				return true
			}
		}
		return false
	})
}

func TestCommentsQuestionsChangesAndRewind(t *testing.T) {
	atEachSize(t, func(w *world, width, height int) {
		w.Model.Swaps("^design/2/elaborate$", "Every event is stored", "Each 日本語 event is stored")
		gate := w.until(w.start(), "design-approval").Gate.ID
		app := w.open(width, height, "resume")
		app.see("Every event is stored", "tab answer")
		app.press("c", "太い 🚀 too vague", enter)
		app.see("you: 太い 🚀 too vague")
		app.framed()
		app.press("a", "Why so?", enter)
		app.see("you asked: Why so?")
		w.eventually("the reply was kept", func() bool { return strings.Contains(w.journal(), `"type":"aside"`) })
		w.Contains(w.Model.Prompt("^aside/"), "Why so?", "Every event is stored")
		app.press("/", "[Coverage]x", esc, "l", "c", "half a comm")
		w.saved("half a comm")
		w.Must(app.cmd.Process.Kill())
		app.exit()
		w.Equal(w.run("resume").Gate.ID, gate)

		app = w.open(width, height, "resume")
		app.see("Comment on this passage", "half a comm")
		app.resize(width+7, height+3)
		app.framed()
		app.press("ent", enter, "2")
		app.see("(2 comments)")
		app.press(enter, " ", enter)
		app.see("[Design]", "Each 日本語 event", "tab answer")
		w.Contains(w.Model.Prompt("design/2/candidate/c1"), "On “Every event is stored", "too vague", "On “R1 · covered", "half a comment")
		app.press("l")
		app.see("[Changes]")
		app.press("/", "{+Each", enter)
		app.see("[-Every-]", "{+Each 日本語+}")
		app.press("/", "too vague", enter)
		app.see("you said: 太い 🚀 too vague")
		app.framed()

		spent := w.log(w.session()).Usage.Calls
		app.press(esc, "R")
		app.see("Go back to which gate?", "Request")
		app.press("1", enter)
		app.see("too vague", "tab answer")
		w.Lacks(w.Read(designFile), "日本語")
		w.Equal(w.log(w.session()).Usage.Calls, spent)
		app.press("1", enter)
		app.see("[Slices]")
		app.press("q")
		w.Equal(app.exit(), 3)
		o := w.finish(w.run("resume"))
		w.Contains(w.Read(designFile), "#### Comments", "too vague", "half a comment", "Design approved by", "via app")
		w.Contains(w.run("show", o.Session).stdout, "(set aside) Request changes", "Why so?")
	})
}

func TestSixtySlicesAreTracedAndGraphed(t *testing.T) {
	atEachSize(t, func(w *world, width, height int) {
		var all, ids []string
		for n := 1; n <= 60; n++ {
			id, kind, after := fmt.Sprintf("S%d", n), "implementation", fmt.Sprintf(`"S%d"`, n/2)
			if n == 60 {
				id, kind, after = "S-final", "implementation_verification", strings.Join(ids, ",")
			}
			ids = append(ids, `"`+id+`"`)
			all = append(all, fmt.Sprintf(`{"id":%q,"name":"切片 🚀 %d","description":"%s end%d","type":%q,"cohesion_rationale":"c","single_reason_for_change":"r","slicing_idea_applied":"partial_step",`+
				`"agent_choice":"routine","agent_justification":"","context_fit_assessment":"f","depends_on":[%s],"delivers":["R%d"],"write_targets":["f%d.py"]}`,
				id, n, strings.Repeat("長い説明 ", 40), n, kind, strings.TrimPrefix(after, `"S0"`), n%15+1, max(n, 3)))
		}
		w.Model.Says("/consolidate$", `{"disagreements":[],"slices":[`+strings.Join(all, ",")+`],"assumptions":[]}`)
		w.until(w.start(), "slice-approval")
		app := w.open(width, height, "resume")
		app.see("row 1 of 60", "tab answer")
		app.press("G", "k")
		app.see("S59 · row 59 of 60")
		app.framed()
		app.press("t")
		app.see("[Trace]", "S59 · row")
		app.press("t")
		app.see("R15 · row 15")
		app.press("t")
		app.see("Leads to", "S14 切片")
		app.press(esc, "\x7f", "\x7f")
		app.see("[Slices]", "row 59 of 60")
		app.press("l")
		app.see("60 in 7 waves", "S2 and S3 write f3.py")
		app.resize(width+9, height)
		app.press("o", "G", enter)
		app.see("Wave 7", "S-final 切片")
		app.framed()
	})
}

func TestShowReachesEveryWordOfAnyFile(t *testing.T) {
	atEachSize(t, func(w *world, width, height int) {
		text := ""
		for n := range 2000 {
			text += fmt.Sprintf("## 見出し %d 🚀\n\n%s last%d\n\n", n, strings.Repeat("日本語の長い文", 12), n)
		}
		w.Write("notes.md", text)
		app := w.open(width, height, "show", "notes.md")
		app.see("見出し 0", "last0")
		app.framed()
		app.press("G")
		app.see("last1999")
		app.resize(width+11, height+1)
		app.press("/", "LAST77", enter, "n")
		app.see("last770", "2 of 11")
		app.press("y", "o", "k", enter)
		app.see("見出し 769")
		w.Contains(app.output(), "\x1b]52;c;")
		app.press("g")
		app.see("見出し 0 ", "last0")
		app.press(strings.Repeat("\x1b[<65;5;5M", 3))
		w.eventually("the wheel scrolled", func() bool { return !strings.Contains(app.text(), "見出し 0 ") })
		app.framed()
		app.press("?")
		app.see("Keys for reading")
		app.press("q")
		w.Equal(app.exit(), 0)
		w.Equal(w.run("show", "notes.md").stdout, text)
	})
}

func TestTheEditorOpensAndTheBellRingsAfterAWait(t *testing.T) {
	w := newWorld(t)
	w.Write("../editor.sh", `echo ", from $GATEHOUSE_SESSION" >> "$1"`)
	w.env = []string{"EDITOR=sh ../editor.sh"}
	release := make(chan struct{})
	w.Model.On("design/2/candidate/c1$", func(c *testkit.Call) { c.Await(release) })
	w.until(w.start(), "design-approval")
	app := w.open(100, 30, "resume")
	app.gate("Approve this design?")
	app.press("2", enter, "Typed", "\x0f")
	app.see("Typed, from " + w.session())
	w.Lacks(app.output(), "\a\x1b]9;")
	app.press(".", enter)
	app.see("tokens · 3s")
	close(release)
	app.gate("round 2")
	w.Contains(app.output(), "\a\x1b]9;")
}

func TestHeadlessCommentsAndRewind(t *testing.T) {
	w := newWorld(t)
	original := w.Files()
	first := w.start()
	o := w.until(first, "design-approval")
	w.Write("../bad.json", `[{"view": "design", "quote": "words that are not there", "text": "x"}]`)
	w.ended(w.answer(o, "approve", "--comments", "../bad.json"), 2, "waiting", "invalid_answer")
	w.Write("../good.json", `[{"view": "design", "quote": "every event is **stored**", "text": "Good enough."}]`)
	o = w.finish(w.answer(o, "approve", "--comments", "../good.json"))
	w.Contains(w.Read(designFile), "Good enough.")
	w.Contains(o.Summary, "Good enough.")

	w.ended(w.run("rewind", o.Session), 2, "done", "gate_ambiguous")
	w.Edit(thoughtFile, "# Idea\n", "# Idea\n\nA later note of mine.\n")
	back := w.run("rewind", o.Session, "--gate", first.Gate.ID)
	w.at(back, "check-escalation")
	original[thoughtFile] = strings.Replace(original[thoughtFile], "# Idea\n", "# Idea\n\nA later note of mine.\n", 1)
	w.Equal([]any{w.Files(), back.Usage, back.Gate.ID != first.Gate.ID}, []any{original, o.Usage, true})
	w.ended(w.answer(first, "proceed"), 2, "waiting", "stale_answer")

	w.finish(back)
	w.Edit(designFile, "#### Change Log", "#### Change Log of mine")
	w.Edit(designFile, "#### Audit Trail", "#### My Trail")
	w.Contains(w.run("rewind", o.Session, "--gate", back.Gate.ID).Message, designFile+" was left as it is")
	w.Contains(w.Read(designFile), "My Trail")
}

func TestThePlainPrompterAsksEveryKindOfGate(t *testing.T) {
	w := newWorld(t)
	w.writeStage1(2, 8)
	plain := func(input string, args ...string) outcome {
		cmd := w.program("gatehouse", append(args, "--plain")...)
		cmd.Stdin = strings.NewReader(input)
		return w.finished(cmd)
	}
	o := plain("\n9\nv 2\nc\nusual way 2\nAre we sure?\n.\nreview\n2\n2\nHalf a\n", "detail", "--stage1", stage1File, "--gate-only")
	w.Equal(o.exit, 3)
	w.Contains(o.stdout, "give a number from 1 to 2", "View: Research", "Keep this assumption?")
	w.Lacks(o.stdout, "\x1b")
	w.Equal(plain("other\nthought\n.\n1 3\n1", "resume").exit, 3) // a last line that was never entered
	w.Equal(plain("r\n1\nnone\n", "resume").exit, 0)
	w.Contains(w.Read(decisionsFile), `"user_override": "Half a\nthought"`, "Are we sure?", `"via": "headless"`)
	w.Equal(strings.Count(w.answers().said(), "(triage)"), 8)
}

func TestADumbTerminalGetsLinesAndDropsWhatWasTypedAhead(t *testing.T) {
	w := newWorld(t)
	w.env = []string{"TERM=dumb"}
	release := make(chan struct{})
	w.Model.On("/coverage/check/2/", func(c *testkit.Call) { c.Await(release) })
	app := w.open(80, 24, w.solutionArgs()...)
	app.see("Stage: Coverage")
	app.press("2\n2\n")
	w.eventually("it was echoed", func() bool { return strings.Count(app.output(), "2\r\n") >= 2 })
	close(release)
	app.see("Your choice>")
	w.Lacks(w.journal(), `"type":"answer"`)
	app.press("1\n")
	app.see("Approve this design?", "Your choice>")
	app.press("\x04")
	w.Equal(app.exit(), 3)
	w.Contains(w.journal(), `"via":"plain"`)
	w.Lacks(app.output(), "\x1b")
	var shown struct{ Views []struct{ ID string } }
	w.Must(json.Unmarshal([]byte(w.run("show", w.session(), "--json").stdout), &shown))
	w.Equal(shown.Views[1].ID, "design")
}
