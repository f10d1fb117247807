// Package render owns how things look: pure functions from content and a width
// to terminal text. Content is made safe on the way in, and no line that comes out
// is wider than asked.
package render

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// A Theme is the palette for a dark or a light terminal. Body text keeps the
// terminal's own colour, and no colour carries meaning alone.
type Theme struct{ Light bool }

func (t Theme) pick(dark, light string) string {
	if t.Light {
		return light
	}
	return dark
}

func (t Theme) accent() string { return t.pick("111", "26") }
func (t Theme) muted() string  { return t.pick("246", "242") }
func (t Theme) code() string   { return t.pick("180", "94") }
func (t Theme) green() string  { return t.pick("114", "28") }
func (t Theme) red() string    { return t.pick("210", "160") }

func fg(color string) lipgloss.Style { return lipgloss.NewStyle().Foreground(lipgloss.Color(color)) }

// Accent is for what has the focus.
func (t Theme) Accent() lipgloss.Style { return fg(t.accent()).Bold(true) }

// Muted is for labels and hints.
func (t Theme) Muted() lipgloss.Style { return fg(t.muted()) }

// Good is for what has passed.
func (t Theme) Good() lipgloss.Style { return fg(t.green()) }

// Warning is for what needs a look.
func (t Theme) Warning() lipgloss.Style { return fg(t.pick("215", "130")) }

func (t Theme) rule() lipgloss.Style { return fg(t.pick("240", "249")) }

var bold = lipgloss.NewStyle().Bold(true)

// Fit cuts or pads a styled line to exactly width.
func Fit(line string, width int) string {
	line = ansi.Truncate(line, max(width, 0), "…")
	return line + strings.Repeat(" ", max(width-ansi.StringWidth(line), 0))
}

// Spread puts left and right at the two ends of a line, and cuts left if it must.
func Spread(left, right string, width int) string {
	if room := width - ansi.StringWidth(right) - 1; room > 0 && right != "" {
		return Fit(left, room) + " " + right
	}
	return Fit(left, width)
}

// flow lays styled items out in lines, and breaks only between them where it can.
func flow(items []string, gap string, width int) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, fold(item, width)...)
		}
	}
	return lines
}

// indent puts first before the first line and rest before the others, in place.
func indent(lines []string, first, rest string) []string {
	lead := first
	for i := range lines {
		lines[i] = lead + lines[i]
		lead = rest
	}
	return lines
}
