package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

const columnGap = "  "

// Table renders the header, then one line for each row from first on, up to count.
func (t Theme) Table(v gates.View, widths []int, selected, first, count int) []string {
	lines := []string{t.Muted().Render("  " + tableRow(v.Columns, widths))}
	for i := first; i < min(first+count, len(v.Rows)); i++ {
		cells := v.Rows[i].Cells
		row := tableRow(cells, widths)
		switch {
		case i == selected:
			lines = append(lines, t.Accent().Render("› "+row))
		case slices.ContainsFunc(cells, warns):
			lines = append(lines, t.Warning().Render("  "+row))
		default:
			lines = append(lines, lipgloss.NewStyle().Render("  "+row))
		}
	}
	return lines
}

func warns(cell string) bool { return strings.HasPrefix(cell, "! ") }

func tableRow(cells []string, widths []int) string {
	parts := make([]string, len(widths))
	for i, width := range widths {
		parts[i] = Fit(oneLine(orBlank(cells, i)), width)
	}
	return strings.Join(parts, columnGap)
}

// ColumnWidths drops the last columns while the rest would be cramped, and then
// trims the widest. A row's detail holds whatever is lost.
func ColumnWidths(v gates.View, width int) []int {
	const comfortable = 34
	width -= 2 // for the cursor
	widths := naturalWidths(v)
	for len(widths) > 1 && tableWidth(widths, comfortable) > width {
		last := len(widths) - 1
		if widest(widths) == last {
			break // it is the one that tells the rows apart, so it always stays
		}
		widths = widths[:last]
	}
	for i := range widths {
		widths[i] = min(widths[i], width)
	}
	for len(widths) > 0 && tableWidth(widths, width) > width {
		i := widest(widths)
		if widths[i] <= 1 {
			break
		}
		widths[i]--
	}
	return widths
}

func naturalWidths(v gates.View) []int {
	widths := make([]int, len(v.Columns))
	for i, name := range v.Columns {
		widths[i] = ansi.StringWidth(name)
		for _, row := range v.Rows {
			widths[i] = max(widths[i], ansi.StringWidth(oneLine(orBlank(row.Cells, i))))
		}
	}
	return widths
}

// tableWidth is that of a row in which no column is wider than limit.
func tableWidth(widths []int, limit int) int {
	sum := len(columnGap) * (len(widths) - 1)
	for _, w := range widths {
		sum += min(w, limit)
	}
	return sum
}

func widest(widths []int) int { return slices.Index(widths, slices.Max(widths)) }

// Facts renders figures one to a line with their values aligned, or else flowed.
func (t Theme) Facts(facts []gates.Fact, width int, flowed bool) []string {
	const leastValueWidth = 12
	labelWidth := 0
	for _, f := range facts {
		labelWidth = max(labelWidth, ansi.StringWidth(f.Label))
	}
	if flowed || width-labelWidth < leastValueWidth {
		return t.flowedFacts(facts, width)
	}
	lead := labelWidth + len(columnGap)
	var lines []string
	for _, f := range facts {
		value, style := t.factValue(f)
		label := t.Muted().Render(Fit(oneLine(f.Label), lead))
		lines = append(lines, indent(Wrap(value, width-lead, style), label, Fit("", lead))...)
	}
	return lines
}

func (t Theme) flowedFacts(facts []gates.Fact, width int) []string {
	var items []string
	for _, f := range facts {
		label := oneLine(f.Label) + ":"
		item := t.Muted().Render(label) + " " + oneLine(f.Value)
		if f.Warning {
			item = t.Warning().Bold(true).Render("! " + label + " " + oneLine(f.Value))
		}
		items = append(items, item)
	}
	return flow(items, t.rule().Render(" · "), width)
}

func (t Theme) factValue(f gates.Fact) (string, lipgloss.Style) {
	if f.Warning {
		return "! " + oneLine(f.Value), t.Warning().Bold(true)
	}
	return oneLine(f.Value), lipgloss.NewStyle()
}
