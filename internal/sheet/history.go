package sheet

import (
	"errors"
	"slices"

	"gatehouse/gates"
)

// mostUndos bounds the history, which is saved with every key.
const mostUndos = 50

// Resume goes on from edits that were kept. It returns the Fault of their text.
func (e *Editor) Resume(u gates.Unsent) error {
	if u.Sheet != nil {
		e.undo = slices.Clone(u.Sheet.Undo)
		e.redo = slices.Clone(u.Sheet.Redo)
	}
	if u.Edit != "" {
		e.load(u.Edit)
	}
	return e.fault
}

// Keep returns u with what Resume needs.
func (e *Editor) Keep(u gates.Unsent) gates.Unsent {
	u.Edit = ""
	u.Sheet = nil
	if e.Changed() {
		u.Edit = e.Text()
	}
	if len(e.undo) > 0 || len(e.redo) > 0 {
		u.Sheet = &gates.SheetWork{Undo: slices.Clone(e.undo), Redo: slices.Clone(e.redo)}
	}
	return u
}

// record starts a step, before the change is made.
func (e *Editor) record(did string) {
	e.undo = append(e.undo[max(len(e.undo)-mostUndos+1, 0):], gates.Version{Text: e.Text(), Before: did})
	e.redo = nil
}

// earlier returns the version that Undo goes back to. Before the oldest step comes the gate's own plan.
func (e *Editor) earlier() (v gates.Version, found bool) {
	switch {
	case len(e.undo) > 0:
		return e.undo[len(e.undo)-1], true
	case e.Changed():
		return gates.Version{Text: e.Base.Text(), Before: "Every earlier edit"}, true
	}
	return gates.Version{}, false
}

// Latest says what the last operation did, or is empty if there is none to undo.
func (e *Editor) Latest() string {
	v, _ := e.earlier()
	return v.Before
}

// Undo takes back the Latest operation.
func (e *Editor) Undo() error {
	v, found := e.earlier()
	if !found {
		return errors.New("there is nothing to undo")
	}
	e.undo = e.undo[:max(len(e.undo)-1, 0)]
	e.redo = append(e.redo, gates.Version{Text: e.Text(), Before: v.Before})
	e.load(v.Text)
	return nil
}

// Redo brings back what Undo took, which is then the Latest operation.
func (e *Editor) Redo() error {
	last := len(e.redo) - 1
	if last < 0 {
		return errors.New("nothing has been undone")
	}
	v := e.redo[last]
	e.redo = e.redo[:last]
	e.undo = append(e.undo, gates.Version{Text: e.Text(), Before: v.Before})
	e.load(v.Text)
	return nil
}

// Complete is Set for a field that is asked for after an addition or a split. It is undone with that.
func (e *Editor) Complete(id string, f Field, text string) error {
	undo := slices.Clone(e.undo)
	err := e.Set(id, f, text)
	if len(undo) > 0 {
		e.undo = undo
	}
	return err
}
