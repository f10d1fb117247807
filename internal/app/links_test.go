package app

import (
	"os"
	"path/filepath"
	"testing"
)

func (w *world) link(name, target string) {
	w.Helper()
	w.Must(os.MkdirAll(filepath.Dir(filepath.Join(w.Dir, name)), 0o755))
	w.Must(os.Symlink(target, filepath.Join(w.Dir, name)))
}

func TestNoLinkLeadsASessionOutOfItsProject(t *testing.T) {
	w := newWorld(t)
	w.finish(w.start(Solution{Tuning: Tuning{Rigor: "minimal"}}))
	research := w.start(Detail{Task: []string{"Pause webhooks"}}).Files[0]
	w.CommitAll()
	outside := filepath.Join(w.Home, "other")
	w.Must(os.CopyFS(outside, os.DirFS(w.Dir)))
	w.link("linked_THOUGHT.md", filepath.Join(outside, thoughtFile))
	w.link("elsewhere", filepath.Join(outside, "Thoughts"))
	w.link("plan.md", filepath.Join(outside, "README.md"))
	w.link("linked-stage1.md", filepath.Join(outside, research))
	w.link("../home/other/back_THOUGHT.md", filepath.Join(w.Home, "stray_THOUGHT.md"))
	w.Write("../home/stray_THOUGHT.md", w.Read(thoughtFile))

	before := w.Disk()
	words := []string{"some", "words"}
	for _, task := range []Task{
		Solution{Thought: "linked_THOUGHT.md"},
		Solution{Thought: filepath.Join(w.Dir, "linked_THOUGHT.md")},
		Solution{Thought: "elsewhere/webhook-retries_THOUGHT.md"},
		Solution{Thought: "elsewhere/../" + thoughtFile},
		Solution{Thought: filepath.Join(outside, "back_THOUGHT.md")},
		Clarify{From: "linked_THOUGHT.md"},
		Detail{Stage1: "linked-stage1.md"},
		Detail{Task: words, Out: "elsewhere"},
		Detail{Task: words, Decisions: "elsewhere/answers.json"},
		Solve{Slice: Slice{ID: "S1", Design: "elsewhere/webhook-retries_DESIGN.md"}},
		Design{Description: words, Out: "elsewhere/new.md"},
		Council{Outcome: words, Plan: "plan.md"},
	} {
		_, err := w.app().Start(t.Context(), task, Sight{}, w.settings())
		w.refused(err, "path_outside_project", "outside")
	}
	w.Unchanged(before)
}

func TestAFileIsTakenByItsRealPathAndThroughALinkOfTheOperatorsOwn(t *testing.T) {
	w := newWorld(t)
	outside := filepath.Join(w.Home, "other")
	w.Write("../home/other/far_THOUGHT.md", w.Read(thoughtFile))
	w.link("../home/shortcut", outside)
	w.link("near_THOUGHT.md", thoughtFile)
	for name, want := range map[string]string{
		"../home/other/far_THOUGHT.md":    filepath.Join(outside, "far_THOUGHT.md"),
		"../home/shortcut/far_THOUGHT.md": filepath.Join(outside, "far_THOUGHT.md"),
		"near_THOUGHT.md":                 filepath.Join(w.Dir, thoughtFile),
	} {
		d := w.app().newDraft(w.app().Project())
		rel, err := d.enter(w.app().file(name))
		w.Must(err)
		w.Equal(filepath.Join(d.dir, rel), want)
	}
}

func TestAWorkTreeIsNotMadeBehindALink(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	w.Must(os.Mkdir(filepath.Join(w.Home, "empty"), 0o755))
	w.link(".gatehouse/worktrees/solve-mend-it", filepath.Join(w.Home, "empty"))
	_, err := w.idleSolve(Solve{Worktree: true})
	w.refused(err, "path_outside_project", "solve-mend-it")
}
