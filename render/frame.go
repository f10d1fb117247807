package render

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

// A Box is a bordered pane. Title and Note are styled text for its top and bottom edges.
type Box struct {
	Title, Note string
	Lines       []string
	// Marked is how far the cursor's mark runs beside the lines: from the first up to the second.
	Marked        [2]int
	Width, Height int
	Focused       bool
}

// BoxPadding is how much narrower than its box the content is.
const BoxPadding = 4

// Box renders b at exactly its size. A focused box has a heavier border.
func (t Theme) Box(b Box) []string {
	edge := t.rule()
	border := lipgloss.RoundedBorder()
	if b.Focused {
		edge = fg(t.accent())
		border = lipgloss.ThickBorder()
	}
	title := b.label(b.Title)
	out := []string{edge.Render(border.TopLeft) + title + edge.Render(b.fill(border.Top, title)+border.TopRight)}

	side := edge.Render(border.Left)
	for i := range max(b.Height-2, 0) {
		mark := " "
		if b.marks(i) {
			mark = fg(t.accent()).Render("▌")
		}
		out = append(out, side+mark+Fit(orBlank(b.Lines, i), b.Width-BoxPadding)+" "+side)
	}

	note := b.label(b.Note)
	return append(out, edge.Render(border.BottomLeft+b.fill(border.Bottom, note))+note+edge.Render(border.BottomRight))
}

func (b Box) marks(line int) bool { return line >= b.Marked[0] && line < b.Marked[1] }

// label fits text into an edge.
func (b Box) label(text string) string {
	if text == "" {
		return ""
	}
	return " " + ansi.Truncate(text, max(b.Width-BoxPadding, 0), "…") + " "
}

// fill returns as much of an edge as a label leaves between the corners.
func (b Box) fill(stroke, label string) string {
	return strings.Repeat(stroke, max(b.Width-2-ansi.StringWidth(label), 0))
}

// orBlank returns texts[i], or "" past the end.
func orBlank(texts []string, i int) string {
	if i < len(texts) {
		return texts[i]
	}
	return ""
}

// Title renders the title of a box.
func (t Theme) Title(text string) string { return bold.Render(oneLine(text)) }

// Rule renders a line across a pane, with a label at its start.
func (t Theme) Rule(label string, width int) string {
	label = ansi.Truncate(oneLine(label), max(width-4, 0), "…")
	rest := strings.Repeat("─", max(width-3-ansi.StringWidth(label), 0))
	return t.rule().Render("─ ") + t.Muted().Render(label) + t.rule().Render(" "+rest)
}

// Tabs renders the titles of views, or as many around the active one as fit.
func (t Theme) Tabs(views []gates.View, active, width int) string {
	titles := make([]string, len(views))
	for i, v := range views {
		titles[i] = v.Title
	}
	return t.TabBar(TabBar{Titles: titles, Active: active}, width)
}
