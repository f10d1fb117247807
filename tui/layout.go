package tui

import (
	"slices"

	"charm.land/lipgloss/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

const (
	sideBySideWidth = 100
	// Beside the views, the form takes a third of the width, within these bounds.
	narrowestForm = 42
	widestForm    = 52
	// Below this height a narrow screen shows only the box that has the focus.
	stackedHeight = 16
	// The views above a form are never lower than this.
	leastPaneHeight = 5
	// Where the list has to scroll, it leaves the note so many lines.
	shortNoteLines = 2
)

// A shape is how the pane and the form share the screen.
type shape int

const (
	// oneBox shows whichever has the focus.
	oneBox shape = iota
	stacked
	beside
)

// A layout is where the boxes of a gate go.
type layout struct {
	shape             shape
	whole, pane, form canvas
	formLines         []string
}

// arrange divides the canvas, and sizes the form to its share.
func (g *gateScreen) arrange(c canvas) layout {
	c = c.less(1) // the footer
	l := layout{shape: g.shapeIn(c), whole: c, pane: c, form: c}
	switch l.shape {
	case oneBox:
		l.formLines = g.formLines(l.form, oneBox)
	case beside:
		l.form.width = clamp(c.width/3, narrowestForm, widestForm)
		l.pane.width -= l.form.width
		l.formLines = g.formLines(l.form, beside)
	case stacked:
		l.form.height = g.stackedShare(c) // it gives back what it does not need
		l.formLines = g.formLines(l.form, stacked)
		l.form.height = len(l.formLines) + borderLines
		l.pane.height -= l.form.height
	}
	return l
}

// stackedShare returns the most that a form below the views may take. That is a little over half,
// or more while one choice is being made from a list that needs it.
func (g *gateScreen) stackedShare(c canvas) int {
	share := c.height * 11 / 20
	switch {
	case !g.formHasFocus() || g.editor() != nil:
		return share
	case g.gate.Multiple:
		return share + 1
	}
	p := g.formParts(c.inside())
	needed := len(p.warnings) + len(p.field) + max(len(p.note), g.form.tallestNote(c.inside()))
	if g.gate.Approval {
		needed += len(p.flowed) - len(p.warnings)
	}
	return max(share, min(needed+borderLines, c.height-leastPaneHeight))
}

func (g *gateScreen) shapeIn(c canvas) shape {
	switch {
	case g.pane == nil:
		return oneBox
	case c.width >= sideBySideWidth:
		return beside
	case c.height >= stackedHeight:
		return stacked
	}
	return oneBox
}

// formLines returns the fullest version of the form that fits a box. Help holds whatever is left out.
func (g *gateScreen) formLines(box canvas, s shape) []string {
	room := box.inside()
	if g.desk.composing {
		return g.desk.lines(room, g.form.problemLines(room.width, room.theme))
	}
	g.form.text.blurred = g.reading || g.pane.busy()
	p := g.formParts(room)
	if s == stacked && g.reading && !g.form.typing {
		return atMost(g.foldedForm(p, room), room.height)
	}
	if s == stacked && !g.form.typing { // so that the choices stay still as the selection moves
		p.steadyNote = atLeast(p.note, g.form.tallestNote(room))
	}
	// Warnings are the last thing to be left out.
	versions := append(g.versions(p, s, room),
		slices.Concat(p.warnings, p.field, p.note),
		slices.Concat(p.field, p.note),
	)
	for _, lines := range versions {
		if len(lines) <= room.height {
			return lines
		}
	}
	note := atMost(p.note, clamp(room.height/2-1, 1, shortNoteLines+1))
	return slices.Concat(g.form.field(room, room.height-len(note)), note)
}

// foldedForm leaves the screen to the views while they are read.
func (g *gateScreen) foldedForm(p formParts, room canvas) []string {
	lines := slices.Concat(factsWithin(mostFoldedFactLines, g.gate.Facts, room), g.form.folded(room))
	if g.form.problem != "" {
		lines = append(lines, p.note...)
	}
	return lines
}

// formParts are the lines that the versions of a form are put together from.
type formParts struct {
	why []string
	// facts has a line for each fact, and flowed runs them together.
	facts, flowed []string
	warnings      []string
	field         []string
	// steadyNote, if it is set, is the note with room for that of any other choice.
	note, steadyNote []string
}

func (g *gateScreen) formParts(room canvas) formParts {
	warnings := slices.DeleteFunc(slices.Clone(g.gate.Facts), func(f gates.Fact) bool { return !f.Warning })
	p := formParts{
		facts:    room.theme.Facts(g.gate.Facts, room.width, false),
		flowed:   room.theme.Facts(g.gate.Facts, room.width, true),
		warnings: room.theme.Facts(warnings, room.width, true),
		note:     g.form.note(room.width, room.theme),
	}
	if g.gate.Why != "" {
		p.why = render.Wrap(g.gate.Why, room.width, lipgloss.NewStyle())
	}
	listHeight := room.height - 1
	if g.gate.Multiple { // a long list gives way to the words around it
		p.note = atMost(p.note, shortNoteLines)
		listHeight = room.height - g.form.tallestNote(room) - min(len(p.why)+len(p.warnings), room.height/8)
	}
	p.field = g.form.field(room, listHeight)
	if title := g.title(); lipgloss.Width(title) > room.width { // too long for the border
		p.field = append(render.Wrap(title, room.width, lipgloss.NewStyle().Bold(true)), p.field...)
	}
	return p
}

// versions returns the ways to put a form together, best first.
func (g *gateScreen) versions(p formParts, s shape, room canvas) [][]string {
	switch {
	case s == stacked:
		return g.stackedVersions(p, room)
	case g.form.typing:
		return [][]string{spaced(p.field, p.note)}
	}
	return [][]string{
		spaced(p.why, p.facts, p.field, p.note),
		spaced(p.facts, p.field, p.note),
		slices.Concat(p.flowed, p.field, p.note),
	}
}

// stackedVersions leave the views above the form all the room that they can.
func (g *gateScreen) stackedVersions(p formParts, room canvas) [][]string {
	question := slices.Concat(p.field, p.steadyNote)
	switch {
	case g.form.typing:
		return [][]string{slices.Concat(p.field, p.note)}
	case g.gate.Approval:
		return [][]string{spaced(p.flowed, question), slices.Concat(factsWithin(room.height-len(question), g.gate.Facts, room), question)}
	}
	return [][]string{
		spaced(slices.Concat(p.why, p.flowed), question),
		slices.Concat(p.why, p.flowed, question),
		slices.Concat(p.why, p.warnings, question),
		slices.Concat(p.why, p.warnings, p.field, p.note),
		slices.Concat(p.warnings, question),
	}
}

// spaced puts a blank line between the parts that are not empty.
func spaced(parts ...[]string) []string {
	var lines []string
	for _, part := range parts {
		if len(part) > 0 && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, part...)
	}
	return lines
}
