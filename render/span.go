package render

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// A span is a run of a paragraph's text that has one look.
type span struct {
	text string
	// ticks holds the backticks of a code span, and is empty for any other.
	ticks string
	// aside marks a comment or a link's target.
	aside        bool
	bold, italic bool
	// In a reworded line, changed marks the words that the other version lacks, and shared the rest.
	changed, shared bool
}

// words returns the text of spans, without their looks.
func words(spans []span) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.text)
	}
	return b.String()
}

// withTicks shows code by its backticks, for where colour cannot.
func withTicks(spans []span) []span {
	for i, s := range spans {
		spans[i].text = s.ticks + s.text + s.ticks
		spans[i].ticks = ""
	}
	return spans
}

// An ink is a look for text. Unlike a Lip Gloss style, it pads nothing and parts no
// letter from its accents.
type ink struct {
	color                   string
	bold, italic, underline bool
}

// on styles each line of text by itself.
func (k ink) on(text string) string {
	if k == (ink{}) || text == "" {
		return text
	}
	var style ansi.Style
	if k.bold {
		style = style.Bold()
	}
	if k.italic {
		style = style.Italic(true)
	}
	if k.underline {
		style = style.Underline(true)
	}
	if k.color != "" {
		style = style.ForegroundColor(lipgloss.Color(k.color))
	}
	open := style.String()
	return open + strings.ReplaceAll(text, "\n", ansi.ResetStyle+"\n"+open) + ansi.ResetStyle
}

// paint returns spans as styled text, with their looks on top of base.
func (t Theme) paint(spans []span, base ink) string {
	var b strings.Builder
	for _, s := range spans {
		k := base
		k.bold = base.bold || s.bold || s.changed
		k.italic = s.italic
		k.underline = s.changed
		switch {
		case s.ticks != "":
			k.color = t.code()
		case s.aside && base.color == "":
			k.color = t.muted()
		}
		b.WriteString(k.on(s.text))
	}
	return b.String()
}

// prose paints spans, and folds them to a width.
func (t Theme) prose(spans []span, base ink, width int) []string {
	var lines []string
	for line := range strings.Lines(t.paint(spans, base)) {
		lines = append(lines, fold(strings.TrimSuffix(line, "\n"), width)...)
	}
	return lines
}
