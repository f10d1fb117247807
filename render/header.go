package render

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// A Header is the top line of the app.
type Header struct {
	Workflow, Title string
	Usage           gates.Usage
	// Worked is the time spent waiting for models.
	Worked time.Duration
	// Bare leaves out the usage, where there is no session.
	Bare bool
}

// How much of the topic is worth more than the details of the usage, and the least that is worth showing.
const (
	readableTopic = 28
	leastTopic    = 12
)

// Header renders h, and drops the least important parts when it is narrow.
func (t Theme) Header(h Header, width int) string {
	name := " " + t.Accent().Render("gatehouse")
	topic := "  " + safetext.Line(h.Workflow) + t.Muted().Render(" · ") + safetext.Line(h.Title)
	if h.Bare {
		return Fit(name+topic, width)
	}
	var warning, shortWarning string
	if h.Usage.Scripted {
		warning = "scripted replies"
		shortWarning = "scripted"
	}
	usage := h.Usage.Parts()
	timed := usage
	if h.Worked >= time.Second {
		timed = append(slices.Clip(usage), Duration(h.Worked))
	}
	leaves := func(right string, room int) bool { return ansi.StringWidth(name+right)+room < width }

	for _, right := range []string{t.spent(warning, timed), t.spent(shortWarning, timed), t.spent(shortWarning, usage)} {
		if leaves(right, min(ansi.StringWidth(topic), readableTopic)) {
			return Spread(name+topic, right, width)
		}
	}
	calls := usage[:1]
	least := usage[:2] // the calls and the tokens
	if h.Usage.Scripted {
		usage = calls
		least = calls
	}
	if right := t.spent(shortWarning, usage); leaves(right, leastTopic) {
		return Spread(name+topic, right, width)
	}
	return Spread(name, t.spent(shortWarning, least), width)
}

// spent renders the right side of the header.
func (t Theme) spent(warning string, figures []string) string {
	text := t.Muted().Render(strings.Join(figures, " · ")) + " "
	if warning == "" {
		return " " + text
	}
	return " " + t.Warning().Render(warning) + t.Muted().Render(" · ") + text
}
