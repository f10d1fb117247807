package app

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
)

const planted = "1a2b3c4d"

// vouch makes this account remember that it started the planted session in a folder.
func (w *world) vouch(dir string) { w.rememberOnly(planted, dir) }

// rememberOnly leaves the memory that 0.1.0 would have of a session.
func (w *world) rememberOnly(id, dir string) {
	memory := config.Recall(w.caller.Env, id)
	memory.Whereabouts = config.Whereabouts{Dir: dir}
	w.Must(memory.Save(w.caller.Env, id))
}

func TestAFolderOutsideTheProjectNeedsMoreThanTheJournalsWord(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(w *world, dir string)
		trusted bool
	}{
		"only the journal":      {prepare: func(*world, string) {}},
		"a memory of another":   {prepare: func(w *world, _ string) { w.vouch(w.Home) }},
		"this account's memory": {prepare: (*world).vouch, trusted: true},
		"a work tree": {
			prepare: func(w *world, dir string) {
				w.CommitAll()
				w.Git("worktree", "add", "-q", dir)
			},
			trusted: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			dir := filepath.Join(w.Home, "elsewhere")
			w.Must(os.Mkdir(dir, 0o755))
			c.prepare(w, dir)
			w.plant(planted, engine.Header{Workflow: "toy", Dir: dir})
			e, err := w.app().Resume(t.Context(), planted, Settings{})
			if !c.trusted {
				w.refused(err, "path_outside_project", "nothing on this account says that you started it")
				return
			}
			w.Must(err)
			w.Equal(e.Dir, dir)
		})
	}
}

func TestASolveFromACloneIsNeverRunAndItsSnapshotsAreNeverRestored(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	w.plant(planted, engine.Header{Workflow: "solve"})
	w.Write(".gatehouse/sessions/"+planted+"/flight.json", `{"base": "0123", "tree": "4567"}`)
	_, err := w.app().Resume(t.Context(), planted, w.settings())
	w.refused(err, "session_untrusted", "a solve session holds commands")
	w.refused(w.remove(planted, true), "solve_unfinished", "in the middle of an attempt")

	// An account that started it would try the undo, which fails for want of the snapshots.
	w.vouch(w.Dir)
	_, err = w.app().DiscardSolves(t.Context())
	w.refused(err, "undo_failed", "0123")

	config.Forget(w.caller.Env, planted)
	discarded, err := w.app().DiscardSolves(t.Context())
	w.Must(err)
	w.Equal(discarded.Message, "Discarded 1 unfinished solve session.")
	w.Equal(w.ran(w.app().Peek(planted)).Status, gates.Stopped)
	w.Equal(w.Model.Count(""), 0)
}

func (w *world) openSolve(task Solve) (opening, error) {
	task.Objective = []string{"Mend it"}
	return task.open(w.Context(), w.app().newDraft(w.app().Project()))
}

func TestOnlyTheOperatorsOwnRedLinesCanBeCommands(t *testing.T) {
	w := newWorld(t)
	w.Write(".gatehouse.toml", `red_lines = ["$ make theirs", " $$ twice", "$", "Add no dependency"]`)
	w.Write(userConfig, `allow = ["go test", " "]`)
	d := w.app().newDraft(w.app().Project())
	task := Solve{RedLines: []string{"$ make mine", ""}, Allow: []string{"pytest"}}
	input, err := task.input(d, assignment{policy: []string{"$ make policy"}})
	w.Must(err)
	w.Equal(input.RedLines, []string{"make policy", "make theirs", "twice", "Add no dependency", "$ make mine"})
	w.Equal(input.Allow, []string{"pytest", "go test"})
}

func TestOneTreeHasOneSolveAtWork(t *testing.T) {
	w := newWorld(t)
	_, err := w.openSolve(Solve{})
	w.refused(err, "not_a_repository", w.Dir)

	w.CommitAll()
	w.plant(planted, engine.Header{Workflow: "solve"})
	_, err = w.openSolve(Solve{})
	w.Must(err) // a session from a clone holds no tree

	w.vouch(w.Dir)
	_, err = w.openSolve(Solve{})
	w.refused(err, "solve_unfinished", planted)
	_, err = w.openSolve(Solve{DryRun: true})
	w.Must(err)
	o, err := w.openSolve(Solve{Worktree: true})
	w.Must(err)
	w.Must(o.ready())
	w.Must(o.claim())
	w.Contains(w.Git("worktree", "list"), "[gatehouse/solve-mend-it]")
}
