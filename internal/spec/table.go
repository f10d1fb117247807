package spec

import (
	"cmp"
	"regexp"
	"strings"
)

// This file cuts a table into its rows.

// tableHead counts the lines above a table's first row.
const tableHead = 2

func (c *cutter) readTable(b block, f frame) {
	before := len(c.passages)
	names := cellsOf(b.lines[0].text)
	for _, row := range b.lines[min(tableHead, len(b.lines)):] {
		p := Passage{Line: row.first, End: row.last, Row: row.text}
		var parts []string
		for i, cell := range cellsOf(row.text) {
			id, rest := cutID(cell + ":")
			switch {
			case cell == "":
			case i == 0 && id != "" && rest == "":
				p.ID = id
			case i < len(names) && names[i] != "":
				parts = append(parts, names[i]+": "+cell)
			default:
				parts = append(parts, cell)
			}
		}
		p.Text = cmp.Or(strings.Join(parts, "; "), p.ID)
		c.joinable = false
		rowFrame := f
		rowFrame.struck = f.struck || isRetiredRow(cellsOf(row.text))
		c.add(p, place{frame: rowFrame})
	}
	if len(c.passages) == before {
		c.add(passageOf(b.lines), place{frame: f})
	}
}

var cell = regexp.MustCompile("(?:`[^`]*`|\\\\.|[^|])*\\|?")

// cellsOf keeps a pipe in a code span, and the cells that a row has too many, which a renderer drops.
func cellsOf(row string) []string {
	var cells []string
	for _, text := range cell.FindAllString(strings.TrimPrefix(strings.TrimSpace(row), "|"), -1) {
		cells = append(cells, strings.TrimSpace(strings.TrimSuffix(text, "|")))
	}
	return cells
}
