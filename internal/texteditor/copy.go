package texteditor

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/gates"
)

// The history is saved with every key, so it is bounded. Undo and redo only move its steps about.
const (
	mostSteps = 50
	mostBytes = 256 << 10
)

// A Copy is a document as the operator has changed it so far, with the steps that lead back and forth.
type Copy struct {
	original string
	text     string
	history  gates.History
}

// Resume returns the copy of a document that was kept, or a fresh one if none was.
func Resume(original string, u gates.Unsent) *Copy {
	c := &Copy{original: original}
	c.text = c.settled(cmp.Or(u.Edit, original))
	if u.History != nil {
		c.history = *u.History
	}
	return c
}

// Keep returns u with what Resume needs.
func (c *Copy) Keep(u gates.Unsent) gates.Unsent {
	u.Edit = ""
	u.History = nil
	if c.text != c.original {
		u.Edit = c.text
	}
	if len(c.history.Undo) > 0 || len(c.history.Redo) > 0 {
		u.History = new(c.history)
	}
	return u
}

// Text returns the document as it stands.
func (c *Copy) Text() string { return c.text }

// settled returns the original for a text that is the Same, so that places in the one are places in the other.
func (c *Copy) settled(text string) string {
	if Same(text, c.original) {
		return c.original
	}
	return text
}

// Set makes a new version, unless the text is the Same.
func (c *Copy) Set(text string) {
	if Same(text, c.text) {
		return
	}
	c.history.Redo = nil
	c.moveTo(c.settled(text), &c.history.Undo)
	c.history.Undo = bounded(c.history.Undo)
}

// Undo reports whether there was an earlier version. Before the oldest step comes the original.
func (c *Copy) Undo() bool {
	earlier, found := c.pop(&c.history.Undo)
	if !found {
		earlier = c.original
	}
	if earlier == c.text {
		return false
	}
	c.moveTo(earlier, &c.history.Redo)
	return true
}

// Redo reports whether there was a later version.
func (c *Copy) Redo() bool {
	later, found := c.pop(&c.history.Redo)
	if found {
		c.moveTo(later, &c.history.Undo)
	}
	return found
}

// pop takes the last step off a list, and returns the text that it leads to. A step that does
// not fit the text comes from a damaged file, and so the rest go with it.
func (c *Copy) pop(steps *[]gates.Patch) (text string, found bool) {
	last := len(*steps) - 1
	if last < 0 {
		return "", false
	}
	var edits []udiff.Edit
	for _, p := range (*steps)[last] {
		edits = append(edits, udiff.Edit{Start: p.Start, End: p.End, New: p.Text})
	}
	text, err := udiff.Apply(c.text, edits)
	if err != nil {
		*steps = nil
		return "", false
	}
	*steps = (*steps)[:last]
	return text, true
}

// moveTo makes a text the present one, and adds the way back to a list. The list is made anew,
// because what Keep has returned shares it.
func (c *Copy) moveTo(text string, steps *[]gates.Patch) {
	var back gates.Patch
	for _, edit := range udiff.Lines(text, c.text) {
		back = append(back, gates.Passage{Start: edit.Start, End: edit.End, Text: edit.New})
	}
	*steps = append(slices.Clone(*steps), back)
	c.text = text
}

// bounded drops the oldest steps, and never the latest.
func bounded(steps []gates.Patch) []gates.Patch {
	for len(steps) > mostSteps || len(steps) > 1 && bytesIn(steps) > mostBytes {
		steps = steps[1:]
	}
	return steps
}

func bytesIn(steps []gates.Patch) int {
	n := 0
	for _, p := range slices.Concat(steps...) {
		n += len(p.Text)
	}
	return n
}
