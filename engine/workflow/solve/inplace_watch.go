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
	stopAsking  = "keep-always"
	intoAttempt = "attempt"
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
	choices := []string{keepEdits, restoreTree, stopAsking, intoAttempt}
	return engine.Watch{Name: "tree", Choices: choices, Check: w.checkTree, Resolve: w.resolveTree}
}

// look returns the tree as it is now, but for the files that are not watched.
func (w *inPlace) look(ctx context.Context) (string, error) {
	now, err := w.snapshots.Take(ctx, w.tree)
	if err != nil || len(w.unwatched) == 0 {
		return now, err
	}
	return w.snapshots.Overlay(now, w.tree, w.unwatched)
}

func (w *inPlace) checkTree() (*gates.Gate, string, error) {
	now, err := preserved(&w.versions, w.look)(context.Background())
	if err != nil || now == w.tree {
		return nil, "", err
	}
	diff, err := w.snapshots.Diff(w.tree, now)
	if err != nil {
		return nil, "", snapshotFailed(err)
	}
	g := &gates.Gate{
		Kind:  "tree-changed",
		Title: "The work tree has changed",
		Why:   "solve's edit tools did not make these changes: you did, or a command did. Nothing is undone unless you say so.",
		Choices: []gates.Choice{
			{ID: keepEdits, Label: "Keep these changes", Next: "These files count as yours from here on, and no undo touches them."},
			{ID: restoreTree, Label: "Set them aside", Next: "The changed files are copied into the session's folder, and the tree is put back."},
			{ID: stopAsking, Label: "Keep them, and stop asking about these files", Next: "For your notes, or what a check writes. solve leaves them alone."},
		},
		Views: []gates.View{{ID: "edits", Title: "What changed", Kind: gates.DiffView, Text: cutDiff(diff)}},
	}
	if w.attempting() {
		g.Choices = append(g.Choices, gates.Choice{
			ID:    intoAttempt,
			Label: "Count them as the attempt's",
			Next:  "For what a model's command did. They stand if the attempt passes, and are undone if it fails.",
		})
	}
	g.Views = append(g.Views, w.views()...)
	return g, now, nil
}

func (w *inPlace) resolveTree(key, found string, answer gates.Answer) error {
	switch answer.Choice() {
	case keepEdits:
		return w.adopt(key)
	case restoreTree:
		return w.setAside(key, found)
	case stopAsking:
		if err := w.adopt(key); err != nil {
			return err
		}
		w.unwatched = sortedUnion(w.unwatched, w.kept[len(w.kept)-1].Paths)
		return nil
	case intoAttempt:
		w.tree = found
		return nil
	default:
		return engine.UnknownChoice(answer)
	}
}

// adopt makes the tree as it is now the operator's own work.
func (w *inPlace) adopt(key string) error {
	k, err := snapshotStep(&w.versions, key+"/keep", func(ctx context.Context) (keep, error) {
		now, err := w.look(ctx)
		if err != nil {
			return keep{}, err
		}
		paths, err := w.snapshots.Changed(w.tree, now)
		return keep{Tree: now, Paths: paths}, err
	})
	if err != nil {
		return err
	}
	w.tree = k.Tree
	w.kept = append(w.kept, k)
	return nil
}

// setAside undoes just the changes that the operator was shown.
func (w *inPlace) setAside(key, found string) error {
	kept, err := snapshotStep(&w.versions, key+"/restore", func(context.Context) (string, error) {
		names, err := w.snapshots.Changed(found, w.tree)
		if err != nil {
			return "", err
		}
		kept, err := w.keepCopy(found, names)
		if err != nil {
			return "", err
		}
		return kept, undoFailed(swapAll(w.snapshots, found, w.tree))
	})
	if err != nil {
		return err
	}
	if kept != "" {
		w.note("The changes that you set aside are in " + kept)
	}
	return nil
}
