package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/render"
	"gatehouse/safetext"
)

func (p *pane) view(c canvas, focused bool) []string {
	return allClickable(p.box(c, focused), target{part: paneArea})
}

func (p *pane) box(c canvas, focused bool) []string {
	if p.cover != nil {
		return p.cover.box(c, true)
	}
	if p.menu != nil {
		return p.menu.view(c)
	}
	box := render.Box{Title: p.title(c), Width: c.width, Height: c.height, Focused: focused}
	t := p.tab()
	if t.doc == nil {
		return c.theme.Box(box)
	}
	text := t.doc.view()
	if t.isTable() {
		box.Lines = p.tableLines(c)
	}
	for i, line := range text.lines {
		line = p.highlighted(line)
		if !t.isTable() {
			line = clickable(render.Fit(line, c.inside().width), target{part: panePassage, index: text.blocks[i]})
		}
		box.Lines = append(box.Lines, line)
	}
	if p.warnsInBox() {
		warning := render.Wrap(p.status, c.inside().width, c.theme.Warning())
		above := max(c.inside().height-len(warning), 0)
		box.Lines = append(atMost(atLeast(box.Lines, above), above), warning...)
	}
	if focused && !t.isTable() {
		box.Marked = [2]int{text.cursorStart, text.cursorEnd}
	}
	if progress := t.progress(text.percent, focused); progress != "" {
		box.Note = c.theme.Muted().Render(progress)
	}
	return c.theme.Box(box)
}

func (p *pane) warns() bool { return strings.HasPrefix(p.status, "! ") }

// warnsInBox is true of a warning that the footer would cut. It covers the foot of the text.
func (p *pane) warnsInBox() bool { return p.warns() && ansi.StringWidth(p.status) > p.width }

// highlighted marks the words that were searched for.
func (p *pane) highlighted(line string) string {
	if p.query == "" {
		return line
	}
	return render.Highlight(line, p.query)
}

func (p *pane) title(c canvas) string {
	bar := render.TabBar{
		Active: p.active,
		Wrap:   func(drawn string, tab int) string { return clickable(drawn, target{part: paneTab, index: tab}) },
	}
	for _, t := range p.tabs {
		bar.Titles = append(bar.Titles, t.Title)
	}
	return c.theme.TabBar(bar, c.inside().width)
}

// tableLines draws all that is above the selected row's detail.
func (p *pane) tableLines(c canvas) []string {
	t := p.tab()
	width := c.inside().width
	parts := t.split(c)

	table := c.theme.Table(t.View, t.widths, t.row, t.firstRow, parts.rows)
	for i, line := range table[headingLines:] {
		row := t.firstRow + i
		line = render.Spread(p.highlighted(line), p.rowMarks(row, c.theme), width)
		table[headingLines+i] = clickable(line, target{part: paneRow, index: row})
	}

	place := fmt.Sprintf("row %d of %d", t.row+1, len(t.Rows))
	if name := rowName(t.Rows[t.row]); name != "" {
		place = name + " · " + place
	}
	return slices.Concat(parts.caption, table, []string{c.theme.Rule(place, width)})
}

// rowMarks says whether a row has a pin, and whether it has a remark.
func (p *pane) rowMarks(row int, theme render.Theme) string {
	t := p.tab()
	marks := ""
	if len(t.pinsAt(row)) > 0 {
		marks += pinMark
	}
	if slices.ContainsFunc(p.remarks, func(r remark) bool { return r.about.View == t.ID && t.locate(r.about) == row }) {
		marks += "✎"
	}
	if marks == "" {
		return ""
	}
	return theme.Warning().Render(marks)
}

// progress says how far the reader has come. It is empty if the whole document is on screen.
func (t *tab) progress(percent int, focused bool) string {
	arrowsScroll := focused && !t.isTable()
	switch {
	case percent < 100 && arrowsScroll:
		return fmt.Sprintf("↓ %d%%", percent)
	case percent < 100:
		return "pgdn for more"
	case t.doc.scrolled():
		return "end"
	}
	return ""
}

// footer returns "" unless the pane has something of its own to say.
func (p *pane) footer(c canvas) string {
	switch {
	case p == nil:
		return ""
	case p.cover != nil:
		return p.coverFooter(c)
	case p.menu != nil:
		return footer(c, hint{key: "enter", does: "go there"}, moveHint, closeHint)
	case p.searching:
		return prompt(c, "/", p.query, "enter search · esc cancel")
	case p.status != "" && !p.warnsInBox():
		return p.statusLine(c)
	}
	return ""
}

// statusLine also offers what the passage cites.
func (p *pane) statusLine(c canvas) string {
	line := " " + safetext.Line(p.status)
	if hints := p.citationHints(); len(hints) > 0 && !p.warns() {
		line += c.theme.Muted().Render(" ·") + hintLine(c, hints)
	}
	return line
}

// hints are for reading.
func (p *pane) hints() []hint {
	return slices.Concat(p.citationHints(), p.movingHints(), p.pinHints(), p.searchingHints())
}

func (p *pane) movingHints() []hint {
	if len(p.tabs) > 1 {
		return []hint{moveHint, viewHint}
	}
	return []hint{moveHint}
}

func (p *pane) searchingHints() []hint {
	var hints []hint
	if t := p.tab(); t.isTable() && len(t.Rows[t.row].Links) > 0 {
		hints = append(hints, hint{key: "t", does: "trace"})
	}
	return append(hints, searchHint)
}
