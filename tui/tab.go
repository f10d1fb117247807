package tui

import (
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/render"
)

const (
	// A table's caption is left out of a box with fewer lines than this.
	captionHeight    = 7
	mostCaptionLines = 2
	// A table has a line for its headings, and a rule above the selected row's detail.
	headingLines = 1
	ruleLines    = 1
)

// A tab is one view of a pane, with the reader's place in it.
type tab struct {
	gates.View
	// doc is the view, or the detail of a table's row. It is nil until it is needed.
	doc *document
	// beside is how the columns were laid out for doc.
	beside bool
	// moved is true once the reader has moved the cursor.
	moved bool
	// pinned is nil until the pins have been matched to their passages.
	pinned map[int][]gates.Pin
	// places has the passage of each pin that need not be found by its quote, which two may share.
	places map[gates.Pin]int

	// row is the selected row of a table, and firstRow the first one shown.
	row, firstRow int
	// widths are those of a table's columns, in a box as wide as widthsFor.
	widths    []int
	widthsFor int
}

func (t *tab) isTable() bool { return t.Kind == gates.TableView && len(t.Rows) > 0 }

func (t *tab) isProse() bool { return t.Kind == gates.MarkdownView || t.Prose || t.isTable() }

// revised returns the tab for a new version of the view, at the row that the reader had chosen.
func (t *tab) revised(v gates.View) *tab {
	switch {
	case t.Words() == v.Words() && slices.Equal(t.Pins, v.Pins):
		return t
	case t.moved:
		return &tab{View: v, row: t.row, firstRow: t.firstRow, moved: true}
	}
	return &tab{View: v, row: v.At}
}

// open makes the tab's document if it has none for this width.
func (t *tab) open(width int, remarks []remark) {
	t.selectRow(t.row)
	beside := render.SideBySide(t.View, width)
	if t.doc != nil && t.beside == beside {
		return
	}
	shown := t.View
	if t.isTable() {
		shown = gates.Markdown("", "", t.Rows[t.row].Detail)
	}
	blocks := render.Blocks(shown, width)
	if len(blocks) == 0 { // the cursor needs a block to be on
		blocks = render.Blocks(gates.View{Kind: gates.TextView, Text: " "}, width)
	}
	if !t.isTable() {
		t.pinned = nil // the blocks may be others
	}
	t.beside = beside
	t.doc = newDocument(blocks)
	if t.Prose { // a diff's first lines of context are paragraphs, which can fill a small screen
		t.doc.cursor = max(slices.IndexFunc(blocks, func(b render.Block) bool { return b.Changed }), 0)
		t.doc.hold = nearTop
	}
	t.attach(remarks)
}

func (t *tab) selectRow(row int) {
	row = clamp(row, 0, len(t.Rows)-1)
	if row != t.row {
		t.row = row
		t.doc = nil
	}
}

// step moves the cursor by rows or blocks.
func (t *tab) step(by int) {
	t.moved = true
	if t.isTable() {
		t.selectRow(t.row + by)
	} else {
		t.doc.step(by)
	}
}

// jump puts the cursor on a row or block.
func (t *tab) jump(to int) {
	t.moved = true
	if t.isTable() {
		t.selectRow(to)
	} else {
		t.doc.jump(to)
	}
}

// passages returns how many rows or blocks an open tab has.
func (t *tab) passages() int {
	if t.isTable() {
		return len(t.Rows)
	}
	return len(t.doc.blocks)
}

// quote returns the words of a row or block.
func (t *tab) quote(at int) string {
	if t.isTable() {
		return rowQuote(t.Rows[at])
	}
	return strings.TrimSpace(t.doc.blocks[at].Quote)
}

// rowNamed returns the position of the row whose first cell is name, or -1.
func (t *tab) rowNamed(name string) int {
	return slices.IndexFunc(t.Rows, func(row gates.Row) bool { return len(row.Cells) > 0 && rowName(row) == name })
}

func rowQuote(row gates.Row) string { return strings.Join(row.Cells, " · ") }

func rowSource(row gates.Row) string { return rowQuote(row) + " " + row.Detail }

// rowName is the first cell, which holds an id such as S2.
func rowName(row gates.Row) string { return row.Cells[0] }

// rowTitle is the last cell, which says what the row is.
func rowTitle(row gates.Row) string { return row.Cells[len(row.Cells)-1] }

// A split is how a tab divides its box. Only a table has a caption and rows.
type split struct {
	caption []string
	rows    int
	// textLines is the height of the document.
	textLines int
}

func (t *tab) split(box canvas) split {
	room := box.inside()
	free := max(room.height, 1)
	if !t.isTable() {
		return split{textLines: free}
	}
	var caption []string
	if t.Text != "" && free >= captionHeight {
		caption = render.Wrap(t.Text, room.width, room.theme.Muted())
	}
	if len(caption) > mostCaptionLines {
		// The last line is made too long, so that its cut is marked.
		last := strings.Join(caption[mostCaptionLines-1:], " ")
		caption = append(caption[:mostCaptionLines-1], render.Fit(last, room.width))
	}
	free -= len(caption) + headingLines + ruleLines
	rows := clamp(free*3/5, 1, len(t.Rows))
	return split{caption: caption, rows: rows, textLines: max(free-rows, 1)}
}

// fitTable scrolls as little as will show the selected row, and sizes the columns.
func (t *tab) fitTable(rows, width int) {
	highest := max(t.row-max(rows, 1)+1, 0)
	lowest := min(t.row, len(t.Rows)-rows)
	t.firstRow = clamp(t.firstRow, highest, lowest)
	if t.isTable() && t.widthsFor != width {
		t.widths = render.ColumnWidths(t.View, width)
		t.widthsFor = width
	}
}
