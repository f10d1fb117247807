package tui

import (
	"cmp"

	"gatehouse/gates"
	"gatehouse/internal/texteditor"
)

// A hand holds the operator's own edit of a view, until it is sent as the gate's Editing choice.
// hand_screen.go has its part in the gate's screen.
type hand struct {
	choice gates.Choice
	// text is the working copy. undone and redone hold its earlier and its later versions.
	text           string
	undone, redone []string
	// whole takes the working copy to $EDITOR and back.
	whole editor
	// lent is the working copy as it was when it last went there, or came back.
	lent string
	// bench is nil unless something is being edited.
	bench bench
	// sheet is nil unless the edit is of slices. It outlasts its turns on the bench, for its undoing.
	sheet *sheetBench

	// check asks the workflow what is wrong with a text, and fault is its word on the working copy.
	check func(text string) error
	fault error
}

// newHand returns nil for a gate that cannot be edited.
func newHand(o gates.Opened) *hand {
	choice, editable := o.Gate.Editing()
	if !editable {
		return nil
	}
	h := &hand{choice: choice, text: choice.Text, check: func(string) error { return nil }}
	h.set(cmp.Or(o.Unsent.Edit, choice.Text))
	return h
}

// changed reports whether there is anything to send.
func (h *hand) changed() bool { return h != nil && !texteditor.Same(h.text, h.choice.Text) }

func (h *hand) busy() bool { return h != nil && h.bench != nil }

// set makes a new version of the working copy.
func (h *hand) set(text string) {
	if texteditor.Same(text, h.text) {
		return
	}
	if texteditor.Same(text, h.choice.Text) {
		text = h.choice.Text // the screen then shows the gate's own text, and passages are placed in that
	}
	h.undone = append(h.undone, h.text)
	h.redone = nil
	h.text = text
}

// undo reports whether there was an earlier version.
func (h *hand) undo() bool { return h.shift(&h.undone, &h.redone) }

// redo reports whether there was a later version.
func (h *hand) redo() bool { return h.shift(&h.redone, &h.undone) }

// shift takes the working copy from the end of one list, and leaves the present one on the other.
func (h *hand) shift(from, to *[]string) bool {
	last := len(*from) - 1
	if last < 0 {
		return false
	}
	*to = append(*to, h.text)
	h.text = (*from)[last]
	*from = (*from)[:last]
	return true
}

// addTo adds the working copy, and whatever is on the bench, to what is unsent.
func (h *hand) addTo(u gates.Unsent) gates.Unsent {
	if h.changed() {
		u.Edit = h.text
	}
	if h.busy() {
		return h.bench.addTo(u)
	}
	if h != nil && h.sheet != nil {
		u.Sheet = h.sheet.addTo(u).Sheet
	}
	return u
}
