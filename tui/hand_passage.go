package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// A passageBench edits one block of a document where it stands, between its neighbours.
type passageBench struct {
	// document is the working copy, in which the passage is the bytes from start up to end.
	document   string
	start, end int
	editor     editor
	// offset is how far down the box the passage was when the operator began.
	offset int
	env    []string

	// above and below are the text around the passage, as drawn for a box.
	above, below []string
	drawnFor     canvas
}

func openPassage(document string, doc *document, env []string) *passageBench {
	block := doc.blocks[doc.cursor]
	b := resumePassage(document, gates.Passage{Start: block.Start, End: block.End, Text: document[block.Start:block.End]}, env)
	b.offset = max(doc.offset(doc.cursor), 0)
	if block.Gap {
		b.offset++
	}
	return b
}

func resumePassage(document string, p gates.Passage, env []string) *passageBench {
	p = p.Within(document)
	b := &passageBench{document: document, start: p.Start, end: p.End, offset: scrollLines, env: env}
	b.editor.set(p.Text)
	return b
}

func (b *passageBench) passage() gates.Passage {
	return gates.Passage{Start: b.start, End: b.end, Text: b.editor.text}
}

func (b *passageBench) text() string { return b.passage().Apply(b.document) }

func (b *passageBench) addTo(u gates.Unsent) gates.Unsent {
	u.Passage = new(b.passage())
	return u
}

// update never throws text away: Esc keeps the edit as Enter does, and it can then be undone.
func (b *passageBench) update(msg tea.Msg, c canvas) (benchMove, tea.Cmd) {
	b.field(passageRoom(c)) // an editor takes no key until it has a size
	switch msg := msg.(type) {
	case tea.PasteMsg, clickMsg:
		b.editor.update(msg)
	case tea.KeyPressMsg:
		if key.Matches(msg, keys.enter, keys.back) {
			return leaveBench, nil
		}
		if key.Matches(msg, keys.editor) {
			return stayOnBench, b.editor.external(b.env)
		}
		b.editor.update(msg)
	}
	return stayOnBench, nil
}

// passageRoom returns the room for text, within the box and above the footer.
func passageRoom(c canvas) canvas {
	room := c.less(1).inside()
	room.width = min(room.width, readingWidth)
	return room
}

// field draws the editor, which grows with its text. Its own wrapping may take a line more than ours.
func (b *passageBench) field(room canvas) []string {
	wanted := len(render.Wrap(b.editor.text, room.width-1, lipgloss.NewStyle())) + 1
	room.height = min(wanted, room.height)
	return b.editor.fill(room)
}

func (b *passageBench) view(c canvas) []string {
	box := c.less(1) // the footer
	room := passageRoom(c)
	b.drawAround(room)
	field := b.field(room)
	lead := clamp(min(b.offset, len(b.above)), 0, room.height-len(field))
	lines := slices.Concat(b.above[len(b.above)-lead:], field, b.below)
	drawn := c.theme.Box(render.Box{
		Title:   c.theme.Title("Edit this passage"),
		Lines:   atMost(lines, room.height),
		Marked:  [2]int{lead, lead + len(field)},
		Width:   box.width,
		Height:  box.height,
		Focused: true,
	})
	return append(drawn, footer(c, b.hints()...))
}

// hints offer u only once there is a change, or it would undo the edit before.
func (b *passageBench) hints() []hint {
	if b.editor.text == b.document[b.start:b.end] {
		return keepingHints(interruptHint)
	}
	return keepingHints(hint{key: "esc then u", does: "discard"})
}

// drawAround draws as much of the text around the passage as could be seen.
func (b *passageBench) drawAround(room canvas) {
	if room == b.drawnFor {
		return
	}
	b.drawnFor = room
	pen := room.theme.Pen()
	b.above = []string{""}
	for _, block := range slices.Backward(render.Blocks(gates.Markdown("", "", b.document[:b.start]), room.width)) {
		if len(b.above) < room.height {
			b.above = append(drawBlock(pen, block, nil, room.width), b.above...)
		}
	}
	b.below = nil
	for _, block := range render.Blocks(gates.Markdown("", "", b.document[b.end:]), room.width) {
		if len(b.below) < room.height {
			b.below = append(b.below, drawBlock(pen, block, nil, room.width)...)
		}
	}
}
