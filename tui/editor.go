package tui

import (
	"cmp"
	"strings"
	"unicode/utf8"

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
	e.text = safetext.Visible(text)
	e.area = nil
}

func (e *editor) blank() bool { return strings.TrimSpace(e.text) == "" }

// update takes a key, a paste or a click.
func (e *editor) update(msg tea.Msg) {
	if e.area == nil {
		return
	}
	before := e.shown()
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		e.pass(msg)
	case tea.PasteMsg:
		e.pass(tea.PasteMsg{Content: safetext.Visible(msg.Content)})
	case clickMsg:
		if msg.part == editorLine {
			e.area.BeginSelection(msg.column, msg.index)
			e.area.EndSelection()
		}
	}
	if after := e.shown(); after.text != before.text {
		e.text = changeBetween(before, after).applyTo(e.text)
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
	area.SetValue(asShown(text))
	return &area
}

// tabAsShown is what the area makes of a tab.
const tabAsShown = "    "

// The area cannot hold every character. So the editor keeps the text itself, and takes from the
// area only what each key has changed.
var standIns = strings.NewReplacer("\t", tabAsShown, "\uFFFD", "⍰")

// asShown returns a text as the area holds it.
func asShown(text string) string { return standIns.Replace(text) }

// A showing is the area's text at one moment, with the number of runes before its caret.
type showing struct {
	text  string
	caret int
}

func (e *editor) shown() showing {
	s := showing{text: e.area.Value(), caret: e.area.Column()}
	for _, line := range strings.Split(s.text, "\n")[:e.area.Line()] {
		s.caret += utf8.RuneCountInString(line) + len("\n")
	}
	return s
}

// An areaChange puts words in place of the area's runes from start up to end.
type areaChange struct {
	start, end int
	words      string
}

// changeBetween starts a change no later than the caret, which alone tells a space from the tab beside it.
func changeBetween(before, after showing) areaChange {
	was := []rune(before.text)
	now := []rune(after.text)
	start := 0
	for start < min(before.caret, after.caret) && was[start] == now[start] {
		start++
	}
	for min(len(was), len(now)) > start && was[len(was)-1] == now[len(now)-1] {
		was = was[:len(was)-1]
		now = now[:len(now)-1]
	}
	return areaChange{start: start, end: len(was), words: string(now[start:])}
}

// applyTo makes the change in the text that the area stands for.
func (c areaChange) applyTo(text string) string {
	above, _ := cutAsShown(text, c.start)
	_, below := cutAsShown(text, c.end)
	return above + c.words + below
}

// cutAsShown parts a text after so many of the area's runes. A tab that is cut in two becomes its spaces.
func cutAsShown(text string, runes int) (above, below string) {
	for at, r := range text {
		if runes == 0 {
			return text[:at], text[at:]
		}
		if r != '\t' {
			runes--
			continue
		}
		if runes < len(tabAsShown) {
			return text[:at] + tabAsShown[:runes], tabAsShown[runes:] + text[at+1:]
		}
		runes -= len(tabAsShown)
	}
	return text, ""
}
