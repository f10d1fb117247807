package solve

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"gatehouse/engine/repo"
	"gatehouse/store"
)

// A flight is a side file that says what the tree may hold, for whoever comes after a crash.
type flight struct {
	// Base is what undoing the attempt in hand leads to, if there is one.
	Base string `json:"base"`
	Tree string `json:"tree"`
	// Busy is true unless we left in good order, or wait at a gate.
	Busy bool `json:"busy"`
}

func flightPath(folder string) string { return filepath.Join(folder, "flight.json") }

func readFlight(folder string) flight {
	var f flight
	data, _ := os.ReadFile(flightPath(folder)) // with no file, nothing was under way
	_ = json.Unmarshal(data, &f)
	return f
}

// fly brings the flight up to date.
func (w *inPlace) fly(busy bool) error {
	f := flight{Tree: w.tree, Busy: busy}
	if w.attempting() {
		var err error
		if f.Base, err = w.resolve(*w.base); err != nil {
			return err
		}
	}
	if f == readFlight(w.run.Folder()) {
		return nil
	}
	data, _ := json.Marshal(f) // plain data
	return store.WriteFile(flightPath(w.run.Folder()), data, 0o600)
}

// leave says that whatever changes in the tree from now on is the operator's doing.
func (w *inPlace) leave() {
	if w.awake && !w.unsettled {
		_ = w.fly(false) // at worst, a resume sets aside what it should have asked about
	}
}

// wake runs first after a resume. If the last process died at work, it restores the latest snapshot.
func (w *inPlace) wake() error {
	if readFlight(w.run.Folder()).Busy {
		head, err := readHead(context.Background(), w.project)
		if err != nil || head != w.commit {
			w.awake = true
			return err // the watch asks
		}
		kept, err := w.restore(context.Background(), w.tree)
		if err != nil {
			return err
		}
		if kept != "" {
			w.run.Notify(true, "The last run died at work, so the latest snapshot is restored. What was in the tree is kept in %s", kept)
		}
	}
	w.awake = true
	return w.fly(w.attempting())
}

// InFlight reports whether the work tree may hold an unfinished attempt of the session in folder.
func InFlight(folder string) bool { return readFlight(folder).Base != "" }

// Abandon undoes the files that such an attempt changed, and returns the folder that keeps them.
func Abandon(ctx context.Context, dir, folder string) (kept string, err error) {
	f := readFlight(folder)
	if f.Base == "" {
		return "", nil
	}
	snapshots := newSnapshots(repo.View{Root: dir}, folder)
	now, err := snapshots.Take(ctx, f.Tree)
	if err != nil {
		return "", err
	}
	attempted, err := snapshots.Changed(f.Base, f.Tree)
	if err != nil {
		return "", err
	}
	without, err := snapshots.Overlay(now, f.Base, attempted)
	if err != nil {
		return "", err
	}
	if kept, err = snapshots.Restore(ctx, without, undoneFolder(folder)); err != nil {
		return kept, err
	}
	return kept, os.Remove(flightPath(folder))
}
