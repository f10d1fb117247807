package render

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/safetext"
)

// A TabBar is the titles of a pane's views.
type TabBar struct {
	Titles []string
	Active int
	// Wrap, if it is set, may put text of no width around what leads to a tab.
	Wrap func(drawn string, tab int) string
}

// TabBar renders the titles, or as many around the active one as fit.
func (t Theme) TabBar(bar TabBar, width int) string {
	if len(bar.Titles) == 1 {
		return t.Title(bar.Titles[0])
	}
	// Those furthest from the active one give way to a count.
	first := 0
	last := len(bar.Titles) - 1
	for {
		line := t.someTabs(bar, first, last)
		switch {
		case ansi.StringWidth(line) <= width || first >= last:
			return line
		case bar.Active-first > last-bar.Active:
			first++
		default:
			last--
		}
	}
}

// someTabs shows the tabs from first to last, and counts those on each side.
func (t Theme) someTabs(bar TabBar, first, last int) string {
	var tabs []string
	for i := first; i <= last; i++ {
		title := safetext.Line(bar.Titles[i])
		drawn := t.Muted().Render(title)
		if i == bar.Active {
			drawn = t.Accent().Render("[" + title + "]")
		}
		tabs = append(tabs, bar.leadTo(i, drawn))
	}
	line := strings.Join(tabs, "  ")
	if first > 0 {
		line = bar.leadTo(first-1, t.Muted().Render(fmt.Sprintf("←%d ", first))) + line
	}
	if after := len(bar.Titles) - 1 - last; after > 0 {
		line += bar.leadTo(last+1, t.Muted().Render(fmt.Sprintf(" %d→", after)))
	}
	return line
}

func (bar TabBar) leadTo(tab int, drawn string) string {
	if bar.Wrap == nil {
		return drawn
	}
	return bar.Wrap(drawn, tab)
}
