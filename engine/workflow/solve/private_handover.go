package solve

import (
	"context"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/snapshot"
	"gatehouse/gates"
)

// handing is the state of the hand-over.
type handing struct {
	// begun is true from the end of the work on, and discarded if --clean or rm brought that about.
	begun, discarded bool
	// obstructed holds the files whose place something else has taken, until the operator has been asked.
	obstructed []string
	// clashed is true once they have been asked about any file.
	clashed bool
	written handedOver
}

func (w *private) beginEnding(discarded bool) {
	w.begun = true
	w.discarded = discarded
}

// handOver goes in rounds. Each asks about clashes and then writes the files. One that
// the operator saves in between is left as it is, for the next round to ask about.
func (w *private) handOver() (delivery, error) {
	head, err := snapshotStep(&w.versions, "hand-over/head", func(ctx context.Context) (string, error) { return readHead(ctx, w.project) })
	if err != nil {
		return delivery{}, err
	}
	w.written.Head = head
	takenBack, err := snapshotStep(&w.versions, "hand-over/take-back", w.takeBack)
	if err != nil {
		return delivery{}, err
	}
	if takenBack != "" {
		w.note(takenBack)
	}
	writes := w.theirs != w.tree || takenBack != ""
	w.run.Watch(w.clashWatch())
	for n := 1; n == 1 || w.theirs != w.tree; n++ {
		if err := w.deliver(fmt.Sprintf("hand-over/%d", n)); err != nil {
			return delivery{}, err
		}
	}
	d, err := snapshotStep(&w.versions, "hand-over/whole", w.account)
	if err != nil || !writes {
		return d, err
	}
	moved, err := w.catchUp("hand-over/since")
	d.movedOn = moved || w.clashed
	return d, err
}

// A round is the files that are to be handed over.
type round struct {
	Names snapshot.Names `json:"names"`
	// Alike are those that the operator has changed in the very same way.
	Alike snapshot.Names `json:"alike"`
}

func (w *private) planRound(context.Context) (round, error) {
	names, err := w.snapshots.Order(w.theirs, w.tree)
	if err != nil {
		return round{}, err
	}
	now, err := w.snapshots.Glimpse(w.tree, names)
	if err != nil {
		return round{}, err
	}
	unlike, err := w.snapshots.Changed(w.tree, now)
	alike := without(names, unlike)
	slices.Sort(alike)
	return round{Names: names, Alike: alike}, err
}

// deliver gives each file a step of its own, so that none is written a second time after a crash.
func (w *private) deliver(key string) error {
	r, err := guardedStep(&w.versions, key, w.planRound)
	if err != nil {
		return err
	}
	var done []string
	for i, name := range r.Names {
		swapped, err := w.swap(fmt.Sprintf("%s/file/%d", key, i+1), name)
		if err != nil {
			return err
		}
		switch swapped {
		case snapshot.Done:
			done = append(done, name)
		case snapshot.Obstructed:
			w.obstructed = append(w.obstructed, name)
		}
	}
	written, err := snapshotStep(&w.versions, key+"/done", func(context.Context) (handedOver, error) { return w.closeRound(r, done) })
	if err != nil {
		return err
	}
	w.written = written
	w.theirs = written.After
	return nil
}

// closeRound adds a round's files to those of the earlier ones.
func (w *private) closeRound(r round, done []string) (h handedOver, err error) {
	h.Head = w.written.Head
	h.Paths = sortedUnion(w.written.Paths, without(done, r.Alike))
	if h.Before, err = w.snapshots.Overlay(w.theirs, w.written.Before, w.written.Paths); err != nil {
		return h, err
	}
	if h.After, err = w.snapshots.Overlay(w.theirs, w.tree, done); err != nil {
		return h, err
	}
	return h, w.writeSide(handedOverPath(w.run.Folder()), h)
}

func (w *private) swap(key, name string) (snapshot.Swapped, error) {
	return engine.Step(w.run, key, func(context.Context) (snapshot.Swapped, error) {
		swapped, err := w.snapshots.Swap(w.theirs, w.tree, name)
		if err != nil {
			return "", gates.Errorf("write_failed", "the changes are not all in your work tree yet: %v; mend that and resume", err)
		}
		return swapped, nil
	})
}

func sortedUnion(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
