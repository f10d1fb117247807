package e2e

// These test what the command line does around solve's private copy.

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"gatehouse/internal/testkit"
)

// halfWay leads a sandboxed session to its escalation, with a step that stands in the private copy alone.
func (w *world) halfWay() outcome {
	w.Helper()
	w.sandboxed()
	w.Model.Swaps("/draft/", goalCheck, "grep x half.txt")
	w.acts(writing("half.txt", "x"), toolCall("delete", map[string]string{"path": "mine/new.bin"}))
	o := w.solve()
	w.at(o, "solve-escalation")
	w.Equal(w.Read("half.txt"), "")
	return o
}

func TestDiscardingASessionHandsOverItsStepsFirst(t *testing.T) {
	t.Parallel()
	t.Run("--clean", func(t *testing.T) {
		w := newWorkshop(t)
		w.halfWay()
		o := w.run("solve", "--clean")
		w.Equal(o.exit, 0)
		w.Equal(o.stdout, "Discarded 1 unfinished solve session. The steps that passed are in your work tree: half.txt, mine/new.bin (deleted).\n")
		w.Equal(w.Read("half.txt"), "x")
		w.Equal(w.Read("ds/audit/solve.json"), "")
	})
	t.Run("--clean, with a name in Latin-1", func(t *testing.T) {
		const theirs, ours = "caf\xe9.txt", "caf\xe9.txt.new"
		w := newWorkshop(t)
		w.Write(theirs, "mine\n")
		w.sandboxed()
		w.Model.Swaps("/draft/", goalCheck, "grep x half.txt")
		w.acts(writing("half.txt", "x"), toolCall("run", map[string]string{"command": `for f in caf*; do echo more >> "$f"; echo new > "$f.new"; done`}))
		w.at(w.solve(), "solve-escalation")
		want := w.belongings().files
		maps.Copy(want, map[string]string{"half.txt": "x", theirs: "mine\nmore\n", ours: "new\n"})
		w.Equal(w.run("solve", "--clean").exit, 0)
		w.Equal(w.Files(), want)
	})
	t.Run("rm", func(t *testing.T) {
		w := newWorkshop(t)
		session := w.halfWay().Session
		w.Write(".gatehouse.toml", "keep_back = [")
		w.Contains(w.run("rm", session, "--force").stderr, ".gatehouse.toml", "To give them up, delete the folder")
		w.Write(".gatehouse.toml", "")
		w.Contains(w.run("rm", session).stdout, "is deleted. The steps that passed are in your work tree: half.txt,")
		kept, _ := filepath.Glob(filepath.Join(w.Dir, ".gatehouse/undone", session, "*/mine/new.bin"))
		w.Equal(len(kept), 1)
		w.Equal(w.Read("half.txt"), "x")
		w.Equal(w.session(), "")
	})
	t.Run("on another account", func(t *testing.T) {
		w := newWorkshop(t)
		w.halfWay()
		w.Must(os.RemoveAll(filepath.Join(w.Home, ".local")))
		w.Contains(w.run("solve", "--clean").stdout, "were not applied, because nothing on this account says")
		w.Equal(w.Read("half.txt"), "")
	})
	t.Run("with a clash", func(t *testing.T) {
		w := newWorkshop(t)
		session := w.halfWay().Session
		w.Write("half.txt", "mine")
		w.ended(w.run("rm", session, "--force", "--json"), 2, "failed", "solve_unfinished")
		o := w.solve("--clean")
		w.at(o, "tree-changed")
		w.Equal(o.Session, session)
		w.ended(w.answer(o, "keep"), 0, "stopped", "")
		w.Equal(w.Read("half.txt"), "mine")
	})
}

func TestASolveGoesOnInARenamedProject(t *testing.T) {
	w := newWorkshop(t)
	o := w.halfWay()
	w.Must(os.Rename(w.Dir, w.Dir+"-renamed"))
	w.Dir += "-renamed"
	w.ended(w.answer(o, "stop"), 0, "stopped", "")
	w.Equal(w.Read("half.txt"), "x")
}

func TestACriterionThatAWorktreeLacksCostsNothing(t *testing.T) {
	w := newWorkshop(t)
	w.sandboxed()
	const python = ".venv/bin/python"
	w.Write(".venv/.gitignore", "*\n")
	w.Write(python, "#!/bin/sh\necho it ran; exit 1\n")
	w.Must(os.Chmod(filepath.Join(w.Dir, python), 0o755))
	o := w.solve("--worktree", "--verify", python+" -m pytest")
	w.ended(o, 1, "failed", "criterion_cannot_start")
	w.Contains(o.Message, python+": not found", "leave out --worktree")
	w.Equal(w.Model.Count(""), 0)

	o = w.begin("doctor", "--verify", "local/chuck", "--json")
	w.Equal(o.exit, 1)
	w.Contains(o.stdout, "criterion_cannot_start", "local/chuck: not found")
	w.Equal(w.Model.Count(""), 0)

	o = w.begin("doctor", "--verify", python, "--json")
	w.Equal(o.exit, 0)
	w.Contains(o.stdout, "runs on a private copy, in the sandbox, and fails (exit status 1)", "it ran")
}

func TestASandboxThatFailsOnTheProjectCostsNothing(t *testing.T) {
	w := newWorkshop(t)
	w.sandboxed()
	// It passes the first probe, which does not mount the project.
	w.Write("../home/bin/bwrap", "#!/bin/sh\n"+
		`case "$*" in *gatehouse-copies*) echo "bwrap: no room for a mount" >&2; exit 1;; esac`+"\n"+
		"exec "+binDir+`/box/bwrap "$@"`+"\n")
	w.Must(os.Chmod(filepath.Join(w.Home, "bin/bwrap"), 0o755))
	w.env = append(w.env, "PATH="+binDir+":"+w.Home+"/bin")
	o := w.solve()
	w.ended(o, 1, "failed", "sandbox_failed")
	w.Contains(o.Message, "no room for a mount", "take bwrap off your PATH")
	w.Contains(w.begin("doctor", "--verify", goalCheck, "--json").stdout, "sandbox_failed")
	w.Equal(w.Model.Count(""), 0)
}

func TestASlowChecksOutputIsShownWhileItRuns(t *testing.T) {
	w := newWorkshop(t)
	w.detectRaces()
	w.Model.On("", func(c *testkit.Call) { c.Hang() })
	app := w.open(80, 24, w.solveArgs("--verify", "echo $((6*7)) tests collected; sleep 1000")...)
	app.see("42 tests collected")
}
