package tui

import (
	"slices"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"golang.org/x/text/width"
)

// bind also takes the full-width form of each key, which is what an input method sends.
func bind(label, does string, names ...string) key.Binding {
	all := slices.Clone(names)
	for _, name := range names {
		switch {
		case name == "space":
			all = append(all, width.Widen.String(" "))
		case len(name) == 1:
			all = append(all, width.Widen.String(name))
		}
	}
	return key.NewBinding(key.WithKeys(all...), key.WithHelp(label, does))
}

// digitOf returns the number of a key that matches keys.number.
func digitOf(msg tea.KeyPressMsg) int {
	n, _ := strconv.Atoi(halfWidth(msg.String()))
	return n
}

func halfWidth(text string) string { return width.Narrow.String(text) }

// keys is the one list that the handlers, the footer and the help all read.
var keys = struct {
	up, down, left, right, pageUp, pageDown, top, bottom key.Binding
	search, next, previous, outline, trace, retrace      key.Binding
	source, sourceInEditor, nextPin, previousPin         key.Binding
	edit, undo, redo                                     key.Binding
	comment, ask, copy, copyAll                          key.Binding
	focus, number, toggle, enter, newLine, editor, back  key.Binding
	rewind, pause, help, suspend, quit, interrupt        key.Binding
}{
	up:             bind("↑ k", "up a passage, row or choice", "up", "k"),
	down:           bind("↓ j", "down a passage, row or choice", "down", "j"),
	left:           bind("← h", "previous view", "left", "h"),
	right:          bind("→ l", "next view", "right", "l"),
	pageUp:         bind("pgup b ctrl+u", "page up; in a table, the row's detail", "pgup", "b", "ctrl+u", "ctrl+b"),
	pageDown:       bind("pgdn space ctrl+d", "page down; in a table, the row's detail", "pgdown", "space", "ctrl+d", "ctrl+f"),
	top:            bind("home g", "to the top", "home", "g"),
	bottom:         bind("end G", "to the end", "end", "G"),
	search:         bind("/", "search every view", "/"),
	next:           bind("n", "next match", "n"),
	previous:       bind("N", "previous match", "N"),
	outline:        bind("o", "outline: jump to a heading", "o"),
	trace:          bind("t", "trace: follow this row to its requirements, decisions or slices", "t"),
	retrace:        bind("backspace", "back to where you jumped from", "backspace"),
	source:         bind("v", "view the file that this passage or row cites, at its line", "v"),
	sourceInEditor: bind("V", "open that file in $EDITOR, at its line", "V"),
	nextPin:        bind("f", "next ▲ note, such as a finding or a missing name", "f"),
	previousPin:    bind("F", "previous ▲ note", "F"),
	comment:        bind("c", "comment on this passage or row; empty a comment to delete it", "c"),
	ask:            bind("a", "ask a model about this passage or row", "a"),
	edit:           bind("e", "edit this passage of the design, or the slices", "e"),
	undo:           bind("u", "undo an edit that you have not sent", "u"),
	redo:           bind("U", "bring back what you undid", "U"),
	copy:           bind("y", "copy this passage or row", "y"),
	copyAll:        bind("Y", "copy the whole view", "Y"),
	focus:          bind("tab", "between reading and answering", "tab", "shift+tab"),
	number:         bind("1-9", "select or tick that choice", "1", "2", "3", "4", "5", "6", "7", "8", "9"),
	toggle:         bind("space x", "tick a choice, where several may be picked", "space", "x"),
	enter:          bind("enter", "confirm the selected choice, or send your text", "enter"),
	newLine:        bind("ctrl+j", "new line in your text", "ctrl+j", "alt+enter", "shift+enter"),
	editor:         bind("ctrl+o", "open your text, or the whole of what you can edit, in $EDITOR", "ctrl+o"),
	back:           bind("esc", "back; your text is kept", "esc"),
	rewind:         bind("R", "rewind to an earlier gate", "R"),
	pause:          bind("p", "while models work: pause at the next point where you can steer", "p"),
	help:           bind("?", "help", "?"),
	suspend:        bind("ctrl+z", "suspend", "ctrl+z"),
	quit:           bind("q", "save and quit", "q"),
	interrupt:      bind("ctrl+c", "save and quit, even while typing", "ctrl+c"),
}

func readingKeys() []key.Binding {
	return []key.Binding{
		keys.up, keys.down, keys.left, keys.right, keys.pageUp, keys.pageDown, keys.top, keys.bottom,
		keys.search, keys.next, keys.previous, keys.outline, keys.trace, keys.retrace,
		keys.source, keys.sourceInEditor, keys.nextPin, keys.previousPin,
		keys.copy, keys.copyAll, keys.help, keys.suspend,
	}
}

func answeringKeys() []key.Binding {
	return []key.Binding{
		keys.focus, keys.number, keys.toggle, keys.enter, keys.comment, keys.ask,
		keys.edit, keys.undo, keys.redo,
		keys.newLine, keys.editor, keys.back, keys.rewind, keys.pause, keys.quit, keys.interrupt,
	}
}
