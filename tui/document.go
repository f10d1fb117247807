package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"gatehouse/render"
)

// A document is blocks that are drawn only when they are near the screen, and never in Update.
// This file has its cursor and its scrolling, and drawing.go the drawing.
type document struct {
	blocks []render.Block
	// notes draw pins and remarks under a block. Those of wholeView go above the first.
	notes map[int][]note
	// drawn holds blocks for the present size, and stale those for the one before.
	drawn, stale map[int][]string
	size         paper
	// version counts what has made drawings out of date, and asked is the one being drawn for.
	version, asked int

	cursor int
	// top is the first block on screen, and skip the lines of it that are above.
	top, skip int
	// hold keeps the cursor in view while the heights around it become known.
	hold     holding
	heldNote int
	height   int
}

// leastBodyLines is a blank line and two of text.
const leastBodyLines = 3

// A holding is where on the screen the cursor's block is kept.
type holding int

const (
	free holding = iota
	inView
	atTop
	// atEnd shows the end of a block that is taller than the screen.
	atEnd
	// atTopOrEnd is atEnd for such a block, and atTop for any other.
	atTopOrEnd
	// nearTop leaves most of the screen to what follows the block.
	nearTop
	// atNote is atTopOrEnd, but never hides the start of the block's heldNote.
	atNote
)

func newDocument(blocks []render.Block) *document {
	return &document{blocks: blocks, drawn: map[int][]string{}, version: 1}
}

func (d *document) last() int { return max(len(d.blocks)-1, 0) }

func (d *document) heightOf(block int) int { return len(d.lines(block)) }

func (d *document) scrolled() bool { return d.top > 0 || d.skip > 0 }

// section returns the title of the heading at or above the cursor.
func (d *document) section() (title string, found bool) {
	upToCursor := d.blocks[:min(d.cursor+1, len(d.blocks))]
	for _, block := range slices.Backward(upToCursor) {
		if isHeading(block) {
			return block.Title, true
		}
	}
	return "", false
}

// offset returns how far below the top of the screen a block starts. It stops counting
// soon after the bottom, so that a jump costs no more than a step.
func (d *document) offset(block int) int {
	if block < d.top {
		return -1
	}
	at := -d.skip
	for i := d.top; i < block && at <= 2*d.height; i++ {
		at += d.heightOf(i)
	}
	return at
}

func (d *document) startsOnScreen(block int) bool {
	start := d.offset(block)
	return start >= 0 && start < d.height
}

// scroll moves the screen by lines, and leaves skip within the top block.
func (d *document) scroll(by int) {
	d.skip += by
	for d.skip < 0 && d.top > 0 {
		d.top--
		d.skip += d.heightOf(d.top)
	}
	for d.top < d.last() && d.skip >= d.heightOf(d.top) {
		d.skip -= d.heightOf(d.top)
		d.top++
	}
	d.skip = clamp(d.skip, 0, d.heightOf(d.top)-1)
}

// fill leaves no room under the last block while there is text above the first.
func (d *document) fill() {
	room := d.height - d.offset(len(d.blocks))
	if room <= 0 {
		return
	}
	for i := d.top; i < len(d.blocks); i++ {
		if _, known := d.drawn[i]; !known {
			return // it may yet take the room
		}
	}
	d.scroll(-room)
}

// reveal scrolls the cursor's block to where it is held.
func (d *document) reveal() {
	start := d.offset(d.cursor)
	overhang := d.heightOf(d.cursor) - d.height
	farOff := start < 0 || start > 2*d.height
	switch {
	case (d.hold == atEnd || d.hold == atTopOrEnd) && overhang > 0:
		d.top = d.cursor
		d.skip = overhang
	case d.hold == atNote:
		notes := d.notes[d.cursor]
		fromNote := drawNotes(d.size.theme.Pen(), notes[min(d.heldNote, len(notes)):], d.size.width)
		d.top = d.cursor
		d.skip = max(min(overhang, d.heightOf(d.cursor)-len(fromNote)), 0)
	case d.hold == atTop || d.hold == atTopOrEnd || farOff:
		d.top = d.cursor
		d.skip = 0
	case d.hold == nearTop:
		d.scroll(max(start-d.height/4, 0))
	default:
		// Far enough to show its end, but not so far as to hide its start.
		d.scroll(clamp(start+overhang+d.bodyLines(), 0, start))
	}
}

// bodyLines returns how many lines are to be shown after a heading under the cursor:
// those of its first passage, up to half of the screen.
func (d *document) bodyLines() int {
	lines := 0
	for i := d.cursor; i < d.last() && isHeading(d.blocks[i]) && lines < d.height; i++ {
		lines += d.heightOf(i + 1)
	}
	return min(lines, max(d.height/2, leastBodyLines))
}

// holdOnNotes keeps the cursor in view, and the notes under its block if it has any.
func (d *document) holdOnNotes() {
	d.hold = inView
	if len(d.notes[d.cursor]) > 0 {
		d.hold = atEnd
	}
}

func (d *document) jump(to int) {
	d.cursor = clamp(to, 0, d.last())
	d.hold = atTop
}

// step moves by a block, or by a few lines within one that is taller than the screen.
func (d *document) step(by int) {
	start := d.offset(d.cursor)
	hiddenAbove := -start
	hiddenBelow := start + d.heightOf(d.cursor) - d.height
	switch {
	case by > 0 && hiddenBelow > 0:
		d.hold = free
		d.scroll(min(scrollLines, hiddenBelow))
	case by < 0 && hiddenAbove > 0:
		d.hold = free
		d.scroll(-min(scrollLines, hiddenAbove))
	default:
		d.cursor = clamp(d.cursor+by, 0, d.last())
		d.hold = inView
	}
}

// slide moves the screen, and takes the cursor along if it would be left behind.
// If the screen can go no further, the cursor goes to that end.
func (d *document) slide(by int) {
	top := d.top
	skip := d.skip
	d.scroll(by)
	d.fill()
	d.hold = free
	stuck := d.top == top && d.skip == skip
	switch {
	case stuck && by > 0:
		d.cursor = d.last()
	case stuck:
		d.cursor = 0
	case !d.startsOnScreen(d.cursor):
		d.cursor = d.firstOnScreen()
	}
}

// firstOnScreen returns the first block that starts on screen, or else the one that fills it.
func (d *document) firstOnScreen() int {
	if d.skip > 0 && d.top < d.last() && d.offset(d.top+1) < d.height {
		return d.top + 1
	}
	return d.top
}

// fit settles the scroll for a size, and asks for whatever must be drawn next.
func (d *document) fit(size paper, height int) tea.Cmd {
	d.height = height
	if size != d.size {
		d.size = size
		d.redraw()
	}
	if len(d.blocks) == 0 || size.width <= 0 {
		return nil
	}
	d.scroll(0) // the top block may have become shorter
	if d.hold != free {
		d.reveal()
	}
	d.fill()
	return d.drawNext()
}

// An excerpt is the part of a document that is on screen.
type excerpt struct {
	lines []string
	// blocks has the block that each line is of.
	blocks []int
	// The cursor's block is the lines from cursorStart up to cursorEnd.
	cursorStart, cursorEnd int
	// percent is how much of the whole is on screen or above it.
	percent int
}

func (d *document) view() excerpt {
	var e excerpt
	var lines []string
	next := d.top
	for ; next < len(d.blocks) && len(lines)-d.skip < d.height; next++ {
		start := len(lines) - d.skip
		if d.blocks[next].Gap {
			start++
		}
		lines = append(lines, d.lines(next)...)
		e.blocks = append(e.blocks, slices.Repeat([]int{next}, d.heightOf(next))...)
		if next == d.cursor {
			e.cursorStart = max(start, 0)
			e.cursorEnd = len(lines) - d.skip
		}
	}
	above := min(d.skip, len(lines))
	lines = lines[above:]
	e.blocks = e.blocks[above:]
	e.lines = atMost(lines, d.height)
	e.percent = d.percentShown(next, len(lines)-len(e.lines))
	return e
}

// percentShown measures the way through so many blocks, less some lines at the end of the last.
func (d *document) percentShown(blocks, hiddenLines int) int {
	if blocks >= len(d.blocks) && hiddenLines == 0 {
		return 100
	}
	hiddenPercent := 100 * hiddenLines / d.heightOf(blocks-1)
	return min((100*blocks-hiddenPercent)/len(d.blocks), 99)
}
