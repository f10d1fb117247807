package tui

import (
	"cmp"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/safetext"
)

const (
	mostEditorLines = 12
	// editorLine is a line of the editor that has the focus.
	editorLine part = "text"
)

// An editor is a text field. Enter does nothing in it, so a paste submits nothing.
// It is not Huh's field, which keeps the place of its caret to itself.
type editor struct {
	text string
	// placeholder, if it is set, is shown in place of the usual words while there is no text.
	placeholder string
	// blurred is true while the editor is on show without the focus, and so has no caret.
	blurred bool

	// area is nil until the text has been drawn.
	area *textarea.Model
	room canvas
}

func (e *editor) set(text string) {
	e.text = safetext.Clean(text)
	e.area = nil
}

func (e *editor) blank() bool { return strings.TrimSpace(e.text) == "" }

// update takes a key, a paste or a click.
func (e *editor) update(msg tea.Msg) {
	if e.area == nil {
		return
	}
	before := e.area.Value()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		e.pass(msg)
	case tea.PasteMsg:
		e.pass(tea.PasteMsg{Content: safetext.Clean(msg.Content)})
	case clickMsg:
		if msg.part == editorLine {
			e.area.BeginSelection(msg.column, msg.index)
			e.area.EndSelection()
		}
	}
	// The area has spaces for tabs, which a text that is only looked at must not get.
	if after := e.area.Value(); after != before {
		e.text = after
	}
}

// pass drops the area's command. It would read the clipboard, and nothing may run while a gate waits.
func (e *editor) pass(msg tea.Msg) { *e.area, _ = e.area.Update(msg) }

// view draws the text in about half of a box, and in no more than the lines that are free.
func (e *editor) view(box canvas, free int) []string {
	box.height = clamp(box.height/2+1, 1, min(free, mostEditorLines))
	return e.fill(box)
}

// fill draws the text in all of the room.
func (e *editor) fill(room canvas) []string {
	room.width = max(room.width, minFieldWidth)
	room.height = max(room.height, 1)
	if e.area == nil || e.room != room {
		e.fit(room)
	}
	lines := strings.Split(e.area.View(), "\n")
	cursor := e.area.Cursor()
	for i, line := range lines {
		if i == cursor.Y && !e.blurred {
			line = caret(cursor.X) + line
		}
		lines[i] = clickable(line, target{part: editorLine, index: i})
	}
	return lines
}

// fit gives the area its size and colours, and leaves the caret where it is in the text.
func (e *editor) fit(room canvas) {
	if e.area == nil {
		e.area = newTextArea(e.text)
	}
	e.room = room
	look := textarea.StyleState{Placeholder: room.theme.Muted(), Selection: lipgloss.NewStyle().Reverse(true)}
	e.area.SetStyles(textarea.Styles{Focused: look, Blurred: look})
	e.area.Placeholder = cmp.Or(e.placeholder, "Type or paste here.")
	e.area.SetWidth(room.width)
	e.area.SetHeight(room.height)
	e.pass(tea.WindowSizeMsg{Width: room.width, Height: room.height}) // it scrolls to its caret only in an update
}

func newTextArea(text string) *textarea.Model {
	area := textarea.New()
	area.Prompt = ""
	area.ShowLineNumbers = false
	area.MaxHeight = 0 // or it would take no new line after the 99th
	area.KeyMap.InsertNewline = keys.newLine
	area.KeyMap.Paste.SetEnabled(false)
	area.SetVirtualCursor(false)
	area.Focus()
	area.SetValue(text)
	return &area
}
