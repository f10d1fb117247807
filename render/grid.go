package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// A grid is a markdown table: the styled text of each cell, with the header as the first row.
type grid struct {
	rows       [][]string
	alignments []tables.Alignment
}

// table repeats the header above whichever rows are shown.
func (l layout) table(table *tables.Table, width int) []string {
	header := table.FirstChild()
	g := grid{rows: [][]string{l.cells(header, ink{bold: true})}, alignments: table.Alignments}
	for row := header.NextSibling(); row != nil; row = row.NextSibling() {
		if l.shown.has(row.Pos()) {
			g.rows = append(g.rows, l.cells(row, ink{}))
		}
	}
	if len(g.rows) == 1 && !l.shown.has(header.Pos()) {
		return nil
	}
	if widths, fits := g.widths(width); fits {
		return l.gridLines(g, widths)
	}
	return l.gridAsList(g, width)
}

// cells gives one more cell to what a row has beyond the header's columns, which goldmark drops.
func (l layout) cells(row ast.Node, base ink) []string {
	var cells []string
	beyond := ""
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		text := ""
		if cell.Lines().Len() > 0 {
			place := cell.Lines().At(0)
			text = printableLine(l.text[place.Start:place.Stop])
			beyond = strings.Trim(l.restOfLine(place.Stop), "| ")
		}
		cells = append(cells, text)
	}
	if beyond != "" {
		cells = append(cells, beyond)
	}
	for i, text := range cells {
		cells[i] = l.paint(readInline(strings.ReplaceAll(text, `\|`, "|")), base)
	}
	return cells
}

// widths narrows the widest columns until the table fits, but none so far that it is hard to read.
func (g grid) widths(width int) (widths []int, fits bool) {
	const (
		leastForProse = 12
		longestWord   = 24
	)
	var least []int
	for _, row := range g.rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 2)
				least = append(least, leastForProse)
			}
			widths[i] = max(widths[i], min(ansi.StringWidth(cell), width+1))
			for word := range strings.FieldsSeq(ansi.Strip(cell)) {
				least[i] = max(least[i], min(ansi.StringWidth(word), longestWord))
			}
		}
	}
	excess := gutterWidth*(len(widths)-1) - width
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0; excess-- {
		i := widestAbove(widths, least)
		if i < 0 {
			return nil, false
		}
		widths[i]--
	}
	return widths, true
}

// widestAbove returns the widest column that has more than its least width, or -1.
func widestAbove(widths, least []int) int {
	found := -1
	for i, w := range widths {
		if w > least[i] && (found < 0 || w > widths[found]) {
			found = i
		}
	}
	return found
}

// gridLines rules off the header, and every row if any takes more than a line.
func (t Theme) gridLines(g grid, widths []int) []string {
	strokes := make([]string, len(widths))
	for i, width := range widths {
		strokes[i] = strings.Repeat("─", width)
	}
	rule := t.rule().Render(strings.Join(strokes, "─┼─"))

	rows := make([][]string, len(g.rows))
	for i, row := range g.rows {
		columns := make([][]string, len(widths))
		for column, width := range widths {
			columns[column] = g.align(fold(orBlank(row, column), width), column, width)
		}
		rows[i] = t.abreast(columns, widths)
	}
	wraps := slices.ContainsFunc(rows[1:], func(row []string) bool { return len(row) > 1 })
	lines := slices.Concat(rows[0], []string{rule})
	for i, row := range rows[1:] {
		if wraps && i > 0 {
			lines = append(lines, rule)
		}
		lines = append(lines, row...)
	}
	return lines
}

func (g grid) align(lines []string, column, width int) []string {
	if column >= len(g.alignments) {
		return lines
	}
	for i, line := range lines {
		spare := width - ansi.StringWidth(line)
		switch g.alignments[column] {
		case tables.AlignRight:
			lines[i] = Fit("", spare) + line
		case tables.AlignCenter:
			lines[i] = Fit("", spare/2) + line
		}
	}
	return lines
}

// gridAsList spells out each row of a table that is too wide, with a line for each cell.
func (t Theme) gridAsList(g grid, width int) []string {
	const bullet = "• "
	header := g.rows[0]
	if len(g.rows) == 1 {
		return flow(header, t.rule().Render(" · "), width)
	}
	room := width - ansi.StringWidth(bullet)
	var lines []string
	for _, row := range g.rows[1:] {
		var item []string
		for i, cell := range row {
			if name := orBlank(header, i); name != "" {
				cell = name + t.Muted().Render(":") + " " + cell
			}
			item = append(item, fold(cell, room)...)
		}
		if room >= 2 {
			item = indent(item, t.Muted().Render(bullet), "  ")
		}
		lines = append(lines, item...)
	}
	return lines
}
