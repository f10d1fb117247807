package render

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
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

// Header renders h, and drops the least important parts when it is narrow. The cost is never one.
func (t Theme) Header(h Header, width int) string {
	name := " " + t.Accent().Render("gatehouse")
	topic := "  " + oneLine(h.Workflow) + t.Muted().Render(" · ") + oneLine(h.Title)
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
	brief := briefUsage(h.Usage)
	if h.Usage.Scripted {
		usage = brief
	}
	for _, right := range []string{t.spent(shortWarning, usage), t.spent(shortWarning, brief)} {
		if leaves(right, leastTopic) {
			return Spread(name+topic, right, width)
		}
	}
	if right := t.spent(shortWarning, brief); leaves(right, 0) {
		return Spread(name, right, width)
	}
	return Spread(name, t.spent(shortWarning, brief[len(brief)-1:]), width)
}

// briefUsage returns the calls, and then the best measure of what they have cost.
func briefUsage(u gates.Usage) []string {
	parts := u.Parts()
	calls := parts[0]
	tokens := parts[1]
	switch {
	case u.CostUSD != nil:
		return []string{calls, u.Cost()}
	case u.Scripted:
		return []string{calls}
	}
	return []string{calls, tokens}
}

// spent renders the right side of the header.
func (t Theme) spent(warning string, figures []string) string {
	text := t.Muted().Render(strings.Join(figures, " · ")) + " "
	if warning == "" {
		return " " + text
	}
	return " " + t.Warning().Render(warning) + t.Muted().Render(" · ") + text
}
