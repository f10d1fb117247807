package solve

import (
	"context"
	"errors"
	"path/filepath"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/snapshot"
	"gatehouse/gates"
	"gatehouse/store"
)

// inPlace is the workspace that is the operator's own work tree. It takes a snapshot after
// each change, and undoes by restoring one.
type inPlace struct {
	site
	snapshots *snapshot.Store
	commit    string
	// tree is the snapshot that the files should match now.
	tree string
	// start is where the session started, and base where the attempt in hand did.
	start mark
	base  *mark
	// kept holds the operator's own edits, which no undo touches.
	kept []keep
	// unsettled is true while the tree may hold half of a change of ours.
	unsettled bool
	// awake is true once replay is over.
	awake bool
}

// A keep is an edit of the operator's: the files at Paths, as the snapshot Tree has them.
type keep struct {
	Tree  string   `json:"tree"`
	Paths []string `json:"paths"`
}

func newSnapshots(tree repo.View, folder string) *snapshot.Store {
	return &snapshot.Store{Tree: tree, Dir: filepath.Join(folder, "snapshots"), Skip: []string{auditFile, auditIgnore}}
}

func undoneFolder(folder string) string { return filepath.Join(folder, "undone") }

func snapshotFailed(err error) error { return coded("snapshot_failed", err) }

func openInPlace(at site) (workspace, error) {
	type origin struct {
		Head string `json:"Head"`
		Tree string `json:"Tree"`
	}
	snapshots := newSnapshots(at.project, at.run.Folder())
	o, err := engine.Step(at.run, "origin", func(ctx context.Context) (origin, error) {
		head, err := readHead(ctx, at.project)
		if err != nil {
			return origin{}, snapshotFailed(err)
		}
		tree, err := snapshots.Take(ctx, "")
		return origin{Head: head, Tree: tree}, snapshotFailed(err)
	})
	if err != nil {
		return nil, err
	}
	w := &inPlace{site: at, snapshots: snapshots, commit: o.Head, tree: o.Tree, start: mark{tree: o.Tree}}
	at.run.OnLive = w.wake
	at.run.OnWait = w.leave
	at.run.Watch(w.headWatch())
	at.run.Watch(w.treeWatch())
	return w, nil
}

func (w *inPlace) view() repo.View          { return w.project }
func (w *inPlace) files() ([]string, error) { return w.snapshots.Paths(w.tree) }
func (w *inPlace) head() string             { return w.commit }
func (w *inPlace) origin() mark             { return w.start }
func (w *inPlace) live() bool               { return w.awake }

func (w *inPlace) beginAttempt() mark {
	w.base = &mark{tree: w.tree, kept: len(w.kept)}
	return *w.base
}

func (w *inPlace) endAttempt()      { w.base = nil }
func (w *inPlace) attempting() bool { return w.base != nil }

// resolve returns the marked snapshot with the operator's later edits in it.
func (w *inPlace) resolve(m mark) (string, error) {
	id := m.tree
	for _, k := range w.kept[m.kept:] {
		var err error
		if id, err = w.snapshots.Overlay(id, k.Tree, k.Paths); err != nil {
			return "", err
		}
	}
	return id, nil
}

func (w *inPlace) changeSince(key string, from mark) (change, error) {
	c, err := engine.Step(w.run, key, func(context.Context) (change, error) {
		before, err := w.resolve(from)
		if err != nil {
			return change{}, snapshotFailed(err)
		}
		diff, err := w.snapshots.Diff(before, w.tree)
		if err != nil {
			return change{}, snapshotFailed(err)
		}
		all, err := w.sinceOrigin(w.tree)
		return change{Diff: diff[:min(len(diff), maxDiff+1)], Whole: all}, snapshotFailed(err)
	})
	c.tree = w.tree
	return c, err
}

func (w *inPlace) sinceOrigin(to string) (whole, error) {
	from, err := w.resolve(w.start)
	if err != nil {
		return whole{}, err
	}
	files, err := w.snapshots.Changed(from, to)
	if err != nil {
		return whole{}, err
	}
	diff, err := w.snapshots.Diff(from, to)
	return whole{Diff: cutDiff(diff), Files: files}, err
}

// restore returns the folder that keeps what it replaced.
func (w *inPlace) restore(ctx context.Context, id string) (string, error) {
	kept, err := w.snapshots.Restore(context.WithoutCancel(ctx), id, undoneFolder(w.run.Folder()))
	if err != nil {
		return "", gates.Errorf("undo_failed",
			"CRITICAL: the work tree could not be put back: %v. Nothing more was tried; mend that and resume", err)
	}
	if relative, ok := store.Within(w.run.Dir(), kept); ok {
		return relative, nil
	}
	return kept, nil
}

// A touched is the result of a step that may change the tree, with the snapshot that it leaves.
type touched[T any] struct {
	Value T      `json:"value"`
	Tree  string `json:"tree"`
}

// touch runs do on files that match w.tree, and puts them back if it fails.
func touch[T any](w *inPlace, key string, do func(context.Context) (touched[T], error)) (T, error) {
	t, err := engine.Guarded(w.run, key, func(ctx context.Context) (touched[T], error) {
		if err := w.fly(true); err != nil {
			return touched[T]{}, err
		}
		t, err := do(ctx)
		if err != nil {
			_, undoErr := w.restore(ctx, w.tree)
			w.unsettled = undoErr != nil
			return touched[T]{}, snapshotFailed(errors.Join(undoErr, err))
		}
		w.unsettled = true // until the journal has it
		return t, nil
	})
	if err != nil {
		return t.Value, err
	}
	w.tree = t.Tree
	w.unsettled = false
	if !w.awake {
		return t.Value, nil
	}
	return t.Value, w.fly(w.attempting())
}

func (w *inPlace) undo(key string, to mark) (undone, error) {
	return touch(w, key, func(ctx context.Context) (touched[undone], error) {
		id, err := w.resolve(to)
		if err != nil {
			return touched[undone]{}, err
		}
		kept, err := w.restore(ctx, id)
		if err != nil {
			return touched[undone]{}, err
		}
		all, err := w.sinceOrigin(id)
		return touched[undone]{Value: undone{Kept: kept, Whole: all}, Tree: id}, err
	})
}

func (w *inPlace) editor() editor {
	return editor{tree: w.project, undoable: func(ctx context.Context, file string) (bool, error) {
		return w.snapshots.Covers(ctx, w.tree, file)
	}}
}

func (w *inPlace) propose(key string, e edit) (proposal, error) {
	return engine.Guarded(w.run, key, func(ctx context.Context) (proposal, error) { return w.editor().propose(ctx, e) })
}

func (w *inPlace) apply(key string, e edit, p proposal) (string, error) {
	use, err := touch(w, key, func(ctx context.Context) (touched[agent.ToolUse], error) {
		use := w.editor().apply(ctx, e, p)
		tree, err := w.snapshots.Take(ctx, w.tree)
		return touched[agent.ToolUse]{Value: use, Tree: tree}, err
	})
	return use.Result, err
}
