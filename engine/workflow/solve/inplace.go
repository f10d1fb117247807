package solve

import (
	"context"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
)

// inPlace is the workspace that is the operator's own work tree. Only its edit tools' changes
// are known to be the session's, so only those are undone. Any other is put to the operator.
type inPlace struct {
	versions
	// noSandbox says why there is none.
	noSandbox string
	// unwatched holds, sorted, the files that the operator does not want to be asked about.
	unwatched []string
}

func openInPlace(at site, noSandbox string) (*inPlace, error) {
	v, err := openVersions(at)
	if err != nil {
		return nil, err
	}
	w := &inPlace{versions: v, noSandbox: noSandbox}
	at.run.OnLive = w.wake
	at.run.OnWait = w.leave
	at.run.Watch(w.headWatch())
	at.run.Watch(w.treeWatch())
	return w, nil
}

func (w *inPlace) view() repo.View                     { return w.project }
func (w *inPlace) apart() bool                         { return false }
func (w *inPlace) whyNoSandbox(string) (string, error) { return w.noSandbox, nil }
func (w *inPlace) catchUp(string) (bool, error)        { return false, nil }
func (w *inPlace) beginEnding(bool)                    {}

// handOver has nothing to write. It only asks about what the last command has left.
func (w *inPlace) handOver() (delivery, error) {
	return guardedStep(&w.versions, "hand-over/whole", w.account)
}

// written has the operator's tree follow what a step comes to.
func written[T any](w *inPlace, key string, do func(context.Context) (touched[T], error)) (T, error) {
	value, err := touch(&w.versions, key, func(ctx context.Context) (touched[T], error) {
		t, err := do(ctx)
		if alreadyThere := len(t.Left) > 0; err != nil || alreadyThere {
			return t, err
		}
		return t, w.moveTo(t.Tree)
	})
	if err != nil || !w.awake {
		return value, err
	}
	return value, w.fly("")
}

func (w *inPlace) check(c command) (ran, error) {
	return written(w, c.key, func(ctx context.Context) (touched[ran], error) {
		t, err := w.spawn(ctx, c)
		if err != nil || !w.auto {
			return t, err
		}
		return w.leaveNewFiles(ctx, t)
	})
}

func (w *inPlace) try(c command, _ func(file string) string) (ran, error) {
	return written(w, c.key, func(ctx context.Context) (touched[ran], error) { return w.spawn(ctx, c) })
}

// spawn leaves the command's changes where they are. They cannot be told from the
// operator's, so the watch asks about them before anything else is done.
func (w *inPlace) spawn(ctx context.Context, c command) (touched[ran], error) {
	if err := w.fly(""); err != nil {
		return touched[ran]{}, err
	}
	r, err := c.spawn(w.run, func(command sandbox.Command) (sandbox.Result, error) { return command.Run(ctx) })
	return touched[ran]{Value: r, Tree: w.tree}, err
}

// leaveNewFiles lets --auto go on past a check that writes caches or reports which git does
// not ignore. A change to any other file is still left for the watch.
func (w *inPlace) leaveNewFiles(ctx context.Context, t touched[ran]) (touched[ran], error) {
	now, err := w.look(ctx)
	if err != nil || now == w.tree {
		return t, err
	}
	changed, err := w.snapshots.Changed(w.tree, now)
	if err != nil {
		return t, err
	}
	had, err := w.everHad()
	if err != nil {
		return t, err
	}
	fresh := without(changed, without(had, w.left))
	if len(fresh) < len(changed) {
		return t, nil
	}
	return touched[ran]{Value: t.Value, Tree: now, Left: fresh}, nil
}

// everHad includes the files that an undo would bring back.
func (w *inPlace) everHad() ([]string, error) {
	trees := []string{w.tree, w.start.tree}
	if w.attempting() {
		trees = append(trees, w.base.tree)
	}
	for _, k := range w.kept {
		trees = append(trees, k.Tree)
	}
	var all []string
	for _, tree := range trees {
		names, err := w.snapshots.Paths(tree)
		if err != nil {
			return nil, err
		}
		all = sortedUnion(all, names)
	}
	return all, nil
}

func (w *inPlace) undo(key string, to mark) (undone, error) {
	return written(w, key, func(context.Context) (touched[undone], error) { return w.undoing(to) })
}

func (w *inPlace) editor() editor {
	return editor{tree: w.project, version: w.version, undoable: func(ctx context.Context, file string) (bool, error) {
		if slices.Contains(w.unwatched, file) {
			return false, nil
		}
		return w.snapshots.Covers(ctx, w.tree, file)
	}}
}

func (w *inPlace) propose(key string, e edit) (proposal, error) {
	return guardedStep(&w.versions, key, func(ctx context.Context) (proposal, error) { return w.editor().propose(ctx, e) })
}

func (w *inPlace) apply(key string, e edit, p proposal) (string, error) {
	use, err := written(w, key, func(ctx context.Context) (touched[agent.ToolUse], error) { return w.editing(ctx, w.editor(), e, p) })
	return use.Result, err
}
