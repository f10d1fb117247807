package app

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/testkit"
)

// idleSolve makes a solve session, and does not run it.
func (w *world) idleSolve(task Solve) (*Session, error) {
	task.Objective = []string{"Mend it"}
	task.Limit = DefaultLimit
	d := w.app().newDraft(w.app().Project())
	d.settings = w.settings()
	s, err := d.create(w.Context(), task)
	if err != nil {
		return nil, err
	}
	return s, s.release(nil)
}

func (w *world) mustIdleSolve(task Solve) *Session {
	w.Helper()
	s, err := w.idleSolve(task)
	w.Must(err)
	return s
}

// readyToRun goes as far as a resume does before the workflow starts, and returns the session's folder.
func (w *world) readyToRun(id string) (string, error) {
	s, err := w.app().reopen(w.app().Project(), id, Settings{}, nil)
	if err != nil {
		return "", err
	}
	return s.dir, s.release(equipSolve(s))
}

func (w *world) goesOnIn(id, want string) {
	w.Helper()
	dir, err := w.readyToRun(id)
	w.Must(err)
	w.Equal(dir, want)
}

func (w *world) goTo(dir string) {
	w.Dir = dir
	w.caller.Dir = dir
	w.caller.ShellDir = dir
}

func (w *world) renameProject() {
	renamed := w.Dir + "-renamed"
	w.Must(os.Rename(w.Dir, renamed))
	w.goTo(renamed)
}

func TestASolveGoesOnInARenamedProjectAndStillHoldsItsTree(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	inPlace := w.mustIdleSolve(Solve{})
	apart := w.mustIdleSolve(Solve{Worktree: true})
	for range 2 {
		w.renameProject()
		_, err := w.idleSolve(Solve{})
		w.refused(err, "solve_unfinished", inPlace.id)
		w.goesOnIn(inPlace.id, w.Dir)

		tree := filepath.Join(w.Dir, ".gatehouse/worktrees/solve-mend-it")
		w.goesOnIn(apart.id, tree)
		w.Contains(w.Git("-C", tree, "branch", "--show-current"), "gatehouse/solve-mend-it")
	}
}

func TestOnlyAMoveCarriesTrustToAnotherPath(t *testing.T) {
	for name, arrive := range map[string]func(w *world, id string){
		"a copy": func(w *world, _ string) {
			w.Must(os.CopyFS(w.Dir+"-copy", os.DirFS(w.Dir)))
			w.goTo(w.Dir + "-copy")
		},
		"a clone, whose original has gone": func(w *world, _ string) {
			w.Git("add", "--force", ".gatehouse/sessions")
			w.Git("commit", "-qm", "a session")
			w.Git("clone", "-q", ".", w.Dir+"-clone")
			w.Must(os.RemoveAll(w.Dir))
			w.goTo(w.Dir + "-clone")
		},
		"another session under the same id": func(w *world, id string) {
			w.Must(w.app().Project().Store().Remove(id))
			w.renameProject()
			w.plant(id, engine.Header{Workflow: "solve"})
		},
		"a move that 0.1.0 knows nothing of": func(w *world, id string) {
			w.rememberOnly(id, w.Dir)
			w.renameProject()
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.CommitAll()
			started := w.Dir
			s := w.mustIdleSolve(Solve{})
			arrive(w, s.id)
			_, err := w.readyToRun(s.id)
			w.refused(err, "session_untrusted", "in "+started+", and not here; resume it there")
		})
	}
}

func TestAnOldMemoryIsCompletedWhereTheSessionBegan(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	s := w.mustIdleSolve(Solve{})
	w.rememberOnly(s.id, w.Dir)
	w.goesOnIn(s.id, w.Dir)
	w.renameProject()
	w.goesOnIn(s.id, w.Dir)
}

func TestAWorkTreeIsFollowedAndNeverMistakenForAnother(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	s := w.mustIdleSolve(Solve{Worktree: true})
	moved := filepath.Join(w.Home, "moved")
	w.Git("worktree", "move", s.dir, moved)
	w.goesOnIn(s.id, moved)
	w.Equal(config.Recall(w.caller.Env, s.id).Dir, moved)

	// git gives the next work tree the same name.
	w.Git("worktree", "remove", moved)
	w.Git("worktree", "add", "-q", filepath.Join(w.Home, "solve-mend-it"))
	_, err := w.readyToRun(s.id)
	w.refused(err, "worktree_missing", "`git worktree add --force "+moved+" gatehouse/solve-mend-it`")

	w.Git("worktree", "add", "--force", moved, "gatehouse/solve-mend-it")
	w.goesOnIn(s.id, moved)
}

func TestASessionWhoseWorkTreeHasGoneCanBeDiscardedAndRemoved(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	s := w.mustIdleSolve(Solve{Worktree: true})
	w.Write(".gatehouse/sessions/"+s.id+"/flight.json", `{"base": "0123", "tree": "4567"}`)
	w.Git("worktree", "remove", s.dir)
	_, err := w.app().DiscardSolves(t.Context())
	w.Must(err)
	w.Equal(w.resume(s.id).Status, gates.Stopped)
	w.Must(w.remove(s.id, true))
	w.Equal(exists(s.dir), false)
}

func TestASolutionGoesOnInAMovedWorkTreeAndNamesTheCureForARemovedOne(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	at := w.start(Solution{Worktree: true, Tuning: Tuning{Rigor: "minimal"}})
	moved := filepath.Join(w.Home, "moved")
	w.Git("worktree", "move", config.Recall(w.caller.Env, at.Session).Dir, moved)
	at = w.until(at, "design-approval")
	w.Equal(exists(filepath.Join(moved, designFile)), true)

	w.Git("worktree", "remove", "--force", moved)
	_, err := w.try(at, gates.Answer{Choices: []string{"approve"}})
	w.refused(err, "worktree_missing", "git worktree add --force "+moved)
}

func TestAWorkTreeThatGoesWhileModelsWorkIsNamedWithItsCure(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	at := w.start(Solution{Worktree: true, Tuning: Tuning{Rigor: "minimal"}})
	moved := filepath.Join(w.Home, "moved")
	w.Model.On("/elaborate$", func(*testkit.Call) { w.Git("worktree", "move", config.Recall(w.caller.Env, at.Session).Dir, moved) })
	stopped := w.answer(at, "accept-all")
	w.Equal(stopped.Err.Code, "worktree_missing")
	w.Lacks(stopped.Err.Message, "lstat")

	w.Model.Mend()
	w.finish(w.resume(at.Session))
	w.Equal(w.Model.Count("/elaborate$"), 1)
	w.Equal(exists(filepath.Join(moved, designFile)), true)
}
