package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// Duration returns a time such as 8s or 1m12s.
func Duration(d time.Duration) string { return d.Round(time.Second).String() }

// Timeline renders the stages. When they do not fit, the finished ones shrink
// to their marks, and then those furthest ahead.
func (t Theme) Timeline(line gates.Timeline, width int) string {
	first := 0
	last := len(line.Stages) - 1
	for {
		text := t.stages(line, first, last)
		switch {
		case ansi.StringWidth(text) <= width || first >= last:
			return Fit(text, width)
		case first < line.Current:
			first++
		default:
			last--
		}
	}
}

// stages renders every stage's mark, and the names of those from first to last.
func (t Theme) stages(line gates.Timeline, first, last int) string {
	var b strings.Builder
	for i, name := range line.Stages {
		if i == first && i > 0 {
			b.WriteString(" ")
		}
		b.WriteString(" " + t.stageMark(line, i))
		if i < first || i > last {
			continue
		}
		style := t.Muted()
		if i == line.Current {
			style = t.Accent()
		}
		b.WriteString(" " + style.Render(safetext.Line(name)) + " ")
	}
	return b.String()
}

func (t Theme) stageMark(line gates.Timeline, stage int) string {
	switch {
	case stage > line.Current:
		return t.Muted().Render("○")
	case stage == line.Current:
		return t.Accent().Render("●")
	case slices.Contains(line.Flagged, stage):
		return t.Warning().Render("!")
	}
	return t.Good().Render("✓")
}

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Lane renders a model call: a line of figures, and one of its latest words or
// its problem if it has any.
func (t Theme) Lane(l gates.Lane, now time.Time, width int) []string {
	lines := []string{Spread(t.laneTitle(l, now), t.Muted().Render(laneFigures(l, now, width)), width)}
	switch {
	case l.Problem != "":
		return append(lines, Fit("  "+t.Warning().Render(safetext.Line(l.Problem)), width))
	case l.Ended.IsZero():
		return append(lines, "  "+t.Muted().Render(latestWords(l.Words, width-2)))
	}
	return lines
}

// LaneWithOutput is Lane for a command that is running, with as much of its latest output as fits in height.
func (t Theme) LaneWithOutput(l gates.Lane, now time.Time, width, height int) []string {
	lines := t.Lane(l, now, width)
	if l.Output.Tail == "" || height < len(lines) {
		return lines
	}
	var output []string
	for line := range strings.Lines(l.Output.Tail) {
		line = strings.ReplaceAll(strings.TrimRight(safetext.Clean(line), "\n"), "\t", "    ")
		output = append(output, "  "+t.Muted().Render(ansi.Truncate(line, width-2, "…")))
	}
	if l.Words != "" {
		output = append(output, lines[1])
	}
	return append(lines[:1], output[max(len(output)-(height-1), 0):]...)
}

func (t Theme) laneTitle(l gates.Lane, now time.Time) string {
	role := safetext.Line(l.Role)
	switch {
	case l.Ended.IsZero():
		frame := spinner[int(now.UnixMilli()/100)%len(spinner)]
		return t.Accent().Render(string(frame)) + " " + bold.Render(role)
	case l.Problem != "":
		return t.Warning().Render("!") + " " + role
	}
	return t.Good().Render("✓") + " " + role
}

func laneFigures(l gates.Lane, now time.Time, width int) string {
	end := l.Ended
	if end.IsZero() {
		end = now
	}
	took := Duration(max(end.Sub(l.Started), 0))
	switch {
	case l.Model == "": // a command
		return took
	case width < 60:
		return fmt.Sprintf("%s %5s", took, gates.Tokens(l.Tokens))
	}
	model := ansi.Truncate(safetext.Line(l.Model), width/4, "…")
	return fmt.Sprintf("%s %5s %5s tokens", model, took, gates.Tokens(l.Tokens))
}

func latestWords(words string, width int) string {
	words = safetext.Line(words)
	if over := ansi.StringWidth(words) - width; over > 0 {
		return ansi.TruncateLeft(words, over+2, "…")
	}
	if words == "" {
		return "waiting for the first words"
	}
	return words
}

// Said renders one line of Lane.Said. Where it wraps, it keeps its indent.
func (t Theme) Said(line string, width int) []string {
	words := strings.TrimLeft(line, " ")
	lead := strings.Repeat(" ", min(len(line)-len(words), width/3))
	if item, listed := strings.CutPrefix(words, "- "); listed {
		words = item
		lead += "• "
	}
	styled := printableLine(words)
	if label, rest, labelled := strings.Cut(words, gates.LabelEnd); labelled {
		styled = bold.Render(printableLine(label)+":") + " " + printableLine(rest)
	}
	hang := ansi.StringWidth(lead)
	return indent(fold(styled, width-hang), lead, strings.Repeat(" ", hang))
}

// ToolUsed renders what a lane's model did with a tool.
func (t Theme) ToolUsed(what string, width int) []string {
	return indent(Wrap(what, width-2, t.Muted()), t.Accent().Render("›")+" ", "  ")
}

// Problem renders in full why a call was of no use.
func (t Theme) Problem(problem string, width int) []string {
	return indent(Wrap(problem, width-2, t.Warning()), t.Warning().Render("!")+" ", "  ")
}

// Notice renders a result on one line.
func (t Theme) Notice(n gates.Notice, width int) string {
	if n.Warning {
		return Fit(t.Warning().Render("! "+safetext.Line(n.Text)), width)
	}
	return Fit(t.Good().Render("✓ "+safetext.Line(n.Text)), width)
}

// Diagnosis renders one line of a report that is printed, in the terminal's own
// palette. status is ok, note or fault.
func Diagnosis(status, subject, message string, width int) string {
	const (
		lead = 12

		red    = "1"
		green  = "2"
		yellow = "3"
	)
	mark := ""
	switch status {
	case "ok":
		mark = fg(green).Render("✓")
	case "note":
		mark = fg(yellow).Render("!")
	case "fault":
		mark = fg(red).Render("✗")
	}
	head := mark + " " + bold.Render(Fit(subject, lead-2))
	lines := Wrap(message, width-lead, lipgloss.NewStyle())
	return strings.Join(indent(lines, head, Fit("", lead)), "\n")
}
