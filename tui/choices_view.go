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
	// The end of each line is kept free for an arrow.
	arrowWidth = 2
)

// A listLine is one line of a row's label, before it is styled.
type listLine struct {
	row  int
	text string
	// price is what the row spends, in short.
	price string
	// first is true for the line on which the row starts.
	first bool
}

// layOut returns every line of the list at a width.
func (l *choiceList) layOut(width int) []listLine {
	prices := l.prices(width)
	var lines []listLine
	for row := range l.rows() {
		room := width - l.leadWidth() - arrowWidth
		if prices[row] != "" {
			room -= ansi.StringWidth(prices[row]) + priceGap
		}
		wrapped := render.Wrap(l.label(row), room, lipgloss.NewStyle())
		lines = append(lines, listLine{row: row, text: wrapped[0], price: prices[row], first: true})
		for _, text := range wrapped[1:] {
			lines = append(lines, listLine{row: row, text: text})
		}
	}
	return lines
}

func (l *choiceList) label(row int) string {
	if row == l.noneRow() {
		return "None of these"
	}
	return l.labels[row]
}

// number returns what stands for a row's key, with a space after it.
func (l *choiceList) number(row int) string {
	switch {
	case !l.numbered():
		return ""
	case row >= mostNumbered:
		return "  "
	}
	return fmt.Sprintf("%d ", row+1)
}

// leadWidth is that of all that comes before a label.
func (l *choiceList) leadWidth() int {
	width := len(indent) + len(l.number(0))
	if l.multiple {
		width += tickWidth
	}
	return width
}

// A listWindow is the lines that are on show, and whether there are more beyond each end.
type listWindow struct {
	lines                []listLine
	moreAbove, moreBelow bool
}

// window scrolls only when the cursor nears an end, so that a click leaves its row under the pointer.
func (l *choiceList) window() listWindow {
	all := l.layOut(l.width)
	if start := slices.IndexFunc(all, func(line listLine) bool { return line.row == l.cursor }); start >= 0 {
		end := start
		for end < len(all) && all[end].row == l.cursor {
			end++
		}
		margin := clamp((l.height-(end-start))/2, 0, 1)
		l.top = min(max(l.top, end+margin-l.height), start-margin)
	}
	l.top = clamp(l.top, 0, len(all)-l.height)
	end := min(l.top+l.height, len(all))
	return listWindow{lines: all[l.top:end], moreAbove: l.top > 0, moreBelow: end < len(all)}
}

// View draws the lines around the cursor, with an arrow at each end beyond which there are more.
func (l *choiceList) View() string {
	if l.styles == nil || l.width == 0 {
		return "" // a form measures its fields before it gives them a theme and a size
	}
	w := l.window()
	var drawn []string
	for i, line := range w.lines {
		text := l.draw(line)
		switch {
		case i == len(w.lines)-1 && w.moreBelow:
			text = l.withArrow(text, l.styles.NextIndicator)
		case i == 0 && w.moreAbove:
			text = l.withArrow(text, l.styles.PrevIndicator)
		}
		drawn = append(drawn, text)
	}
	return strings.Join(drawn, "\n")
}

// marked makes the lines that a form has drawn of the list take clicks, in place.
func (l *choiceList) marked(drawn []string) []string {
	lines := l.window().lines
	for i := range min(len(lines), len(drawn)) {
		drawn[i] = clickable(render.Fit(drawn[i], l.width), target{part: choiceRow, index: lines[i].row})
	}
	return drawn
}

func (l *choiceList) draw(line listLine) string {
	style := l.styles.UnselectedOption
	if l.ticked[line.row] || !l.multiple && line.row == l.cursor {
		style = l.styles.SelectedOption
	}
	if !line.first {
		return strings.Repeat(" ", l.leadWidth()) + style.Render(line.text)
	}
	margin := indent
	if line.row == l.cursor {
		margin = l.styles.SelectSelector.String()
	}
	text := margin + style.Render(l.number(line.row)) + l.tickBox(line.row) + style.Render(line.text)
	if line.price == "" {
		return text
	}
	return render.Spread(text, l.styles.Description.Render(line.price), l.width-arrowWidth)
}

func (l *choiceList) tickBox(row int) string {
	switch {
	case !l.multiple:
		return ""
	case l.ticked[row]:
		return l.styles.SelectedPrefix.String()
	}
	return l.styles.UnselectedPrefix.String()
}

func (l *choiceList) withArrow(line string, arrow lipgloss.Style) string {
	return render.Spread(ansi.Truncate(line, l.width-arrowWidth, ""), arrow.String(), l.width)
}
