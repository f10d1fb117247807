package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"gatehouse/internal/testkit"
)

// A screenSize is a terminal's columns and lines.
type screenSize struct{ width, height int }

var usualSize = screenSize{width: 80, height: 24}

// atEachSize runs a story on a tiny, a usual and a large screen.
func atEachSize(t *testing.T, story func(w *world, size screenSize)) {
	t.Parallel()
	sizes := []screenSize{{width: 40, height: 12}, usualSize, {width: 200, height: 50}}
	for _, size := range sizes {
		t.Run(fmt.Sprintf("%dx%d", size.width, size.height), func(t *testing.T) { story(newWorld(t), size) })
	}
}

func TestCommentsQuestionsChangesAndRewind(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		if size == usualSize {
			w.detectRaces()
		}
		approval := w.until(w.start(), "design-approval")
		opening := regexp.MustCompile(`Every( event is stored.*)`).FindStringSubmatch(approval.shown())
		w.rewords("^design/2/candidate/", "Each 日本語"+opening[1])

		app := w.open(size.width, size.height, "resume")
		app.commentAndAsk()
		app.press("/", "[Coverage]x", esc, "l", "c", "half a comm")
		app.killOnceSaved("half a comm")
		w.Equal(w.run("resume").Gate.ID, approval.Gate.ID)

		app = w.open(size.width, size.height, "resume")
		app.see("Comment on this passage", "half a comm", "enter or esc keep")
		app.resize(size.width+7, size.height+3)
		app.press("ent", enter)
		app.sendCommentsAndReadChanges()
		app.rewindAndApprove()
		app.press("q")
		w.Equal(app.exit(), 3)

		o := w.finish(w.run("resume"))
		w.Contains(w.Read(designFile), "#### Comments", "too vague", "half a comment", "Design approved by", "via app")
		w.Contains(w.run("show", o.Session).stdout, "(set aside) Request changes", "Why so?")
	})
}

// rewords has those who change a design also replace its first paragraph.
func (w *world) rewords(step, opening string) {
	w.Model.Swaps(step, `"entries":\[`, fmt.Sprintf(`"entries":[{"entry":"description.1","text":%q},`, opening))
}

func (t *terminal) commentAndAsk() {
	t.see("Every event is stored", "tab answer")
	t.press("c", "太い 🚀 too vague", enter)
	t.see("you: 太い 🚀 too vague")
	t.framed()

	// On a tiny screen, the reply may push the question out of sight.
	release := make(chan struct{})
	t.Model.On("^aside/", func(c *testkit.Call) { c.Await(release) })
	t.press("a", "Why so?", enter)
	t.see("you asked: Why so?")
	close(release)
	t.eventually("the reply was kept", func() bool { return strings.Contains(t.journal(), `"type":"aside"`) })
	t.Contains(t.Model.Prompt("^aside/"), "Why so?", "Every event is stored")
}

func (t *terminal) sendCommentsAndReadChanges() {
	t.press("2")
	t.see("(2 comments)")
	t.press(enter, " ", enter) // the space shows that Enter is not held down
	t.see("[Changes]", "tab answer")
	t.Contains(t.Model.Prompt("design/2/candidate/c1"),
		"On “Every event is stored", "too vague", "On “R1 · covered", "half a comment")

	t.press("h")
	t.see("[Design]", "Each 日本語 event")
	t.press("/", "+ Each", enter)
	t.see("+ Each 日本語 event")
	t.press("/", "too vague", enter)
	t.see("you said: 太い 🚀 too vague")
	t.framed()
	t.press(esc)
}

func (t *terminal) rewindAndApprove() {
	spent := t.log(t.session()).Usage.Calls
	t.press("R")
	t.see("Go back to which gate?", "Request")
	t.press("1", enter)
	t.see("too vague", "tab answer")
	t.Lacks(t.Read(designFile), "日本語")
	t.Equal(t.log(t.session()).Usage.Calls, spent)
	t.press("1", enter)
	t.see("[Slices]")
}

// sixtySlices is a scripted reply. Slice n follows slice n/2, the last follows all the others,
// and the first three write the same file.
func (w *world) sixtySlices() string {
	const last = 60
	var all []map[string]any
	var ids []string
	for n := 1; n <= last; n++ {
		id := fmt.Sprint("S", n)
		slice := map[string]any{
			"id":                       id,
			"name":                     fmt.Sprint("切片 🚀 ", n),
			"description":              fmt.Sprint(strings.Repeat("長い説明 ", 40), " end", n),
			"acceptance":               "a",
			"type":                     "implementation",
			"cohesion_rationale":       "c",
			"single_reason_for_change": "r",
			"slicing_idea_applied":     "partial_step",
			"agent_choice":             "routine",
			"agent_justification":      "",
			"context_fit_assessment":   "f",
			"depends_on":               []string{fmt.Sprint("S", n/2)},
			"delivers":                 []string{fmt.Sprint("R", n%15+1)},
			"write_targets":            []string{fmt.Sprintf("f%d.py", max(n, 3))},
		}
		switch n {
		case 1:
			slice["depends_on"] = []string{}
		case last:
			slice["id"] = "S-final"
			slice["type"] = "implementation_verification"
			slice["depends_on"] = ids
		}
		all = append(all, slice)
		ids = append(ids, id)
	}
	reply, err := json.Marshal(map[string]any{"slices": all, "dropped": []string{}, "notes": "n", "assumptions": []string{}})
	w.Must(err)
	return string(reply)
}

// soundVote is a checker's reply that finds nothing.
const soundVote = `{"examined":"Scripted: nothing.","rulings":[],"findings":[],"verdict":"sound"}`

func TestSixtySlicesAreTracedAndGraphed(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		w.Model.Says("/assessor/", w.sixtySlices())
		w.Model.Says("/slices/.*/checker/", soundVote)
		w.until(w.start(), "slice-approval")
		app := w.open(size.width, size.height, "resume")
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
		app.press(esc, backspace, backspace)
		app.see("[Slices]", "row 59 of 60")

		app.press("l")
		app.see("60 in 7 waves", "S2 and S3 write f3.py")
		app.resize(size.width+9, size.height)
		app.press("o", "G", enter)
		app.see("Wave 7", "S-final 切片")
		app.framed()
	})
}

func TestShowReachesEveryWordOfAnyFile(t *testing.T) {
	const setClipboard = "\x1b]52;c;"
	var notes strings.Builder
	for n := range 2000 {
		fmt.Fprintf(&notes, "## 見出し %d 🚀\n\n%s last%d\n\n", n, strings.Repeat("日本語の長い文", 12), n)
	}
	atEachSize(t, func(w *world, size screenSize) {
		w.Write("notes.md", notes.String())
		app := w.open(size.width, size.height, "show", "notes.md")
		app.see("見出し 0", "last0")
		app.framed()
		app.press("G")
		app.see("last1999")
		app.resize(size.width+11, size.height+1)

		app.press("/", "LAST77", enter, "n")
		app.see("last770", "2 of 11")
		app.press("y")
		app.received(setClipboard, 1)
		app.press("o", "k", enter)
		app.see("見出し 769", "backspace goes back")

		app.press("g")
		app.see("見出し 0 ", "last0")
		app.press(wheelDown, wheelDown, wheelDown)
		app.await("scrolled with the wheel", func() bool { return !strings.Contains(app.text(), "見出し 0 ") })
		app.framed()

		app.press("?")
		app.see("Nothing here can be changed")
		app.press(esc)
		app.see("q quit")
		app.press("q")
		w.Equal(app.exit(), 0)
		w.Equal(w.run("show", "notes.md").stdout, notes.String())
	})
}

var headerClock = regexp.MustCompile(`tokens · (\w+s)`)

// worked reads the header's clock, which is rounded to seconds, and absent below one.
func (t *terminal) worked() time.Duration {
	match := headerClock.FindStringSubmatch(t.text())
	if match == nil {
		return 0
	}
	worked, err := time.ParseDuration(match[1])
	t.Must(err)
	return worked
}

func TestTheEditorOpensAndTheBellRingsAfterAWait(t *testing.T) {
	const bell = "\a\x1b]9;"
	w := newWorld(t)
	w.Write("../editor.sh", `echo ", from $GATEHOUSE_SESSION" >> "$1"`)
	w.env = []string{"EDITOR=sh ../editor.sh"}
	release := make(chan struct{})
	w.Model.On("design/2/candidate/c1$", func(c *testkit.Call) { c.Await(release) })
	w.until(w.start(), "design-approval")

	app := w.open(100, 30, "resume")
	app.gate("Approve this design?")
	app.press("2", enter, "Typed", ctrlO)
	app.see("Typed, from "+w.session(), "enter send")

	// On a busy machine, the way to the first gate may have been a wait too.
	rung := strings.Count(app.output(), bell)
	longEnough := app.worked() + 4*time.Second // two seconds, however both readings were rounded
	app.press(".", enter)
	app.await("counted the wait", func() bool { return app.worked() >= longEnough })
	w.Equal(strings.Count(app.output(), bell), rung)
	close(release)
	app.gate("round 2")
	app.received(bell, rung+1)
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
	const heading = "# Idea\n"
	const annotated = heading + "\nA later note of mine.\n"
	w.Edit(thoughtFile, heading, annotated)
	back := w.run("rewind", o.Session, "--gate", first.Gate.ID)
	w.at(back, "assumptions")
	original[thoughtFile] = strings.Replace(original[thoughtFile], heading, annotated, 1)
	w.Equal(w.Files(), original)
	w.Equal(back.Usage, o.Usage)
	if back.Gate.ID == first.Gate.ID {
		t.Fatal("the gate kept its id, so an old answer would fit it")
	}
	w.ended(w.answer(first, "accept-all"), 2, "waiting", "stale_answer")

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
	const (
		noChoices   = "\n9\n"
		secondView  = "v 2\n"
		comment     = "c\nusual way 2\nAre we sure?\n.\n"
		halfWritten = "review\n2\n2\nHalf a\n"
	)
	o := plain(noChoices+secondView+comment+halfWritten, "detail", "--stage1", stage1File, "--gate-only")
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
	app.see(questionsTitle, "Your choice>")
	app.press("1\n")
	app.see("Stage: Coverage")
	app.press("2\n2\n")
	app.received("2\r\n", 2) // the terminal's echo
	close(release)
	app.received("Your choice>", 2)
	w.Equal(w.answered(), 1)
	app.press("1\n")
	app.received("Your choice>", 3)
	app.see("1. Approve, and go on to slices")
	app.press(ctrlD)
	w.Equal(app.exit(), 3)
	w.Contains(w.journal(), `"via":"plain"`)
	w.Lacks(app.output(), "\x1b")

	var shown struct{ Views []struct{ ID string } }
	w.Must(json.Unmarshal([]byte(w.run("show", w.session(), "--json").stdout), &shown))
	w.Equal(shown.Views[1].ID, "design")
}
