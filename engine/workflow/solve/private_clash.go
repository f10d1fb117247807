package solve

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/snapshot"
	"gatehouse/gates"
)

// mergeEdits is the choice that tree-changed has at a hand-over alone.
const mergeEdits = "merge"

// A clash is the files that both the operator and the session have changed, each in their own way.
type clash struct {
	// found is the snapshot w.theirs, with the operator's version of those files.
	found string
	// edited are the files, and obstructed those whose place the operator has given to something else.
	edited, obstructed []string
	// merged holds the edited ones in which the two changes do not overlap.
	merged map[string]*snapshot.File
}

func (c clash) names() []string { return sortedUnion(c.edited, c.obstructed) }

func (w *private) clashWatch() engine.Watch {
	return engine.Watch{Name: "clash", Choices: []string{keepEdits, restoreTree, mergeEdits}, Check: w.checkClash, Resolve: w.resolveClash}
}

func (w *private) checkClash() (*gates.Gate, string, error) {
	c, err := preserved(&w.versions, w.findClash)(context.Background())
	if err != nil || len(c.names()) == 0 {
		return nil, "", err
	}
	g, err := w.clashGate(c)
	return &g, c.found, snapshotFailed(err)
}

// findClash looks only at the files that are to be written, so the operator's other work never holds up an answer.
func (w *private) findClash(ctx context.Context) (clash, error) {
	ours, err := w.snapshots.Changed(w.theirs, w.tree)
	if err != nil {
		return clash{}, err
	}
	now, err := w.snapshots.Glimpse(w.theirs, ours)
	if err != nil {
		return clash{}, err
	}
	unlikeOurs, err := w.snapshots.Changed(w.tree, now)
	if err != nil {
		return clash{}, err
	}
	found, err := w.snapshots.Overlay(w.theirs, now, unlikeOurs)
	if err != nil {
		return clash{}, err
	}
	return w.clashIn(ctx, found)
}

func (w *private) clashIn(ctx context.Context, found string) (clash, error) {
	edited, err := w.snapshots.Changed(w.theirs, found)
	if err != nil {
		return clash{}, err
	}
	c := clash{found: found, edited: edited, obstructed: without(w.obstructed, edited), merged: map[string]*snapshot.File{}}
	for _, name := range edited {
		merged, err := w.snapshots.Merge(ctx, snapshot.Sides{Base: w.theirs, One: found, Other: w.tree}, name)
		if err != nil {
			return clash{}, err
		}
		if merged != nil {
			c.merged[name] = merged
		}
	}
	return c, nil
}

func (w *private) clashGate(c clash) (gates.Gate, error) {
	views, err := w.clashViews(c)
	g := gates.Gate{
		Kind:  "tree-changed",
		Title: "Your edits clash with solve's",
		Why: fmt.Sprintf("You and solve have both changed %s. Whichever version gives way is kept in the session's folder, "+
			"and solve's other changes are applied in any case.", nameSome(c.names())),
		Choices: []gates.Choice{{ID: keepEdits, Label: "Keep yours", Next: "These files stay as you have them, without solve's changes."}},
		Views:   views,
	}
	if len(c.edited) > 0 {
		g.Choices = append(g.Choices, gates.Choice{ID: restoreTree, Label: "Take solve's", Next: "Your versions are set aside, and solve's replace them."})
	}
	if len(c.merged) > 0 {
		next := "Each file gets both changes, as Merged shows."
		if len(c.merged) < len(c.names()) {
			next = "Files whose changes do not overlap get both, as Merged shows. The others stay as you have them."
		}
		g.Choices = append(g.Choices, gates.Choice{ID: mergeEdits, Label: "Merge the two", Next: next})
	}
	return g, err
}

func (w *private) clashViews(c clash) ([]gates.View, error) {
	ours, err := w.snapshots.Overlay(w.theirs, w.tree, c.names())
	if err != nil {
		return nil, err
	}
	merged, err := w.snapshots.With(w.theirs, c.merged)
	if err != nil {
		return nil, err
	}
	var views []gates.View
	for _, side := range []struct{ id, title, tree string }{
		{id: "edits", title: "Yours", tree: c.found},
		{id: "diff", title: "solve's", tree: ours},
		{id: "merged", title: "Merged", tree: merged},
	} {
		diff, err := w.snapshots.Diff(w.theirs, side.tree)
		if err != nil {
			return nil, err
		}
		if diff != "" {
			views = append(views, gates.View{ID: side.id, Title: side.title, Kind: gates.DiffView, Text: cutDiff(diff)})
		}
	}
	return append(views, c.table()), nil
}

func (c clash) table() gates.View {
	v := gates.Table("files", "Files", "File", "The two changes")
	for _, name := range c.names() {
		how := "cannot be merged"
		switch {
		case c.merged[name] != nil:
			how = "can be merged"
		case slices.Contains(c.obstructed, name):
			how = "a file or folder of yours is in its way, and stays"
		}
		v.Add("", name, how)
	}
	return v
}

// nameSome lists the first few files, and counts the rest.
func nameSome(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// A settlement is what an answer to a clash comes to.
type settlement struct {
	Edits keep `json:"edits"`
	// Tree is what is now to be handed over.
	Tree  string   `json:"tree"`
	Notes []string `json:"notes"`
}

func (w *private) resolveClash(key, found string, answer gates.Answer) error {
	s, err := snapshotStep(&w.versions, key+"/settle", func(ctx context.Context) (settlement, error) {
		c, err := w.clashIn(ctx, found)
		if err != nil {
			return settlement{}, err
		}
		return w.settle(c, answer.Choice())
	})
	if err != nil {
		return err
	}
	w.theirs = found
	w.tree = s.Tree
	w.kept = append(w.kept, s.Edits)
	w.obstructed = nil
	w.clashed = true
	for _, note := range s.Notes {
		w.note(note)
	}
	return nil
}

// settle writes none of the operator's files, but it keeps a copy of each version that is to give way.
func (w *private) settle(c clash, choice string) (settlement, error) {
	var replaced []string
	merged := map[string]*snapshot.File{}
	switch choice {
	case restoreTree:
		replaced = c.edited
	case mergeEdits:
		merged = c.merged
		replaced = slices.DeleteFunc(slices.Clone(c.edited), func(name string) bool { return merged[name] == nil })
	}
	stay := without(c.names(), replaced)
	tree, err := w.snapshots.Overlay(w.tree, c.found, stay)
	if err != nil {
		return settlement{}, err
	}
	s := settlement{Edits: keep{Tree: c.found, Paths: c.edited}}
	if s.Tree, err = w.snapshots.With(tree, merged); err != nil {
		return settlement{}, err
	}
	for _, aside := range []struct {
		note, tree string
		names      []string
	}{
		{note: "You kept your own %s, and solve's version is in %s", tree: w.tree, names: stay},
		{note: "Your %s from before the hand-over is in %s", tree: c.found, names: replaced},
	} {
		folder, err := w.keepCopy(aside.tree, aside.names)
		if err != nil {
			return settlement{}, err
		}
		if folder != "" {
			s.Notes = append(s.Notes, fmt.Sprintf(aside.note, nameSome(aside.names), folder))
		}
	}
	return s, nil
}
