package tui

import (
	"strings"

	"gatehouse/gates"
	"gatehouse/render"
)

// A remark is a comment or a question, drawn under the passage that it is about.
type remark struct {
	about gates.Comment
	draw  note
}

func commentRemark(comment gates.Comment) remark {
	draw := func(pen render.Pen, width int) []string { return pen.Comment("you", comment.Text, width) }
	return remark{about: comment, draw: draw}
}

func asideRemark(aside gates.Aside) remark {
	draw := func(pen render.Pen, width int) []string { return pen.Aside(aside, width) }
	return remark{about: aside.Question, draw: draw}
}

// annotate replaces the remarks.
func (p *pane) annotate(remarks []remark) {
	p.remarks = remarks
	for _, t := range p.tabs {
		switch {
		case t.isTable():
			t.doc = nil
		case t.doc != nil:
			t.attach(remarks)
			t.doc.holdOnNotes()
		}
	}
}

// attach gives the tab's document its pins, and the remarks that are about it.
func (t *tab) attach(remarks []remark) {
	const unplaced = " (about the whole)"
	notes := map[int][]note{}
	if !t.isTable() || t.row == 0 {
		notes[wholeView] = pinNotes(t.pins()[wholeView], unplaced)
	}
	for at, pins := range t.pins() {
		switch {
		case at == wholeView:
		case !t.isTable():
			notes[at] = pinNotes(pins, "")
		case at == t.row: // above the row's detail, which may be longer than its room
			notes[wholeView] = append(notes[wholeView], pinNotes(pins, "")...)
		}
	}
	for _, r := range remarks {
		if r.about.View != t.ID {
			continue
		}
		switch at := t.locate(r.about); {
		case !t.isTable():
			notes[at] = append(notes[at], r.draw)
		case at == t.row:
			// The document is the row's detail, and the remark goes under its first block.
			notes[0] = append(notes[0], r.draw)
		}
	}
	t.doc.notes = notes
	t.doc.redraw()
}

// subject returns the passage under the cursor, with what tells it from any other of the same words.
func (p *pane) subject() gates.Comment {
	c := p.passage()
	t := p.tab()
	letters := gates.Letters(c.Quote)
	if letters == "" {
		return c
	}
	twinned := false
	nth := 0
	under := ""
	for at := range t.passages() {
		other := gates.Letters(t.quote(at))
		twinned = twinned || at != c.At && other == letters
		if at <= c.At && strings.Contains(other, letters) {
			nth++
		}
		if at < c.At && !t.isTable() && isHeading(t.doc.blocks[at]) {
			under = t.doc.blocks[at].Title
		}
	}
	if twinned {
		c.Nth = nth
		c.Under = under
	}
	return c
}

// locate returns the row or block that a comment is about. It trusts the comment's
// position only if the words there are those that it quotes.
func (t *tab) locate(c gates.Comment) int {
	if c.At >= 0 && c.At < t.passages() && t.quote(c.At) == c.Quote {
		return c.At
	}
	firstParagraph, _, _ := strings.Cut(c.Quote, "\n\n")
	letters := gates.Letters(firstParagraph)
	at := 0
	wanted := max(c.Nth, 1)
	for i := 0; i < t.passages() && wanted > 0; i++ {
		if strings.Contains(gates.Letters(t.quote(i)), letters) {
			at = i
			wanted--
		}
	}
	return at
}
