package tui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
	"gatehouse/safetext"
)

const deepestHeading = 6

// A finder is the ways to get somewhere in a pane: search, the outline and links.
type finder struct {
	query string
	// searching is true while the query is typed.
	searching bool
	menu      *menu
	tour      tour
	// trail holds the places that the reader has jumped from.
	trail []spot
}

// busy reports whether the pane needs every key.
func (p *pane) busy() bool { return p != nil && (p.searching || p.menu != nil || p.cover != nil) }

// takesEsc reports whether the pane has a search to forget, or a jump to take back.
func (p *pane) takesEsc() bool { return p != nil && (p.query != "" || len(p.trail) > 0) }

// find reports whether the key was one of its own.
func (p *pane) find(msg tea.KeyPressMsg) bool {
	switch {
	case p.searching:
		p.pressInQuery(msg)
	case key.Matches(msg, keys.back) && p.query != "":
		p.query = ""
	case key.Matches(msg, keys.search):
		p.searching = true
		p.query = ""
	case key.Matches(msg, keys.next):
		p.search(afterCursor)
	case key.Matches(msg, keys.previous):
		p.search(beforeCursor)
	case key.Matches(msg, keys.nextPin):
		p.goToPin(afterCursor)
	case key.Matches(msg, keys.previousPin):
		p.goToPin(beforeCursor)
	case key.Matches(msg, keys.outline):
		p.outline()
	case key.Matches(msg, keys.trace):
		p.trace()
	case key.Matches(msg, keys.retrace, keys.back) && len(p.trail) > 0:
		p.retrace()
	default:
		return false
	}
	return true
}

func (p *pane) pressInMenu(msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case key.Matches(msg, keys.enter):
		return p.followMenu()
	case key.Matches(msg, keys.back, keys.outline, keys.quit):
		p.menu = nil
	default:
		p.menu.press(msg)
	}
	return nil
}

// followMenu goes where the selected entry leads.
func (p *pane) followMenu() tea.Cmd {
	item := p.menu.items[p.menu.cursor]
	p.menu = nil
	if item.open == nil {
		p.leap(item.to)
	}
	return item.open
}

// leap goes to a spot, and remembers the way back.
func (p *pane) leap(to spot) {
	p.trail = append(p.trail, p.here())
	p.status = "backspace goes back"
	p.goTo(to)
}

func (p *pane) retrace() {
	last := len(p.trail) - 1
	p.goTo(p.trail[last])
	p.trail = p.trail[:last]
}

// outline opens a menu of the view's headings, on the one above the cursor.
func (p *pane) outline() {
	t := p.tab()
	if t.isTable() || !slices.ContainsFunc(t.doc.blocks, isHeading) {
		p.status = "This view has no headings."
		return
	}
	topLevel := deepestHeading
	for _, block := range t.doc.blocks {
		if isHeading(block) {
			topLevel = min(topLevel, block.Level)
		}
	}
	p.menu = &menu{title: "Outline"}
	for i, block := range t.doc.blocks {
		if !isHeading(block) {
			continue
		}
		if i <= t.doc.cursor {
			p.menu.cursor = len(p.menu.items)
		}
		label := strings.Repeat(indent, block.Level-topLevel) + safetext.Line(block.Title)
		p.menu.items = append(p.menu.items, menuItem{label: label, to: spot{tab: p.active, at: i}})
	}
}

func isHeading(block render.Block) bool { return block.Level > 0 }

// trace follows the links from the cursor, and asks which if there are several.
func (p *pane) trace() {
	var items []menuItem
	for _, link := range p.links() {
		items = append(items, p.targets(link)...)
	}
	switch len(items) {
	case 0:
		p.status = "Nothing leads on from here."
	case 1:
		p.leap(items[0].to)
	default:
		p.menu = &menu{title: "Leads to", items: items}
	}
}

// links returns those of the selected row, or of the row that is named like the heading above the cursor.
func (p *pane) links() []gates.Link {
	t := p.tab()
	if t.isTable() {
		return t.Rows[t.row].Links
	}
	heading, found := t.doc.section()
	if !found {
		return nil
	}
	for _, other := range p.tabs {
		for _, row := range other.Rows {
			if len(row.Links) > 0 && standsFor(row, heading) {
				return row.Links
			}
		}
	}
	return nil
}

// standsFor reports whether a row has a heading's words, or the id that the heading starts with.
func standsFor(row gates.Row, heading string) bool {
	return gates.Letters(rowTitle(row)) == gates.Letters(heading) || startsWithName(heading, rowName(row))
}

// startsWithName is true of "D2 · Area" for D2, and not of "D21 · Area".
func startsWithName(heading, name string) bool {
	rest, found := strings.CutPrefix(heading, name)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && name != "" && !unicode.IsLetter(next) && !unicode.IsDigit(next)
}

// named returns the row whose first cell is a name, or the heading that starts with it, or -1.
func (p *pane) named(t *tab, name string) int {
	if t.isTable() {
		return t.rowNamed(name)
	}
	p.open(t)
	return slices.IndexFunc(t.doc.blocks, func(b render.Block) bool { return isHeading(b) && startsWithName(b.Title, name) })
}

// targets returns the rows and headings that a link leads to.
func (p *pane) targets(link gates.Link) []menuItem {
	var items []menuItem
	for i, t := range p.tabs {
		if t.ID != link.View {
			continue
		}
		at := p.named(t, link.Row)
		to := spot{tab: i, at: at}
		switch {
		case at < 0:
		case t.isTable():
			items = append(items, menuItem{label: link.Row + " " + safetext.Line(rowTitle(t.Rows[at])), to: to})
		default:
			items = append(items, menuItem{label: safetext.Line(t.Title + ": " + t.doc.blocks[at].Title), to: to})
		}
	}
	return items
}
