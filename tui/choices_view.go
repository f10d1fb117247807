package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/render"
)

const (
	// indent stands where the cursor is not, and before the later lines of a long label.
	indent    = "  "
	tickWidth = len("[x] ")
)

// A listLine is one line of a row's label, before it is styled.
type listLine struct {
	row  int
	text string
	// first is true for the line on which the row starts.
	first bool
}

// layOut returns every line of the list at a width.
func (l *choiceList) layOut(width int) []listLine {
	var lines []listLine
	for row := range l.rows() {
		for i, text := range l.labelLines(row, width-len(indent)) {
			lines = append(lines, listLine{row: row, text: text, first: i == 0})
		}
	}
	return lines
}

// labelLines cuts a label that has a tick box to one line, and wraps any other.
func (l *choiceList) labelLines(row, width int) []string {
	label := "None of these"
	if row != l.noneRow() {
		label = l.labels[row]
	}
	if l.multiple {
		return []string{ansi.Truncate(label, width-tickWidth, "…")}
	}
	if l.numbered() {
		label = fmt.Sprintf("%d %s", row+1, label)
	}
	if ansi.StringWidth(label) <= width {
		return []string{label}
	}
	lines := render.Wrap(label, width-len(indent), lipgloss.NewStyle())
	for i := 1; i < len(lines); i++ {
		lines[i] = indent + lines[i]
	}
	return lines
}

// View draws the lines around the cursor, with an arrow at each end beyond which there are more.
func (l *choiceList) View() string {
	if l.styles == nil || l.width == 0 {
		return "" // a form measures its fields before it gives them a theme and a size
	}
	all := l.layOut(l.width)
	cursor := slices.IndexFunc(all, func(line listLine) bool { return line.row == l.cursor })
	first := clamp(cursor-(l.height-1)/2, 0, len(all)-l.height)
	end := min(first+l.height, len(all))

	var drawn []string
	for i := first; i < end; i++ {
		line := l.draw(all[i])
		switch {
		case i == end-1 && end < len(all):
			line = l.withArrow(line, l.styles.NextIndicator)
		case i == first && first > 0:
			line = l.withArrow(line, l.styles.PrevIndicator)
		}
		drawn = append(drawn, line)
	}
	return strings.Join(drawn, "\n")
}

func (l *choiceList) draw(line listLine) string {
	margin := indent
	if line.row == l.cursor && line.first {
		margin = l.styles.SelectSelector.String()
	}
	switch {
	case l.multiple && l.ticked[line.row]:
		return margin + l.styles.SelectedPrefix.String() + l.styles.SelectedOption.Render(line.text)
	case l.multiple:
		return margin + l.styles.UnselectedPrefix.String() + l.styles.UnselectedOption.Render(line.text)
	case line.row == l.cursor:
		return margin + l.styles.SelectedOption.Render(line.text)
	}
	return margin + l.styles.UnselectedOption.Render(line.text)
}

func (l *choiceList) withArrow(line string, arrow lipgloss.Style) string {
	return render.Spread(ansi.Truncate(line, l.width-2, ""), arrow.String(), l.width)
}
