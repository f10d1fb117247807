package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"gatehouse/examples"
	"gatehouse/internal/testkit"
)

func (w *world) addPlan() { w.Write(examples.Plan, examples.SamplePlan()) }

// A verdict is the part of review's result that these tests read.
type verdict struct {
	Verdict, Review, Feedback string
	Round                     int
	Comments                  []struct {
		Quote, Text, Under string
		Line               int
	}
	Findings, Dropped []struct {
		ID, Quote string
		Line      int
		Citations []struct{ Path string }
	}
	Approval *struct {
		PlanDigest string `json:"plan_digest"`
		Via        string
	}
}

func (w *world) verdict(o outcome) verdict {
	w.Helper()
	w.ended(o, 0, "done", "")
	var v verdict
	w.result(o, &v)
	return v
}

func (w *world) planDigest() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(w.Read(examples.Plan))))
}

// comment returns the flag that sends one comment with an answer.
func (w *world) comment(quote, text string) string {
	w.Write("../comments.json", fmt.Sprintf(`[{"quote": %q, "text": %q}]`, quote, text))
	return "--comments=" + filepath.Join(w.Dir, "../comments.json")
}

func TestAPlanIsReviewedInRoundsWithNoModel(t *testing.T) {
	w := newWorld(t)
	w.addPlan()
	o := w.run("review", examples.Plan)
	w.at(o, "plan-review", "approve", "request-changes", "reject", "check", "solution")
	w.Contains(o.shown(), "`parcelpost/settings.py` is not in the repository")

	o = w.answer(o, "check", w.comment("up to five attempts", "Three will do."))
	w.at(o, "plan-review")
	w.Contains(o.shown(), "Check did not run: no model is chosen: run `gatehouse setup`")
	first := w.verdict(w.answer(o, "request-changes"))
	w.Contains(first.Feedback, "## Comment 1, on line 7, under “Steps”\n\n> up to five attempts\n\nThree will do.")
	w.Equal(first.Approval == nil, true)

	w.Edit(examples.Plan, "five attempts", "three attempts")
	before := w.Files()
	o = w.run("review", examples.Plan)
	w.Contains(o.Gate.Title, "round 2")
	w.Equal(o.Gate.Views[1].Comments[0].Text, "Three will do.")
	second := w.verdict(w.answer(o, "approve"))
	w.Equal([]any{second.Verdict, second.Review, second.Round}, []any{"approved", first.Review, 2})
	w.Equal(second.Approval.PlanDigest, w.planDigest())
	w.Equal(w.Files(), before)
}

func TestACheckThatFindsTheServiceDownCanBeTriedAgain(t *testing.T) {
	w := newWorld(t)
	w.detectRaces()
	w.addPlan()
	w.Model.On("", func(c *testkit.Call) { c.Status = http.StatusServiceUnavailable })
	o := w.begin("review", examples.Plan, "--check")
	w.at(o, "plan-review")
	w.Contains(o.shown(), "Check did not run: ")

	w.Model.Mend()
	o = w.answer(o, "check")
	w.at(o, "plan-findings", "F1", "F2", "F3")
	v := w.verdict(w.answer(w.answer(o, "F2"), "request-changes"))
	kept := v.Findings[0]
	w.Equal([]any{kept.ID, kept.Line, kept.Citations[0].Path, len(v.Dropped)}, []any{"F2", 9, "parcelpost/shipments.py", 2})

	w.Edit(examples.Plan, "five attempts", "three attempts")
	w.at(w.begin("review", examples.Plan, "--check"), "plan-findings", "F4")
}

func TestAReviewHandsItsTaskToSolution(t *testing.T) {
	w := newWorld(t)
	w.addPlan()
	o := w.answer(w.begin("review", examples.Plan, "--check"), "F2")
	next := w.answer(o, "solution", "--text", "No webhook may be lost when a server is down for an hour.")
	w.Equal([]any{next.Workflow, next.Parent, next.Error}, []any{"solution", o.Session, ""})
	w.Contains(w.Model.Sent(), "No webhook may be lost")
	w.until(w.answer(next, "accept-all"), "design-approval")
	w.Contains(w.Model.Prompt("/candidate/"), "sleeps 1, 2, 4 and 8 seconds", "65 seconds")
}

func TestTheDemoOfReviewHasMissingNamesAndScriptedFindings(t *testing.T) {
	w := newWorld(t)
	o := w.run("demo", "review", "--dir", "../demo")
	w.Contains(o.shown(), "Names 2 missing")
	w.Dir = o.Project
	o = w.answer(o, "check")
	w.at(o, "plan-findings", "F1", "F2", "F3")
	w.Equal(o.Usage.Scripted, true)
	w.Lacks(o.shown(), "could not find")
}

func TestAPlanIsCommentedOnCheckedAndRevisedOnScreen(t *testing.T) {
	atEachSize(t, func(w *world, size screenSize) {
		w.addPlan()
		app := w.open(size.width, size.height, w.with("review", examples.Plan)...)
		app.see("Retry failed webhooks", "tab answer")
		app.press("f")
		app.see("▲ Missing", "parcelpost/settings.py is not in")
		app.press("c", "Use a constant.", enter)
		app.see("you: Use a constant.")
		app.framed()
		app.press("4", enter)
		app.keepAllButTheLast(size)
		app.press("2", enter)
		app.see("Anything else?")
		app.press(" ", enter) // a second enter at once would pass for a held key
		app.see("[Feedback]")
		app.press("q")
		w.Equal(app.exit(), 0)
		v := w.verdict(w.run("resume", w.session()))
		w.Equal([]any{v.Comments[0].Line, v.Comments[0].Text, len(v.Findings), v.Dropped[0].ID}, []any{10, "Use a constant.", 2, "F3"})

		w.Write(examples.Plan, strings.Replace(examples.SamplePlan(), "`parcelpost/settings.py`", "a constant", 1))
		app = w.open(size.width, size.height, "review", examples.Plan)
		app.see("[Changes]", "a constant.")
		if size != (screenSize{width: 40, height: 12}) {
			app.see("you said: Use a constant.")
		}
		app.framed()
		app.press("1", enter)
		app.see("The plan is approved.")
		app.press("q")
		w.Equal(app.exit(), 0)
		w.Contains(strings.Join(strings.Fields(app.text()), ""), w.planDigest())
	})
}

// keepAllButTheLast answers the gate of the sample's three findings.
func (t *terminal) keepAllButTheLast(size screenSize) {
	t.gate("▲ F1")
	t.press("3")
	t.see("3 [ ] F3")
	if size.height >= usualSize.height { // the plan is beside the list, and follows it
		t.see("▲ F3 · should be mended")
	}
	t.framed()
	t.press(enter)
	t.gate("tab answer")
}

func TestTheStartFormOpensAPlanWithNoModel(t *testing.T) {
	w := newWorld(t)
	w.Write("../home/plans/retry.md", firstPlan)
	app := w.open(100, 30, "new")
	app.clickOn("I have a plan to judge", 1)
	app.see("› 7 review")
	app.press(enter)
	app.see("Which file has the plan?")
	app.press("~/plans/retry", enter)
	app.see("does not exist")
	app.press(".md", enter)
	app.planGate("")
	app.see("Keep failed events in memory.")
}

func TestWithNoModelTheFeedbackIsShownOrPiped(t *testing.T) {
	w := newWorld(t)
	w.Write("plan.md", firstPlan)
	app := w.open(100, 30, "review", "plan.md")
	app.planGate("")
	app.commentOn("for ever", "Set a limit.")
	app.press(esc, "4", enter)
	app.planGate("did not run")
	app.requestChanges("")
	app.see("[Feedback]", "Comment 1, on line 6")
	app.press("q")
	w.Equal(app.exit(), 0)
	w.Contains(app.text(), "gatehouse show "+w.session())
	w.Equal(strings.Count(app.text(), "Set a limit."), 1)

	pipeline := w.program("sh", "-c", "cat plan.md | gatehouse review - > feedback.md")
	app = w.attach(100, 30, pipeline)
	app.planGate("")
	app.requestChanges("Use a table.")
	w.Equal(app.exit(), 0)
	w.Equal(strings.HasPrefix(w.Read("feedback.md"), "The reviewer asks for changes"), true)
	w.Contains(w.Read("feedback.md"), "Use a table.")
}

func TestAPipeOrAnAddressInPlaceOfAFileNamesWhatWorks(t *testing.T) {
	w := newWorld(t)
	for _, args := range [][]string{{"solution", "-"}, {"solution", "--from", "https://example.invalid/issues/12"}} {
		o := w.run(args...)
		w.ended(o, 2, "failed", "bad_usage")
		w.Contains(o.Message, "--from -")
	}
}
