package solve

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// logsItsRun leaves a line outside the project, where no undo reaches.
const logsItsRun = "echo ran >> ../log"

// refusesTools has the capable model refuse them at a turn of the first attempt.
func (w *workshop) refusesTools(turn string) {
	w.Model.On("/attempt/1/act/"+turn+"$", func(c *testkit.Call) {
		if c.Model == "large" {
			c.Status = http.StatusBadRequest
			c.Reply = "large does not support tools"
		}
	})
}

// takesAnotherModel gives the capable model's work to the routine one.
func (w *workshop) takesAnotherModel() {
	workflow := w.Workflow
	w.Workflow = func(models llm.Models) engine.Workflow {
		models.Capable = models.Routine
		return workflow(models)
	}
}

func (w *workshop) gatesOpened(at testkit.Stop) []string {
	var kinds []string
	for _, m := range w.History(at) {
		if m.Type == "gate" {
			kinds = append(kinds, m.Gate.Kind)
		}
	}
	return kinds
}

func TestAnotherModelGoesOnFromTheTurnAtWhichToolsWereRefused(t *testing.T) {
	early := writes("before.txt", "before\n")
	late := writes("after.txt", "after\n")
	for name, c := range map[string]struct {
		calls []llm.ToolCall
		allow []string
		// answers are given at the gates, in the first turn.
		gates, answers []string
		files          []string
	}{
		"an approved command": {
			calls: []llm.ToolCall{runs(logsItsRun)},
			gates: []string{"command-approval"}, answers: []string{"run"},
			files: []string{"goal.txt"},
		},
		"edits before and after it": {
			calls: []llm.ToolCall{early, runs(logsItsRun), late},
			gates: []string{"command-approval"}, answers: []string{"run"},
			files: []string{"after.txt", "before.txt", "goal.txt"},
		},
		"an approved edit after it": {
			calls: []llm.ToolCall{runs(logsItsRun), deletes("tests/test_goal.py")},
			gates: []string{"command-approval", "needs-approval"}, answers: []string{"run", "apply"},
			files: []string{"goal.txt", "tests/test_goal.py"},
		},
		"no gate": {
			calls: []llm.ToolCall{early, runs(logsItsRun), late},
			allow: []string{logsItsRun},
			files: []string{"after.txt", "before.txt", "goal.txt"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			w.input.Allow = c.allow
			w.acts("1", c.calls...)
			w.actsAt("/attempt/1/act/2$", reachesGoal)
			w.refusesTools("2")
			at := w.solve()
			for _, choice := range c.answers {
				at = w.Answer(at, choice)
			}
			w.Ended(at, gates.Failed, "model_no_tools")
			w.Contains(at.Err.Message, "without tools large cannot edit anything; resume to try again, or with another model")
			w.Ended(w.Resume(at), gates.Failed, "model_no_tools")

			w.takesAnotherModel()
			at = w.Resume(at)
			w.Ended(at, gates.Done, "")
			w.Equal(w.gatesOpened(at), c.gates)
			w.Equal(w.Read("../log"), "ran\n")
			w.Equal(w.Model.Count("/act/1$"), 1)
			w.Contains(w.Model.Prompt("/act/2$"), "[exit status 0]")
			w.Equal(w.solved(at).Attempts, 1)
			w.Equal(at.Files, c.files)
			w.Equal(w.Read("goal.txt"), done)
		})
	}
}

func TestAnAttemptThatAnotherModelTookOverIsUndoneWhole(t *testing.T) {
	w := newWorkshop(t)
	w.acts("1", writes("before.txt", "before\n"), runs("echo changed > README.md"), deletes("mine/new.bin"))
	w.refusesTools("2")
	at := w.Answer(w.Answer(w.solve(), "run"), "attempt")
	w.Ended(at, gates.Failed, "model_no_tools")
	w.Equal(w.Read("README.md"), "changed\n")
	w.takesAnotherModel()
	w.At(w.Resume(at), "solve-escalation")
	w.unharmed()
}

func TestAnotherModelStartsAnAttemptWhoseFirstTurnWasRefused(t *testing.T) {
	w := newWorkshop(t)
	w.acts("1", reachesGoal)
	w.refusesTools("1")
	at := w.solve()
	w.Ended(at, gates.Failed, "model_no_tools")
	w.takesAnotherModel()
	w.Ended(w.Resume(at), gates.Done, "")
	w.Equal(w.Read("goal.txt"), done)
}

// stuck restores a session that version 0.1.0 recorded on scripted replies. In its first turn the
// operator approved logsItsRun, and at its second the model refused tools. That version spoiled
// the whole attempt, and could not resume. files are what it left in the project.
func stuck(t *testing.T, name, session string, files map[string]string) (*workshop, testkit.Stop) {
	t.Parallel()
	w := emptyWorkshop(t)
	for name, text := range files {
		w.Write(name, text)
		w.Must(os.Chmod(filepath.Join(w.Dir, name), 0o644)) // whatever the umask
	}
	w.Git("init", "-q", "--template=")
	w.Must(os.CopyFS(filepath.Join(w.Dir, ".gatehouse/sessions", session), os.DirFS("testdata/stuck/"+name)))
	w.Write("../log", "ran\n")
	w.actsAt("/attempt/1/act/2$", reachesGoal)
	return w, testkit.Stop{State: gates.State{Session: session}}
}

func TestASessionThatTheFirstReleaseLeftStuckFinishes(t *testing.T) {
	t.Run("after a command", func(t *testing.T) {
		w, at := stuck(t, "command", "ac03280a", map[string]string{"goal.txt": "not yet\n"})
		at = w.Resume(at)
		w.Ended(at, gates.Done, "")
		w.Equal(w.gatesOpened(at), []string{"command-approval"})
		w.Equal(w.Model.Count("/act/1$"), 0)
		w.Equal(w.Read("goal.txt"), "done\n")
	})
	t.Run("after edits on both sides of it", func(t *testing.T) {
		w, at := stuck(t, "edits", "55814120", map[string]string{"goal.txt": "not yet\n", "before.txt": "before\n", "after.txt": "after\n"})
		// The record of the later edit is spoiled, so the file is asked about like any other change.
		at = w.Resume(at)
		w.At(at, "tree-changed")
		w.Contains(at.Shown(), "after.txt")
		w.Lacks(at.Shown(), "before.txt")
		at = w.Answer(at, "restore")
		w.Ended(at, gates.Done, "")
		w.Equal(w.gatesOpened(at), []string{"command-approval", "tree-changed"})
		w.Equal(at.Files, []string{"after.txt", "before.txt", "goal.txt"})
		w.Equal(w.Files(), map[string]string{"goal.txt": "done\n", "before.txt": "before\n", "after.txt": "after\n"})
	})
}
