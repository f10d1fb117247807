package solve

import (
	"context"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/internal/workcopy"
	"gatehouse/engine/repo"
)

// private is the workspace of a session with a sandbox. Its files are snapshots, which a
// private copy shows to models and commands. The operator's tree is written once, by handOver.
type private struct {
	versions
	copy *workcopy.Copy
	// theirs is the snapshot that the operator's tree is taken to match.
	theirs string
	handing
}

func openPrivate(at site) (*private, error) {
	v, err := openVersions(at)
	if err != nil {
		return nil, err
	}
	w := &private{versions: v, theirs: v.tree}
	if w.copy, err = w.newCopy(); err != nil {
		return nil, err
	}
	at.run.OnLive = w.wake
	at.run.OnStep = w.prepare
	return w, nil
}

func (w *private) wake() error {
	w.awake = true
	return snapshotFailed(w.preserve())
}

// prepare comes before any model looks. The hand-over reads no copy.
func (w *private) prepare(ctx context.Context) error {
	if w.begun {
		return nil
	}
	return snapshotFailed(w.copy.Show(ctx, w.tree))
}

func (w *private) view() repo.View                     { return w.copy.View() }
func (w *private) apart() bool                         { return true }
func (w *private) whyNoSandbox(string) (string, error) { return "", nil }
func (w *private) leave()                              { w.copy.Remove() }

// shown brings the copy up to date with what a step comes to.
func shown[T any](w *private, key string, do func(context.Context) (touched[T], error)) (T, error) {
	return touch(&w.versions, key, func(ctx context.Context) (touched[T], error) {
		t, err := do(ctx)
		if err != nil || w.begun {
			return t, err
		}
		return t, w.copy.Show(ctx, t.Tree)
	})
}

func (w *private) check(c command) (ran, error) {
	return touch(&w.versions, c.key, func(ctx context.Context) (touched[ran], error) { return w.checkBoxed(ctx, w.copy, c) })
}

func (w *private) try(c command, veto func(file string) string) (ran, error) {
	return shown(w, c.key, func(ctx context.Context) (touched[ran], error) { return w.tryBoxed(ctx, w.copy, c, veto) })
}

func (w *private) undo(key string, to mark) (undone, error) {
	return shown(w, key, func(context.Context) (touched[undone], error) {
		w.copy.Spoil()
		return w.undoing(to)
	})
}

func (w *private) editor() editor {
	return editor{tree: w.view(), version: w.version, undoable: func(ctx context.Context, file string) (bool, error) {
		return w.copy.Covers(ctx, w.tree, file)
	}}
}

func (w *private) propose(key string, e edit) (proposal, error) {
	return snapshotStep(&w.versions, key, func(ctx context.Context) (proposal, error) { return w.editor().propose(ctx, e) })
}

func (w *private) apply(key string, e edit, p proposal) (string, error) {
	use, err := shown(w, key, func(ctx context.Context) (touched[agent.ToolUse], error) { return w.editing(ctx, w.editor(), e, p) })
	return use.Result, err
}

// caughtUp is the result of catchUp.
type caughtUp struct {
	Edits  keep   `json:"edits"`
	Theirs string `json:"theirs"`
}

// catchUp leaves out their edits to files that the session has changed too. The hand-over asks about those.
func (w *private) catchUp(key string) (moved bool, err error) {
	c, err := shown(w, key, func(ctx context.Context) (touched[caughtUp], error) {
		w.copy.Spoil() // they may have installed something
		edits, err := w.theirEdits(ctx)
		if err != nil {
			return touched[caughtUp]{}, err
		}
		theirs, err := w.snapshots.Overlay(w.theirs, edits.Tree, edits.Paths)
		if err != nil {
			return touched[caughtUp]{}, err
		}
		tree, err := w.snapshots.Overlay(w.tree, edits.Tree, edits.Paths)
		return touched[caughtUp]{Value: caughtUp{Edits: edits, Theirs: theirs}, Tree: tree}, err
	})
	if err != nil {
		return false, err
	}
	w.theirs = c.Theirs
	w.kept = append(w.kept, c.Edits)
	return len(c.Edits.Paths) > 0, nil
}

func (w *private) theirEdits(ctx context.Context) (keep, error) {
	now, err := w.snapshots.Take(ctx, w.theirs)
	if err != nil {
		return keep{}, err
	}
	if now, err = w.asIfTakenBack(ctx, now); err != nil {
		return keep{}, err
	}
	edited, err := w.snapshots.Changed(w.theirs, now)
	if err != nil {
		return keep{}, err
	}
	ours, err := w.snapshots.Changed(w.theirs, w.tree)
	return keep{Tree: now, Paths: without(edited, ours)}, err
}

// without returns the names that are not among the others, which are sorted.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, among := slices.BinarySearch(others, name)
		return among
	})
}
