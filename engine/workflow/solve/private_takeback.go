package solve

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"gatehouse/engine/snapshot"
)

// A rewind, or a higher budget after a stop, goes back to before a hand-over. A side file
// outlives that, and tells the session which of the operator's files are its own doing.

// handedOver holds the files that a hand-over has written, as they were before it and after.
type handedOver struct {
	Before string         `json:"before"`
	After  string         `json:"after"`
	Paths  snapshot.Names `json:"paths"`
	// Head is the operator's commit before the first write.
	Head string `json:"head"`
}

func handedOverPath(folder string) string { return filepath.Join(folder, "handed-over.json") }

// voidHandOver returns the files of such a hand-over that are still as it left them. There are
// none once HEAD has moved, since the operator may have committed them.
func (w *private) voidHandOver(ctx context.Context) (handedOver, error) {
	var h handedOver
	data, _ := os.ReadFile(handedOverPath(w.run.Folder())) // there is usually none
	_ = json.Unmarshal(data, &h)
	if len(h.Paths) == 0 {
		return handedOver{}, nil
	}
	if head, err := readHead(ctx, w.project); err != nil || head != h.Head {
		return handedOver{}, err
	}
	now, err := w.snapshots.Glimpse(h.After, h.Paths)
	if err != nil {
		return handedOver{}, err
	}
	edited, err := w.snapshots.Changed(h.After, now)
	h.Paths = without(h.Paths, edited)
	return h, err
}

// takeBack gives those files the versions that they replaced, and returns a note on any that
// will not be written again as they are. Discarding a session leaves what it has written.
func (w *private) takeBack(ctx context.Context) (note string, err error) {
	void, err := w.voidHandOver(ctx)
	if err != nil || len(void.Paths) == 0 || w.discarded {
		return "", err
	}
	unlike, err := w.snapshots.Changed(void.After, w.tree)
	if err != nil {
		return "", err
	}
	writtenAgain := without(void.Paths, unlike)
	dropped := without(void.Paths, writtenAgain)
	kept, err := w.keepCopy(void.After, dropped)
	if err != nil {
		return "", err
	}
	if len(dropped) > 0 {
		note = fmt.Sprintf("An earlier hand-over of %s is taken back", nameSome(dropped))
	}
	if kept != "" {
		note += ", and kept in " + kept
	}
	before, err := w.snapshots.Overlay(void.After, void.Before, void.Paths)
	if err != nil {
		return "", err
	}
	return note, swapAll(w.snapshots, void.After, before)
}

// asIfTakenBack returns a snapshot of the operator's tree without the work of a void hand-over.
func (w *private) asIfTakenBack(ctx context.Context, now string) (string, error) {
	if w.begun {
		return now, nil
	}
	void, err := w.voidHandOver(ctx)
	if err != nil || len(void.Paths) == 0 {
		return now, err
	}
	return w.snapshots.Overlay(now, void.Before, void.Paths)
}
