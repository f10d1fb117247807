package solve

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"gatehouse/engine/repo"
	"gatehouse/engine/snapshot"
	"gatehouse/gates"
)

// A flight is a side file that says what of ours the tree may hold, for whoever comes after a crash.
type flight struct {
	// Base is what undoing the attempt in hand leads to, if there is one.
	Base string `json:"base"`
	Tree string `json:"tree"`
	// Next is the snapshot that we were changing the files to, which the journal may not have.
	Next string `json:"next,omitempty"`
}

func flightPath(folder string) string { return filepath.Join(folder, "flight.json") }

func readFlight(folder string) flight {
	var f flight
	data, _ := os.ReadFile(flightPath(folder)) // with no file, nothing was under way
	_ = json.Unmarshal(data, &f)
	return f
}

// fly brings the flight up to date.
func (w *inPlace) fly(next string) error {
	f := flight{Tree: w.tree, Next: next}
	if w.attempting() {
		var err error
		if f.Base, err = w.resolve(*w.base); err != nil {
			return err
		}
	}
	if f == readFlight(w.run.Folder()) {
		return nil
	}
	return w.writeSide(flightPath(w.run.Folder()), f)
}

// moveTo changes the files that differ in another snapshot. One that somebody has saved
// meanwhile stays as it is, and so the watch asks about it.
func (w *inPlace) moveTo(next string) error {
	if next == w.tree {
		return nil
	}
	if err := w.fly(next); err != nil {
		return err
	}
	err := swapAll(w.snapshots, w.tree, next)
	if err == nil {
		return nil
	}
	return errors.Join(undoFailed(swapAll(w.snapshots, next, w.tree)), err)
}

func swapAll(snapshots *snapshot.Store, from, to string) error {
	names, err := snapshots.Order(from, to)
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := snapshots.Swap(from, to, name); err != nil {
			return err
		}
	}
	return nil
}

func undoFailed(err error) error {
	if err == nil {
		return nil
	}
	return gates.Errorf("undo_failed", "the work tree could not be put back: %v. Nothing more was tried; mend that and resume", err)
}

// leave keeps a change that is half made in the flight, for wake to find.
func (w *inPlace) leave() {
	if f := readFlight(w.run.Folder()); !w.awake || f.Next != "" && f.Tree == w.tree {
		return
	}
	_ = w.fly("") // at worst, --clean undoes less than it could
}

// wake runs first after a resume. It takes back a change of ours that never reached the journal.
func (w *inPlace) wake() error {
	if f := readFlight(w.run.Folder()); f.Next != "" && f.Tree == w.tree {
		if err := undoFailed(swapAll(w.snapshots, f.Next, f.Tree)); err != nil {
			return err
		}
	}
	w.awake = true
	return snapshotFailed(errors.Join(w.fly(""), w.preserve()))
}

// InFlight reports whether the work tree may hold an unfinished attempt of the session in folder.
func InFlight(folder string) bool { return readFlight(folder).Base != "" }

// Abandon undoes the files that such an attempt changed, but for those that have been
// edited since. It returns the folder that keeps the attempt's versions.
func Abandon(_ context.Context, dir, folder string) (kept string, err error) {
	f := readFlight(folder)
	if f.Base == "" {
		return "", nil
	}
	snapshots := newSnapshots(repo.View{Root: dir}, folder)
	attempted, err := snapshots.Changed(f.Base, f.Tree)
	if err != nil {
		return "", err
	}
	if kept, err = snapshots.Keep(f.Tree, attempted, UndoneFolder(folder)); err != nil {
		return "", err
	}
	if f.Next != "" {
		if err := swapAll(snapshots, f.Next, f.Tree); err != nil {
			return kept, err
		}
	}
	if err := swapAll(snapshots, f.Tree, f.Base); err != nil {
		return kept, err
	}
	return kept, os.Remove(flightPath(folder))
}
