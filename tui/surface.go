package tui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// This file finds out where things are on the screen. A part marks what it draws, with sequences
// that have no width, so that it need not know where its lines will be put. Foreign text cannot
// forge a mark, because it reaches the screen with no escape character in it.

const (
	markStart = "\x1b_gatehouse "
	markEnd   = "\x1b\\"

	// The verbs of a mark.
	opensZone   = "zone"
	closesZone  = "end"
	placesCaret = "caret"

	// A second click on a cell within this time is part of a double click.
	doubleClickTime = 500 * time.Millisecond
)

// A part is a kind of thing that takes clicks. Its name has no space in it.
type part string

// A target is one such thing, such as the third tab.
type target struct {
	part  part
	index int
}

// A clickMsg is a press of the left button. It may select something, and must never confirm it.
// Its target is empty if nothing is there, and for the second half of a double click, since
// the first half may have put something else under the pointer.
type clickMsg struct {
	target
	// column counts from the start of the target.
	column int
}

func mark(verb string, t target) string {
	return fmt.Sprintf("%s%s %s %d%s", markStart, verb, t.part, t.index, markEnd)
}

// clickable makes styled text a target. Where targets nest, a click goes to the innermost.
func clickable(text string, t target) string {
	return mark(opensZone, t) + text + mark(closesZone, t)
}

// allClickable makes all of the lines one target, in place.
func allClickable(lines []string, t target) []string {
	for i, line := range lines {
		lines[i] = clickable(line, t)
	}
	return lines
}

// caret puts the terminal's cursor so many columns after the place where it is drawn.
// An input method shows what is being composed there.
func caret(columns int) string { return mark(placesCaret, target{index: columns}) }

// A zone is the cells of one line that a target has, from left up to right.
type zone struct {
	target
	line, left, right int
}

// A surface stands between a model and the terminal. It takes the marks out of each frame,
// and gives the model a clickMsg in place of a mouse button.
type surface struct {
	model tea.Model
	// zones are those of the last frame. Each comes before any that it is inside.
	zones []zone

	lastCell  tea.Position
	lastClick time.Time
}

func (s *surface) Init() tea.Cmd { return s.model.Init() }

func (s *surface) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if press, ok := msg.(tea.MouseClickMsg); ok && press.Button == tea.MouseLeft {
		msg = s.click(tea.Position{X: press.X, Y: press.Y})
	}
	model, cmd := s.model.Update(msg)
	s.model = model
	return s, cmd
}

func (s *surface) click(cell tea.Position) clickMsg {
	double := cell == s.lastCell && time.Since(s.lastClick) < doubleClickTime
	s.lastCell = cell
	s.lastClick = time.Now()
	if double {
		return clickMsg{}
	}
	for _, z := range s.zones {
		if z.line == cell.Y && z.left <= cell.X && cell.X < z.right {
			return clickMsg{target: z.target, column: cell.X - z.left}
		}
	}
	return clickMsg{}
}

func (s *surface) View() tea.View {
	v := s.model.View()
	var f frame
	lines := strings.Split(v.Content, "\n")
	for y, line := range lines {
		lines[y] = f.unmark(line, y)
	}
	s.zones = f.zones
	v.Content = strings.Join(lines, "\n")
	if f.cursor != nil {
		v.Cursor = f.cursor
	}
	return v
}

// A frame is what the marks of one picture say.
type frame struct {
	zones []zone
	// open holds the zones that have begun and not ended.
	open   []zone
	cursor *tea.Cursor
}

// unmark returns a line without its marks, and notes where they were.
func (f *frame) unmark(line string, y int) string {
	var clean strings.Builder
	f.open = nil
	at := tea.Position{Y: y}
	for {
		text, rest, marked := strings.Cut(line, markStart)
		clean.WriteString(text)
		if !marked {
			return clean.String()
		}
		at.X += ansi.StringWidth(text)
		words, after, _ := strings.Cut(rest, markEnd)
		f.note(words, at)
		line = after
	}
}

func (f *frame) note(words string, at tea.Position) {
	verb, rest, _ := strings.Cut(words, " ")
	name, digits, _ := strings.Cut(rest, " ")
	index, _ := strconv.Atoi(digits) // mark wrote them
	last := len(f.open) - 1
	switch {
	case verb == placesCaret:
		f.cursor = tea.NewCursor(at.X+index, at.Y)
		f.cursor.Shape = tea.CursorBar
	case verb == opensZone:
		f.open = append(f.open, zone{target: target{part: part(name), index: index}, line: at.Y, left: at.X})
	case last >= 0:
		f.open[last].right = at.X
		f.zones = append(f.zones, f.open[last])
		f.open = f.open[:last]
	}
}
