package solve

import (
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/internal/workflow/shared/survey"
)

func TestWhereAPassageIsFoundAgain(t *testing.T) {
	was := repo.Passage{Path: "a", From: 2, To: 3, Lines: []string{"b", "c"}}
	for name, c := range map[string]struct{ file, place, lines string }{
		"in its place":       {file: "abcd", place: "a:2-3", lines: "bc"},
		"moved":              {file: "xxxxxxxxabcd", place: "a:10-11", lines: "bc"},
		"the nearer of two":  {file: "xxbcxxxxbc", place: "a:3-4", lines: "bc"},
		"moved and changed":  {file: "0123456789bX123456789", place: "a:6-17", lines: "56789bX12345"},
		"its first line cut": {file: "cd", place: "a:1-2", lines: "cd"},
		"all rewritten":      {file: "0123456789", place: "a:1-8", lines: "01234567"},
		"deleted":            {place: "a"},
	} {
		t.Run(name, func(t *testing.T) {
			now := relocate(was, strings.Split(c.file, ""))
			testkit.T{TB: t}.Equal([]string{now.String(), strings.Join(now.Lines, "")}, []string{c.place, c.lines})
		})
	}
}

const shifts = "func f[T any](a, b T) {\n\treturn a << b & 2*3 // <T>\n}\n"

// readsShifts has the first plan cite a file.
func (w *workshop) readsShifts(steps ...stepReply) {
	w.Write("shift.go", shifts)
	w.facts = []survey.Fact{
		{Says: "f gives a << b, for 2*3 and any <T>.", At: []string{"shift.go:1-3", "ghost.go:1"}},
		{Says: "A guess.", At: []string{".env:1"}},
	}
	w.input.Allow = []string{"grep"}
	w.plans(steps...)
}

func TestWhatThePlannerReadReachesEveryLaterCallButTheChecker(t *testing.T) {
	w := newWorkshop(t)
	w.input.Budget.P = 2
	w.readsShifts(stepReply{Description: "Reach it", Verification: verifyDone})
	w.acts("3", reachesGoal)
	w.Ended(w.solve(), gates.Done, "")
	for _, step := range []string{"plan/1/step/1/round/1/research", "attempt/1/act/1", "attempt/1/lesson", "plan/2/draft/1", "attempt/3/act/1"} {
		told := w.Model.Prompt(step)
		w.Contains(told, "f gives a << b, for 2*3 and any <T>.", "2: \treturn a << b & 2*3 // <T>", "could not find ghost.go:1")
		w.Lacks(told, "hunter2", "out of date")
	}
	w.Lacks(w.Model.Prompt("/judge$"), "f gives")
}

func TestCitedLinesAreNeverStale(t *testing.T) {
	fixes := stepReply{Description: "Reach it", Verification: verifyDone, ObviousFix: "Say done"}
	prepares := stepReply{Description: "Prepare", Verification: "grep -q ready ready.txt", ObviousFix: "Get ready"}
	afterAStep := func(w *workshop) {
		w.readsShifts(prepares, fixes)
		w.acts("1", writes("ready.txt", "ready"), writes("shift.go", "// new\n"+strings.Replace(shifts, "<<", ">>", 1)))
		w.acts("2", reachesGoal)
		w.Ended(w.solve(), gates.Done, "")
		told := w.Model.Prompt("attempt/2/act/1")
		w.Contains(told, "3: \treturn a >> b", "may be out of date: shift.go.")
		w.Lacks(told, "return a << b")
	}
	t.Run("after a step on the private copy", func(t *testing.T) {
		needSandbox(t)
		w := emptyWorkshop(t)
		w.furnish()
		afterAStep(w)
	})
	stories{
		"after a step": afterAStep,
		"after a step that deletes the file": func(w *workshop) {
			w.readsShifts(prepares, fixes)
			w.acts("1", writes("ready.txt", "ready"), deletes("shift.go"))
			w.solve()
			w.Contains(w.Model.Prompt("attempt/2/act/1"), "may be out of date: shift.go.")
			w.Lacks(w.Model.Prompt("attempt/2/act/1"), "return a")
		},
		"after an attempt is undone": func(w *workshop) {
			w.readsShifts(fixes)
			w.acts("1", writes("shift.go", "wrecked\n"))
			w.solve()
			w.Contains(w.Model.Prompt("attempt/2/act/1"), "2: \treturn a << b")
			w.Lacks(w.Model.Prompt("attempt/2/act/1"), "out of date")
		},
		"after the operator's edit": func(w *workshop) {
			w.input.Confirm = true
			w.readsShifts(fixes)
			at := w.solve()
			w.Edit("shift.go", "a << b", "mine")
			at = w.Answer(w.Resume(at), "keep")
			w.Answer(at, "approve")
			w.Contains(w.Model.Prompt("attempt/1/act/1"), "2: \treturn mine")
			w.Lacks(w.Model.Prompt("attempt/1/act/1"), "return a << b")
		},
		"nor shown once the file is kept back": func(w *workshop) {
			w.input.Confirm = true
			w.readsShifts(fixes)
			at := w.solve()
			workflow := w.Workflow
			w.Workflow = func(models llm.Models) engine.Workflow {
				models.KeepBack = []string{"shift.go"}
				return workflow(models)
			}
			w.Answer(at, "approve")
			w.Lacks(w.Model.Prompt("attempt/1/act/1"), "a << b")
		},
	}.run(t)
}

func TestTheFirstPlannerIsShownTheLinesThatTheFailureNames(t *testing.T) {
	w := newWorkshop(t)
	w.Write("deep/shift.go", shifts)
	w.input.DryRun = true
	w.input.Verify = `echo "shift.go:2: wrong"; echo "File \"$PWD/tests/test_goal.py\", line 1"; echo /usr/lib/x.py:3; false`
	w.solve()
	w.Contains(w.Model.Prompt("plan/1/draft/1"), "== deep/shift.go:1-3", "1: assert goal", "likely files", "at most 70 lines")
}
