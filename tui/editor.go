package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"gatehouse/safetext"
)

const mostEditorLines = 12

// An editor is a Huh text field. It never sees Enter, so a paste submits nothing.
type editor struct {
	text string
	// inset is nil until the text has been drawn.
	inset *inset
}

func (e *editor) set(text string) {
	e.text = safetext.Clean(text)
	e.inset = nil
}

func (e *editor) blank() bool { return strings.TrimSpace(e.text) == "" }

func (e *editor) update(msg tea.Msg) {
	if e.inset == nil {
		return
	}
	if paste, ok := msg.(tea.PasteMsg); ok {
		msg = tea.PasteMsg{Content: safetext.Clean(paste.Content)}
	}
	e.inset.update(msg)
}

// view draws the text in about half of a box, and in no more than the lines that are free.
func (e *editor) view(box canvas, free int) []string {
	room := canvas{
		width:  max(box.width, minFieldWidth),
		height: clamp(box.height/2+1, 1, min(free, mostEditorLines)),
		theme:  box.theme,
	}
	// Huh's text field keeps its first theme, and does not grow with its form.
	if e.inset == nil || e.inset.room != room {
		field := huh.NewText().
			Lines(room.height).
			CharLimit(0).
			Placeholder("Type or paste here.").
			ExternalEditor(false).
			Value(&e.text)
		e.inset = newInset(field, room)
	}
	return e.inset.lines()
}
