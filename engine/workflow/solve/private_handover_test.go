package solve

import (
	"fmt"
	"os"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// hasAStepThatStands leads to the escalation gate, with half.txt in the private copy alone.
func (w *workshop) hasAStepThatStands() testkit.Stop {
	w.Helper()
	w.acts("1", writes("half.txt", "x"))
	w.plans(stepReply{Description: "Go half way", Verification: "grep x half.txt"})
	at := w.solve()
	w.Equal(w.Read("half.txt") != "", w.input.Auto)
	return at
}

// windsUp ends a session from outside, as --clean does.
func (w *workshop) windsUp(at testkit.Stop) testkit.Stop {
	w.Helper()
	w.Prepare = func(s *engine.Session) {
		w.Prepare = nil
		w.Equal(s.WindsUp(), true)
		w.Must(s.WindUp("It was discarded."))
	}
	return w.Resume(at)
}

func TestEveryEndingThatKeepsWorkHandsItOver(t *testing.T) {
	needSandbox(t)
	stories{
		"stop": func(w *workshop) {
			at := w.Answer(w.hasAStepThatStands(), "stop")
			w.Ended(at, gates.Stopped, "")
			w.Equal(at.Files, []string{"half.txt"})
			w.Equal(w.Read("half.txt"), "x")
		},
		"a failed --auto": func(w *workshop) {
			w.input.Auto = true
			w.Ended(w.hasAStepThatStands(), gates.Failed, "objective_not_achieved")
			w.Equal(w.Read("half.txt"), "x")
		},
		"a wind-up in the middle of the next attempt": func(w *workshop) {
			at := w.hasAStepThatStands()
			w.acts("2", writes("junk.txt", "x"), writes("tests/new.py", "x"))
			at = w.AnswerText(at, "new-direction", "Go on.")
			w.At(at, "needs-approval")
			calls := w.Model.Count("")
			at = w.windsUp(at)
			w.Ended(at, gates.Stopped, "")
			w.Equal(at.Files, []string{"half.txt"})
			w.Equal(w.Read("half.txt"), "x")
			w.Equal(w.Read("junk.txt"), "")
			w.Contains(at.Outcome.Summary, "It was discarded.", "An unfinished attempt was left out")
			w.Equal(w.Model.Count(""), calls)
		},
		"a stop at the budget, which a higher one takes back": func(w *workshop) {
			at := w.hasAStepThatStands()
			w.acts("2", writes("half.txt", "xx"), reachesGoal)
			w.Prepare = func(s *engine.Session) { w.Must(s.SetBudget(gates.Budget{Tokens: 1})) }
			at = w.AnswerText(at, "new-direction", "Go on.")
			w.At(at, "budget")
			w.Prepare = nil
			at = w.Answer(at, "stop")
			w.Ended(at, gates.Stopped, "")
			w.Equal(w.Read("half.txt"), "x")

			w.Prepare = func(s *engine.Session) { w.Must(s.SetBudget(gates.Budget{Tokens: 10_000_000})) }
			at = w.Resume(at)
			w.Ended(at, gates.Done, "")
			w.Equal(at.Files, []string{"goal.txt", "half.txt"})
			w.Equal(w.Read("half.txt"), "xx")
		},
	}.run(t)
}

func TestAHandOverThatARewindHasVoided(t *testing.T) {
	needSandbox(t)
	stories{
		"leaves an edit that the session had taken in": func(w *workshop) {
			w.Write("poem.txt", poem)
			escalation := w.hasAStepThatStands()
			w.Write("poem.txt", theirPoem)
			w.acts("2", call("edit", map[string]string{"path": "poem.txt", "old": "one", "new": "ONE"}), reachesGoal)
			w.Ended(w.AnswerText(escalation, "new-direction", "Go on."), gates.Done, "")
			w.Ended(w.Answer(w.Rewind(escalation), "abort"), gates.Stopped, "")
			w.Equal(w.Read("poem.txt"), theirPoem)
			w.Equal(w.Read("goal.txt"), notYet)
		},
		"leaves a change that the operator had made too": func(w *workshop) {
			escalation := w.hasAStepThatStands()
			w.Write("half.txt", "x")
			w.Ended(w.Answer(escalation, "stop"), gates.Stopped, "")
			w.Ended(w.Answer(w.Rewind(escalation), "abort"), gates.Stopped, "")
			w.Equal(w.Read("half.txt"), "x")
		},
		"is not taken for the operator's work": func(w *workshop) {
			w.input.Verify = "test -f tests/new.py"
			w.acts("1", writes("tests/new.py", "x"), reachesGoal)
			approval := w.solve()
			w.Ended(w.Answer(approval, "apply"), gates.Done, "")
			at := w.AnswerText(w.Answer(w.Rewind(approval), "skip"), "new-direction", "Go on.")
			w.At(at, "solve-escalation")
			w.Ended(w.Answer(at, "abort"), gates.Stopped, "")
			w.Equal(w.Read("tests/new.py"), "")
		},
		"stays if the session is then discarded": func(w *workshop) {
			w.input.Confirm = true
			w.acts("1", reachesGoal)
			approval := w.solve()
			w.Ended(w.Answer(approval, "approve"), gates.Done, "")
			w.Ended(w.windsUp(w.Rewind(approval)), gates.Stopped, "")
			w.Equal(w.Read("goal.txt"), done)
		},
		"is not overwritten unasked by what a discarded session had": func(w *workshop) {
			escalation := w.hasAStepThatStands()
			w.acts("2", writes("half.txt", "x, finished"), reachesGoal)
			w.Ended(w.AnswerText(escalation, "new-direction", "Go on."), gates.Done, "")
			w.At(w.windsUp(w.Rewind(escalation)), "tree-changed")
			w.Equal(w.Read("half.txt"), "x, finished")
		},
		"stays if it was committed between two rounds": func(w *workshop) {
			w.input.Confirm = true
			approval := w.clashes(func() { w.Write("new", "in the way") })
			at := w.Answer(approval, "approve")
			w.Git("commit", "-qam", "the goal")
			w.Ended(w.Answer(at, "keep"), gates.Done, "")
			w.Ended(w.Answer(w.Rewind(approval), "abort"), gates.Stopped, "")
			w.Equal(w.Read("goal.txt"), done)
		},
		"stays once it is committed": func(w *workshop) {
			escalation := w.hasAStepThatStands()
			w.Ended(w.Answer(escalation, "stop"), gates.Stopped, "")
			w.Git("add", "half.txt")
			w.Git("commit", "-qm", "half")
			w.Ended(w.Answer(w.Rewind(escalation), "abort"), gates.Stopped, "")
			w.Equal(w.Read("half.txt"), "x")
		},
		"is taken back by an abort": func(w *workshop) {
			escalation := w.hasAStepThatStands()
			w.Ended(w.Answer(escalation, "stop"), gates.Stopped, "")
			at := w.Answer(w.Rewind(escalation), "abort")
			w.Contains(at.Outcome.Summary, "An earlier hand-over of half.txt is taken back, and kept in")
			w.unharmed()
		},
		"leaves a file that the operator has edited since": func(w *workshop) {
			escalation := w.hasAStepThatStands()
			w.Ended(w.Answer(escalation, "stop"), gates.Stopped, "")
			w.Write("half.txt", "mine now")
			w.Ended(w.Answer(w.Rewind(escalation), "abort"), gates.Stopped, "")
			w.Equal(w.Read("half.txt"), "mine now")
		},
	}.run(t)
}

const (
	poem       = "one\ntwo\nthree\nfour\nfive\n"
	solvesPoem = "ONE\ntwo\nthree\nfour\nfive\n"
	theirPoem  = "one\ntwo\nthree\nfour\nFIVE\n"
)

// clashes has solve change the first line of poem.txt and reach the goal, while the operator does something.
func (w *workshop) clashes(theirs func()) testkit.Stop {
	w.Helper()
	w.Write("poem.txt", poem)
	w.acts("1", writes("poem.txt", solvesPoem), writes("new/file.txt", "new"), reachesGoal)
	w.meanwhile(theirs)
	return w.solve()
}

func TestNeitherSideOfAClashIsLost(t *testing.T) {
	needSandbox(t)
	for choice, c := range map[string]struct{ stays, setAside string }{
		"keep":    {stays: theirPoem, setAside: solvesPoem},
		"restore": {stays: solvesPoem, setAside: theirPoem},
		"merge":   {stays: "ONE\ntwo\nthree\nfour\nFIVE\n", setAside: theirPoem},
	} {
		t.Run(choice, func(t *testing.T) {
			w := newWorkshop(t)
			at := w.clashes(func() { w.Write("poem.txt", theirPoem) })
			w.At(at, "tree-changed", "keep", "restore", "merge")
			w.Contains(at.Shown(), "+FIVE", "+ONE", "can be merged")
			w.Equal(w.Read("goal.txt"), notYet)
			w.Write("notes.txt", "other work does not hold up the answer")
			at = w.Answer(at, choice)
			w.Ended(at, gates.Done, "")
			w.Equal(w.Read("poem.txt"), c.stays)
			w.Equal(w.Read("goal.txt"), done)
			w.Contains(fmt.Sprint(w.Disk()), "/poem.txt:"+c.setAside)
			w.Contains(at.Outcome.Summary, "poem.txt", "/undone/", "was run again")
		})
	}
}

func TestWhatCountsAsAClash(t *testing.T) {
	needSandbox(t)
	stories{
		"the same change on both sides does not": func(w *workshop) {
			w.Ended(w.clashes(func() { w.Write("poem.txt", solvesPoem) }), gates.Done, "")
		},
		"changes to one line cannot be merged": func(w *workshop) {
			w.At(w.clashes(func() { w.Edit("poem.txt", "one", "1") }), "tree-changed", "keep", "restore")
		},
		"a file that they deleted stays deleted": func(w *workshop) {
			at := w.clashes(func() { w.Must(os.Remove(w.path("poem.txt"))) })
			w.At(at, "tree-changed", "keep", "restore")
			w.Ended(w.Answer(at, "keep"), gates.Done, "")
			w.Equal(w.Read("poem.txt"), "")
		},
		"a file in the place of a folder stays": func(w *workshop) {
			at := w.clashes(func() { w.Write("new", "mine") })
			w.At(at, "tree-changed", "keep")
			w.Ended(w.Answer(at, "keep"), gates.Done, "")
			w.Equal(w.Read("new"), "mine")
		},
		"a save while the gate waits is asked about anew": func(w *workshop) {
			at := w.clashes(func() { w.Write("poem.txt", theirPoem) })
			w.Write("poem.txt", theirPoem+"six\n")
			at = w.Answer(at, "restore")
			w.Overtaken(at, "tree-changed")
			w.Contains(at.Shown(), "+six")
			w.Equal(w.Read("poem.txt"), theirPoem+"six\n")
		},
		"keeping their version can undo the mend": func(w *workshop) {
			at := w.clashes(func() { w.Write("goal.txt", "mine") })
			w.Ended(w.Answer(at, "keep"), gates.Failed, "objective_not_achieved")
		},
	}.run(t)
}
