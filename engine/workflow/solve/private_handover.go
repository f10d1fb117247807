package solve

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/snapshot"
	"gatehouse/gates"
	"gatehouse/store"
)

// handing is the state of the hand-over.
type handing struct {
	// begun is true from the end of the work on.
	begun bool
	// obstructed holds the files whose place something else has taken, until the operator has been asked.
	obstructed []string
	// clashed holds, sorted, those that they have been asked about.
	clashed []string
}

func (w *private) beginEnding() { w.begun = true }

// handOver goes in rounds. Each asks about clashes and then writes the files. One that
// the operator saves in between is left as it is, for the next round to ask about.
func (w *private) handOver() (delivery, error) {
	if err := w.recallHandedOver(); err != nil {
		return delivery{}, err
	}
	wanted := w.theirs != w.tree
	w.run.Watch(w.clashWatch())
	for round := 1; w.theirs != w.tree; round++ {
		if err := w.deliver(fmt.Sprintf("hand-over/%d", round)); err != nil {
			return delivery{}, err
		}
	}
	all, err := snapshotStep(&w.versions, "hand-over/whole", func(context.Context) (whole, error) { return w.sinceOrigin(w.tree) })
	if err != nil || !wanted {
		return delivery{whole: all}, err
	}
	moved, err := w.catchUp("hand-over/since")
	return delivery{whole: all, movedOn: moved || len(w.clashed) > 0}, err
}

// deliver gives each file a step of its own, so that none is written a second time after a crash.
func (w *private) deliver(key string) error {
	names, err := guardedStep(&w.versions, key, func(context.Context) (snapshot.Names, error) { return w.snapshots.Order(w.theirs, w.tree) })
	if err != nil {
		return err
	}
	var done []string
	for i, name := range names {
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
	theirs, err := snapshotStep(&w.versions, key+"/done", func(context.Context) (string, error) {
		theirs, err := w.snapshots.Overlay(w.theirs, w.tree, done)
		if err != nil {
			return "", err
		}
		return theirs, w.noteHandedOver(theirs)
	})
	if err == nil {
		w.theirs = theirs
	}
	return err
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

// A rewind, or a higher budget after a stop, goes back to before a hand-over. A side file
// outlives that, and tells the next hand-over which of the operator's files are our doing.

func handedOverPath(folder string) string { return filepath.Join(folder, "handed-over.json") }

// noteHandedOver leaves out the files that clashed, since those may hold the operator's work.
func (w *private) noteHandedOver(theirs string) error {
	origin, err := w.resolve(w.start)
	if err != nil {
		return err
	}
	written, err := w.snapshots.Changed(origin, theirs)
	if err != nil {
		return err
	}
	data, _ := json.Marshal(keep{Tree: theirs, Paths: without(written, w.clashed)}) // plain data
	return store.WriteFile(handedOverPath(w.run.Folder()), data, 0o600)
}

func (w *private) recallHandedOver() error {
	theirs, err := snapshotStep(&w.versions, "hand-over/earlier", func(context.Context) (string, error) {
		var earlier keep
		data, _ := os.ReadFile(handedOverPath(w.run.Folder())) // there is usually none
		_ = json.Unmarshal(data, &earlier)
		if len(earlier.Paths) == 0 {
			return w.theirs, nil
		}
		// A file that the operator has changed since, even back again, is theirs.
		now, err := w.snapshots.Glimpse(earlier.Tree, earlier.Paths)
		if err != nil {
			return "", err
		}
		edited, err := w.snapshots.Changed(earlier.Tree, now)
		if err != nil {
			return "", err
		}
		return w.snapshots.Overlay(w.theirs, earlier.Tree, without(earlier.Paths, edited))
	})
	if err == nil {
		w.theirs = theirs
	}
	return err
}

func sortedUnion(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
