package engine

import (
	"context"
	"errors"
	"slices"

	"gatehouse/gates"
	"gatehouse/store"
)

// A doneWrite is a write that may have reached the disk.
type doneWrite struct {
	seq  int
	key  string
	part partID
	undo store.Patch
	// was is the part as the session had left it before.
	was string
}

type undoData struct {
	Path string `json:"path"`
	// Problem says why the file was left as it is.
	Problem string `json:"problem,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

func (d undoData) String() string {
	switch {
	case d.Problem != "":
		return d.Path + " was left as it is, because " + d.Problem + "."
	case d.Removed:
		return d.Path + " was removed; its text stays in the session."
	}
	return "What the session wrote to " + d.Path + " after that gate is undone."
}

func (l *ledger) addWrite(r store.Record, d writeData) {
	// A retry that finds the part as it was, and still has its change to make, shows that the last try never landed.
	if tried, retry := l.writes[r.Key]; retry && d.Before == tried.Before && len(d.Undo.Hunks) > 0 {
		l.emptyLastTry(r.Key)
	}
	l.writes[r.Key] = d
	l.written = append(l.written, doneWrite{seq: r.Seq, key: r.Key, part: d.part(), undo: d.Undo, was: l.parts[d.part()]})
}

// emptyLastTry leaves a try with nothing to undo. It keeps its place, because stored
// journals have an undo record for every try.
func (l *ledger) emptyLastTry(key string) {
	for i, w := range slices.Backward(l.written) {
		if w.key == key {
			l.written[i].undo = store.Patch{}
			return
		}
	}
}

// planUndo queues the writes from a record on for undoing, the latest first.
func (l *ledger) planUndo(from int) {
	for i, w := range slices.Backward(l.written) {
		if w.seq < from {
			return
		}
		l.undo = append(l.undo, w)
		l.written = l.written[:i]
	}
}

// undone takes the first write off the queue.
func (l *ledger) undone(d undoData) {
	if len(l.undo) == 0 {
		return
	}
	w := l.undo[0]
	l.undo = l.undo[1:]
	if d.Problem != "" {
		// Earlier writes to that file lie under the one that stays.
		l.undo = slices.DeleteFunc(l.undo, func(earlier doneWrite) bool { return earlier.part.path == w.part.path })
		return
	}
	l.parts[w.part] = w.was
	if d.Removed {
		l.forgetFile(w.part.path)
	}
}

// rewindable reports whether the gate is one of the workflow's own, and has an answer.
func (g gateEntry) rewindable() bool { return g.answer != nil && g.Watch == "" }

// Answered returns the gates that the session can be rewound to, in order.
func (s *Session) Answered() []gates.Closed { return read(s, (*ledger).closed) }

// AnsweredIn is Answered without taking hold of the session. One that cannot be read has none.
func AnsweredIn(st store.Store, id string) []gates.Closed {
	l, _, err := readLedger(st, id)
	if err != nil {
		return nil
	}
	return l.closed()
}

func (l *ledger) closed() []gates.Closed {
	var all []gates.Closed
	for _, g := range l.gates {
		if g.rewindable() {
			all = append(all, gates.Closed{Gate: g.Gate, Answer: *g.answer})
		}
	}
	return all
}

// Rewind sets aside all from an answered gate on, so that the next run opens that gate
// again. It returns a line on each file that had been written since. No run may be live.
func (s *Session) Rewind(ctx context.Context, dir, gate string) ([]string, error) {
	to := read(s, func(l *ledger) gateEntry {
		g, _ := l.answered(gate)
		return g
	})
	if !to.rewindable() {
		return nil, gates.Errorf("gate_not_found", "session %s has no answered gate %q; `gatehouse rewind %s` lists those that it has", s.id, gate, s.id)
	}
	s.workIn(dir, nil)
	// What was typed there comes back, for the operator to change.
	if err := s.keepUnsent(to.key, typedFor(to.Gate, *to.answer)); err != nil {
		return nil, err
	}
	if err := s.append(voidRecord, "", voidData{From: to.seq, Rewind: true}); err != nil {
		return nil, err
	}
	return s.undoWrites(ctx)
}

var errMisfit = errors.New("it has been edited where the session wrote")

// undoWrites works through the queue, and returns the last word on each file.
func (s *Session) undoWrites(ctx context.Context) ([]string, error) {
	var notes []string
	noteAt := map[string]int{}
	for {
		pending := read(s, func(l *ledger) []doneWrite { return l.undo })
		if len(pending) == 0 {
			return notes, nil
		}
		d := s.undoWrite(ctx, pending[0])
		if ctx.Err() != nil {
			return notes, ctx.Err()
		}
		if err := s.append(undoRecord, "", d); err != nil {
			return notes, err
		}
		if i, seen := noteAt[d.Path]; seen {
			notes[i] = d.String()
			continue
		}
		noteAt[d.Path] = len(notes)
		notes = append(notes, d.String())
	}
}

// undoWrite says what came of it. A file that cannot be put back is no failure of the session.
func (s *Session) undoWrite(ctx context.Context, w doneWrite) undoData {
	d := undoData{Path: w.part.path}
	path, err := store.Confine(s.dir, d.Path)
	if err != nil {
		d.Problem = err.Error()
		return d
	}
	err = s.store.Update(ctx, path, func(text string) (string, error) {
		was, fits := w.undo.Apply(text)
		if !fits {
			return "", errMisfit
		}
		if s.Spare != nil && was != text {
			if err := s.Spare(path, text, was); err != nil {
				return "", err
			}
		}
		d.Removed = was == ""
		return was, nil
	})
	if err != nil {
		d.Problem = err.Error()
	}
	return d
}
