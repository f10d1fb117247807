package solve

import (
	"context"
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
)

// The choices at tree-changed.
const (
	keepEdits   = "keep"
	restoreTree = "restore"
)

func (w *inPlace) headWatch() engine.Watch {
	return engine.Watch{Name: "head", Choices: []string{gates.Restart, gates.Continue}, Check: w.checkHead, Resolve: w.resolveHead}
}

func (w *inPlace) checkHead() (*gates.Gate, string, error) {
	head, err := readHead(context.Background(), w.project)
	if err != nil || head == w.commit {
		return nil, "", coded("git_failed", err)
	}
	return &gates.Gate{
		Kind:  "input-changed",
		Title: "HEAD has moved",
		Why:   fmt.Sprintf("This session started at %s, and the work tree is now at %s.", short(w.commit), short(head)),
		Choices: []gates.Choice{
			{ID: gates.Restart, Label: "Restart from the tree as it is", Next: "Nothing is undone. The session sets up and plans afresh."},
			{ID: gates.Continue, Label: "Resume anyway", Next: "Whatever has changed meanwhile counts as yours, and is never undone."},
		},
		Views: w.views(),
	}, head, nil
}

func (w *inPlace) resolveHead(key, head string, answer gates.Answer) error {
	w.commit = head
	switch answer.Choice() {
	case gates.Restart:
		w.endAttempt()
		return engine.ErrRestart
	case gates.Continue:
		return w.adopt(key)
	default:
		return engine.UnknownChoice(answer)
	}
}

func (w *inPlace) treeWatch() engine.Watch {
	return engine.Watch{Name: "tree", Choices: []string{keepEdits, restoreTree}, Check: w.checkTree, Resolve: w.resolveTree}
}

func (w *inPlace) checkTree() (*gates.Gate, string, error) {
	now, err := w.snapshots.Take(context.Background(), w.tree)
	if err != nil || now == w.tree {
		return nil, "", snapshotFailed(err)
	}
	diff, err := w.snapshots.Diff(w.tree, now)
	if err != nil {
		return nil, "", err
	}
	return &gates.Gate{
		Kind:  "tree-changed",
		Title: "The work tree has changed",
		Why:   "It is not as this session had it at this point. Nothing is undone unless you say so.",
		Choices: []gates.Choice{
			{ID: keepEdits, Label: "Keep these changes", Next: "These files count as yours from here on, and no undo touches them."},
			{ID: restoreTree, Label: "Set them aside", Next: "The changed files are copied into the session's folder, and the tree is put back."},
		},
		Views: []gates.View{{ID: "edits", Title: "What changed", Kind: gates.DiffView, Text: cutDiff(diff)}},
	}, now, nil
}

func (w *inPlace) resolveTree(key, _ string, answer gates.Answer) error {
	switch answer.Choice() {
	case keepEdits:
		return w.adopt(key)
	case restoreTree:
		return w.setAside(key)
	default:
		return engine.UnknownChoice(answer)
	}
}

// adopt makes the tree as it is now the operator's own work.
func (w *inPlace) adopt(key string) error {
	k, err := engine.Step(w.run, key+"/keep", func(ctx context.Context) (keep, error) {
		now, err := w.snapshots.Take(ctx, w.tree)
		if err != nil {
			return keep{}, snapshotFailed(err)
		}
		paths, err := w.snapshots.Changed(w.tree, now)
		return keep{Tree: now, Paths: paths}, snapshotFailed(err)
	})
	if err != nil {
		return err
	}
	w.tree = k.Tree
	w.kept = append(w.kept, k)
	return nil
}

func (w *inPlace) setAside(key string) error {
	kept, err := engine.Step(w.run, key+"/restore", func(ctx context.Context) (string, error) { return w.restore(ctx, w.tree) })
	if err != nil {
		return err
	}
	if kept != "" {
		w.note("The changes that you set aside are in " + kept)
	}
	return nil
}
