package tui

import (
	"gatehouse/gates"
	"gatehouse/internal/texteditor"
)

// A hand holds the operator's own edit of a view, until it is sent as the gate's Editing choice.
// hand_screen.go has its part in the gate's screen.
type hand struct {
	choice gates.Choice
	// text is the working copy, as versions has it.
	text     string
	versions versions
	// whole takes the working copy to $EDITOR and back.
	whole editor
	// lent is the working copy as it was when it last went there, or came back.
	lent string
	// bench is nil unless something is being edited.
	bench bench
	// sheet is nil unless the edit is of slices. It is then the versions too, so that the gate and
	// the table share one history.
	sheet *sheetBench

	// check asks the workflow what is wrong with a text, and fault is its word on the working copy.
	check func(text string) error
	fault error
	// placed has the parts of the fault that are pinned to passages.
	placed []placedFault
}

// versions are a working copy and its history. Undo and Redo report whether there was a step to take.
type versions interface {
	Text() string
	Set(text string)
	Undo() bool
	Redo() bool
	// Keep adds what a crash must not lose.
	Keep(u gates.Unsent) gates.Unsent
}

// newHand returns nil for a gate that cannot be edited.
func newHand(o gates.Opened) *hand {
	choice, editable := o.Gate.Editing()
	if !editable {
		return nil
	}
	h := &hand{choice: choice, check: func(string) error { return nil }}
	h.hold(texteditor.Resume(choice.Text, o.Unsent))
	return h
}

func (h *hand) hold(v versions) {
	h.versions = v
	h.text = v.Text()
}

// changed reports whether there is anything to send.
func (h *hand) changed() bool { return h != nil && !texteditor.Same(h.text, h.choice.Text) }

func (h *hand) busy() bool { return h != nil && h.bench != nil }

// set makes a new version of the working copy.
func (h *hand) set(text string) {
	h.versions.Set(text)
	h.text = h.versions.Text()
}

// step takes one of undo or redo, and reports whether there was any.
func (h *hand) step(take func() bool) bool {
	taken := take()
	h.text = h.versions.Text()
	return taken
}

// addTo adds the working copy, and whatever is on the bench, to what is unsent.
func (h *hand) addTo(u gates.Unsent) gates.Unsent {
	if h == nil {
		return u
	}
	u = h.versions.Keep(u)
	if h.busy() {
		return h.bench.addTo(u)
	}
	return u
}
