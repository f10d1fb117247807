package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/safetext"
)

// A seek says which match a search goes to.
type seek int

const (
	// fromCursor takes a match under the cursor, or else the next one.
	fromCursor seek = iota
	afterCursor
	beforeCursor
)

// unmarked drops what is in a passage's source and not on the screen.
var unmarked = strings.NewReplacer("*", "", "`", "", `\`, "", "\n", " ")

func searchable(text string) string { return unmarked.Replace(strings.ToLower(text)) }

func (p *pane) pressInQuery(msg tea.KeyPressMsg) {
	switch {
	case key.Matches(msg, keys.enter):
		p.searching = false
		p.search(fromCursor)
	case key.Matches(msg, keys.back):
		p.searching = false
		p.query = ""
	default:
		p.query = typeInto(p.query, msg)
	}
}

func (p *pane) paste(text string) {
	if p.searching {
		p.query += safetext.Line(text)
	}
}

// search goes to a match in any view, round the ends.
func (p *pane) search(which seek) {
	if p.query == "" {
		return
	}
	matches := p.matches()
	if len(matches) == 0 {
		p.status = "Nothing here says “" + p.query + "”."
		return
	}
	at := p.visit(matches, which)
	p.status = fmt.Sprintf("“%s” %d of %d · n next · N previous", p.query, at+1, len(matches))
}

// matches returns every row and block that holds the query, in order.
func (p *pane) matches() []spot {
	query := searchable(p.query)
	var found []spot
	for i, t := range p.tabs {
		if !t.isTable() {
			p.open(t)
		}
		for at := range t.passages() {
			if strings.Contains(searchable(t.source(at)), query) {
				found = append(found, spot{tab: i, at: at})
			}
		}
	}
	return found
}

// source returns the words of a block or a row, and those of its pins.
func (t *tab) source(at int) string {
	text := t.words(at)
	for _, pin := range t.pinsAt(at) {
		text += "\n" + pin.Label + "\n" + pin.Text
	}
	return text
}

// words returns all the text of a block, or of a row and its detail.
func (t *tab) words(at int) string {
	if t.isTable() {
		return rowSource(t.Rows[at])
	}
	return t.doc.blocks[at].Quote
}
