package render

import (
	"slices"
	"strings"

	"gatehouse/gates"
)

const (
	minColumn   = 22
	gutter      = " │ "
	gutterWidth = 3
)

// SideBySide reports whether a view's columns fit beside each other. If not, they are stacked.
func SideBySide(v gates.View, width int) bool {
	return v.Kind == gates.ColumnsView && len(v.Columns) > 1 && columnWidth(width, len(v.Columns)) >= minColumn
}

func columnWidth(width, n int) int { return (width - gutterWidth*(n-1)) / n }

func columnBlocks(v gates.View, width int) []Block {
	if !SideBySide(v, width) {
		return stacked(v)
	}
	blocks := markdownBlocks(v.Text)
	titles := make(band, len(v.Columns))
	for i, title := range v.Columns {
		titles[i] = []Block{plainBlock(title, Theme.Accent)}
	}
	head := titles.block(false)
	head.Gap = len(blocks) > 0
	blocks = append(blocks, head)
	for _, row := range v.Rows {
		for _, b := range cutIntoBands(row, len(v.Columns)) {
			underHead := blocks[len(blocks)-1].Quote == head.Quote
			blocks = append(blocks, b.block(!underHead))
		}
	}
	return blocks
}

// stacked sets the columns one after another. Each cell is read by itself, so that
// none can run on into the next.
func stacked(v gates.View) []Block {
	blocks := markdownBlocks(v.Text)
	add := func(more ...Block) {
		if len(more) > 0 {
			more[0].Gap = len(blocks) > 0
			blocks = append(blocks, more...)
		}
	}
	for i, title := range v.Columns {
		add(plainBlock(title, Theme.Accent).headed(2, title))
		for _, row := range v.Rows {
			add(markdownBlocks(orBlank(row.Cells, i))...)
		}
	}
	return blocks
}

// A band holds, for each column, the blocks that start on one line.
type band [][]Block

// cutIntoBands cuts a row at the headings of its cells, so that like stands beside like.
func cutIntoBands(row gates.Row, columns int) []band {
	var bands []band
	for column, cell := range row.Cells[:min(len(row.Cells), columns)] {
		for i, run := range cutAtHeadings(markdownBlocks(cell)) {
			if i == len(bands) {
				bands = append(bands, make(band, columns))
			}
			bands[i][column] = run
		}
	}
	return bands
}

// cutAtHeadings also cuts a long run, so that no band is slow to draw.
func cutAtHeadings(blocks []Block) [][]Block {
	const longestRun = 8
	var runs [][]Block
	for _, b := range blocks {
		last := len(runs) - 1
		isHeading := b.Level > 0 && b.Gap
		if last < 0 || isHeading || len(runs[last]) == longestRun {
			b.Gap = false
			runs = append(runs, []Block{b})
		} else {
			runs[last] = append(runs[last], b)
		}
	}
	return runs
}

// block returns the band as one block. If it is spaced, its first line holds only the gutters.
func (b band) block(spaced bool) Block {
	var quotes []string
	for _, column := range b {
		for _, block := range column {
			quotes = append(quotes, block.Quote)
		}
	}
	return Block{Quote: strings.Join(quotes, "\n\n"), draw: func(p Pen, width int) []string {
		width = columnWidth(width, len(b))
		drawn := make([][]string, len(b))
		for i, column := range b {
			if spaced {
				drawn[i] = []string{""}
			}
			drawn[i] = append(drawn[i], p.all(column, width)...)
		}
		return p.abreast(drawn, slices.Repeat([]int{width}, len(b)))
	}}
}

// abreast sets columns of lines beside each other, each at its width.
func (t Theme) abreast(columns [][]string, widths []int) []string {
	height := 0
	for _, column := range columns {
		height = max(height, len(column))
	}
	between := t.rule().Render(gutter)
	lines := make([]string, height)
	for n := range lines {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = Fit(orBlank(column, n), widths[i])
		}
		lines[n] = strings.Join(cells, between)
	}
	return lines
}
