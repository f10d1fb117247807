package tui

import (
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"

	"gatehouse/render"
)

// A note draws something under a block, at a width.
type note func(pen render.Pen, width int) []string

// A paper is all that the drawing of a block depends on.
type paper struct {
	width int
	theme render.Theme
}

// The directions in which a document is drawn, as steps from block to block.
const (
	upwards   = -1
	downwards = 1
)

// A reach is a number of lines, counted one way from a block.
type reach struct{ from, direction, lines int }

// A drawnMsg brings a document the blocks that were drawn for one version of it.
type drawnMsg struct {
	doc     *document
	version int
	blocks  map[int][]string
}

// take keeps a drawing unless it is out of date.
func (m drawnMsg) take() {
	if m.version != m.doc.version {
		return
	}
	maps.Copy(m.doc.drawn, m.blocks)
	m.doc.asked = 0
}

// redraw puts all drawings out of date. They stay on screen until new ones arrive.
func (d *document) redraw() {
	d.version++
	if len(d.drawn) > 0 {
		d.stale = d.drawn
		d.drawn = map[int][]string{}
	}
}

// lines returns the best drawing that there is of a block.
func (d *document) lines(block int) []string {
	if lines, ok := d.drawn[block]; ok {
		return lines
	}
	if lines, ok := d.stale[block]; ok {
		return lines
	}
	return []string{""}
}

// drawNext asks for what is on screen, and then for what is near it, one drawing at a time.
func (d *document) drawNext() tea.Cmd {
	if d.asked == d.version {
		return nil
	}
	onScreen := reach{from: d.top, direction: downwards, lines: d.skip + d.height}
	above := reach{from: d.top, direction: upwards, lines: 2 * d.height}
	below := reach{from: d.top, direction: downwards, lines: d.skip + 3*d.height}
	for _, wanted := range []reach{onScreen, above, below} {
		if missing := d.undrawn(wanted); missing.within(d.blocks) {
			d.asked = d.version
			return d.draw(missing)
		}
	}
	return nil
}

// within reports whether the reach still covers any of the blocks.
func (r reach) within(blocks []render.Block) bool {
	return r.lines > 0 && r.from >= 0 && r.from < len(blocks)
}

// past returns what is left of the reach after its first block, which is so many lines high.
func (r reach) past(height int) reach {
	return reach{from: r.from + r.direction, direction: r.direction, lines: r.lines - height}
}

// undrawn returns what is left of a reach after the blocks that are drawn.
func (d *document) undrawn(r reach) reach {
	for r.within(d.blocks) && d.drawn[r.from] != nil {
		r = r.past(len(d.drawn[r.from]))
	}
	return r
}

// draw returns a command that runs off the update loop, and so reads nothing that Update may change.
func (d *document) draw(r reach) tea.Cmd {
	msg := drawnMsg{doc: d, version: d.version, blocks: map[int][]string{}}
	blocks := d.blocks
	notes := d.notes
	size := d.size
	return func() tea.Msg {
		pen := size.theme.Pen()
		for r.within(blocks) {
			lines := drawBlock(pen, blocks[r.from], notes[r.from], size.width)
			if r.from == 0 {
				lines = append(drawNotes(pen, notes[wholeView], size.width), lines...)
			}
			msg.blocks[r.from] = lines
			r = r.past(len(lines))
		}
		return msg
	}
}

func drawBlock(pen render.Pen, block render.Block, notes []note, width int) []string {
	lines := pen.Draw(block, width)
	if block.Gap {
		lines = slices.Insert(lines, 0, "")
	}
	return append(lines, drawNotes(pen, notes, width)...)
}

func drawNotes(pen render.Pen, notes []note, width int) []string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, note(pen, width)...)
	}
	return lines
}
