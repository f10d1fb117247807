package solve

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// findsRedLine has the survey find one that a command checks.
func (w *workshop) findsRedLine(check string) {
	line := fmt.Sprintf(`[{"description": "A scripted rule.", "file": "README.md", "check": %q}]`, check)
	w.Model.Swaps("setup/survey", `\[\]`, line)
}

func TestJudgedRedLinesFailClosedAndGetASecondLook(t *testing.T) {
	objects := func(steps string) func(*testkit.Service) {
		return func(s *testkit.Service) { s.Swaps(steps, `"holds":true`, `"holds":false`) }
	}
	for name, c := range map[string]struct {
		script       func(*testkit.Service)
		status, goal string
	}{
		"both object":         {script: objects("/judge$|/second-look$"), status: "FAIL", goal: notYet},
		"the second does not": {script: objects("/judge$"), status: "OK", goal: done},
		"no verdict":          {script: func(s *testkit.Service) { s.Says("/judge", "All fine.") }, status: "FAIL", goal: notYet},
		"no second verdict": {status: "FAIL", goal: notYet, script: func(s *testkit.Service) {
			objects("/judge$")(s)
			s.Says("/second-look", "All fine.")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			w.input.Auto = true
			w.input.RedLines = []string{"Touch no text file"}
			w.acts(`\d+`, reachesGoal)
			c.script(w.Model)
			w.Equal(w.solved(w.solve()).Status, c.status)
			w.Equal(w.Read("goal.txt"), c.goal)
			w.Contains(w.Model.Prompt("/judge$"), "Touch no text file", "+done")
			w.Equal(w.Model.Count("/judge$"), 1) // the same change is not judged twice
		})
	}
}

func TestNoJudgedRedLineHoldsOverADiffTooLongToRead(t *testing.T) {
	w := newWorkshop(t)
	w.acts("1", reachesGoal, writes("long.txt", strings.Repeat("x", 100<<10)))
	w.acts("2", reachesGoal)
	at := w.solve()
	w.Ended(at, gates.Done, "")
	w.Contains(w.Model.Prompt("/attempt/1/lesson"), "No verdict: the change is too large for a checker to read")
	w.Equal(w.Model.Count("/attempt/1/post/judge"), 0)
	w.Equal(at.Files, []string{"goal.txt"})
}

func TestAnAttemptThatBreaksACheckedRedLineIsUndone(t *testing.T) {
	w := newWorkshop(t)
	w.input.RedLines = []string{"$ test -e README.md"}
	w.acts(`\d+`, reachesGoal, deletes("README.md"))
	at := w.solve()
	w.At(at, "solve-escalation")
	w.Contains(at.Shown(), "It broke red line 2.", "#2 broken by 1 attempt", "#1 not checked")
	w.unharmed()
}

func TestARedLineThatIsBrokenBeforeAnAttemptEndsThePlan(t *testing.T) {
	w := newWorkshop(t)
	w.input.Confirm = true
	w.input.RedLines = []string{"$ test ! -e ../broken"}
	at := w.solve()
	w.Write("../broken", "by something else")
	at = w.Answer(at, "approve")
	w.At(at, "solve-escalation")
	w.Contains(at.Shown(), "a red line was broken before an attempt began", "2 broken", "red lines 0/2 held, 1 not checked")
	w.Equal(w.Model.Count("/act/"), 0)
}

func TestARedLineThatFailsAtTheStartIsJudgedInstead(t *testing.T) {
	w := newWorkshop(t)
	w.input.RedLines = []string{"$ exit 3"}
	w.acts("1", reachesGoal)
	at := w.solve()
	w.Ended(at, gates.Done, "")
	w.Equal(w.solved(at).RedLines[1], printedLine{
		ID:          2,
		Description: "$ exit 3",
		Source:      "user",
		Note:        "Its check, exit 3, did not pass at the start (exit status 3), so a change must only not make it worse.",
	})
	w.Contains(w.Model.Prompt("/judge$"), "$ exit 3")
}

func TestANewRedLineUndoesTheStepThatBreaksIt(t *testing.T) {
	w := newWorkshop(t)
	at := w.AnswerText(w.goesHalfWay(), "change-red-lines", "$ test ! -e half.txt")
	w.At(at, "solve-escalation")
	w.Contains(at.Shown(), "It breaks a new red line.")
	w.unharmed()
}

func TestReplacingTheRedLines(t *testing.T) {
	checked := redLine{ID: 1, Description: "Tests keep\npassing.", Source: "auto", File: "README.md", Check: "make test", neverRan: true}
	judged := redLine{ID: 2, Description: "Add no dependency", Source: "user"}
	fresh := []redLine{
		{ID: 3, Description: "$ make lint", Source: "user", Check: "make lint", neverRan: true},
		{ID: 4, Description: "Be kind", Source: "user"},
	}
	droppedBoth := []string{"You dropped the red line: Tests keep\npassing.", "You dropped the red line: Add no dependency"}
	for name, c := range map[string]struct {
		list         string
		lines, added []redLine
		notes        []string
	}{
		"the same, in another order and form": {list: "- Add  no dependency\r\n\nTests keep passing.\n", lines: []redLine{judged, checked}},
		"none":                                {list: "None", notes: droppedBoth},
		"one is dropped": {
			list:  "Tests keep passing.",
			lines: []redLine{checked},
			notes: []string{"You dropped the red line: Add no dependency"},
		},
		"new ones get new ids": {
			list:  "$ make lint\nBe kind",
			lines: fresh,
			added: fresh,
			notes: droppedBoth,
		},
	} {
		t.Run(name, func(t *testing.T) {
			values := func(lines []*redLine) []redLine {
				var all []redLine
				for _, l := range lines {
					all = append(all, *l)
				}
				return all
			}
			is := testkit.T{TB: t}
			s := &session{always: map[string]bool{}}
			s.addLine(checked)
			s.addLine(judged)
			is.Equal(values(s.replaceLines(c.list)), c.added)
			is.Equal(values(s.redLines), c.lines)
			is.Equal(s.notes, c.notes)
		})
	}
}

func TestALaterFailureDoesNotReopenAVerdictThatWasActedOn(t *testing.T) {
	w := newWorkshop(t)
	w.input.RedLines = []string{"Touch no text file"}
	w.acts(`\d+`, reachesGoal)
	w.Model.Says("/judge", "All fine.")
	w.Model.On("/lesson", func(c *testkit.Call) { c.Status = http.StatusUnauthorized })
	at := w.solve()
	w.Ended(at, gates.Failed, "model_auth")
	judge := w.Model.Made("/judge$")[0].Step

	// With no verdict, the attempt was undone. A second verdict would pass work that is gone.
	w.Model.Mend()
	w.acts(`\d+`, reachesGoal)
	at = w.Resume(at)
	w.Equal(w.Model.Count("^"+judge+"$"), 1)
	w.At(at, "solve-escalation")
	w.Contains(at.Shown(), "No checker gave a verdict on red line 1", "#1 no verdict on ")
	w.Lacks(at.Shown(), "broke")
	w.Equal(w.Read("goal.txt"), notYet)
}
