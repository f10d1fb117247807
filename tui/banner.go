package tui

import (
	"charm.land/lipgloss/v2"

	"gatehouse/render"
)

// bannerLines sets a message under the header, in at most so many lines.
func bannerLines(text string, style lipgloss.Style, most int, screen canvas) []string {
	width := screen.width - 2
	all := render.Wrap(text, width, style)
	lines := atMost(all, max(most, 1))
	if last := len(lines) - 1; len(lines) < len(all) {
		lines[last] = render.Fit(lines[last]+" "+all[last+1], width)
	}
	for i, line := range lines {
		lines[i] = " " + line
	}
	return lines
}
