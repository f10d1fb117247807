package design

import (
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

const (
	summaryTitle   = "Agreed Solution Description"
	summaryHeading = "## " + summaryTitle

	replacedHeading = "#### Replaced Summary"
	replacedNote    = "The summary at the top of this file had been edited by hand. It read:"
)

// A summary is the section at the top of a design file that repeats the description in force.
type summary struct {
	// heading and end are offsets; the body starts at body.
	heading, body, end int
	text               string
}

func findSummary(text string) (summary, bool) {
	lines := scan(text)
	i := slices.IndexFunc(lines, func(l markdown.Line) bool {
		return l.Level == 2 && strings.EqualFold(strings.TrimSpace(l.Title), summaryTitle)
	})
	if i < 0 {
		return summary{}, false
	}
	next := markdown.SectionEnd(lines, i, 2)
	opensAlternative := func(l markdown.Line) bool { return alternativeTitle.MatchString(l.Title) }
	if j := slices.IndexFunc(lines[i:next], opensAlternative); j > 0 {
		next = i + j
	}
	heading := lines[i]
	end := markdown.Offset(text, lines, next)
	return summary{heading: heading.Start, body: heading.End, end: end, text: strings.TrimSpace(text[heading.End:end])}, true
}

// repeats reports whether the summary is b's description, word for word.
func (s summary) repeats(b Block) bool {
	return slices.Equal(strings.Fields(s.text), strings.Fields(b.description()))
}

// setSummary needs a text that holds an Alternative.
func setSummary(text, body string) string {
	s, found := findSummary(text)
	if !found {
		return markdown.Insert(text, Blocks(text)[0].start, summaryHeading+"\n\n"+body)
	}
	return markdown.Insert(text[:s.body]+"\n"+text[s.end:], s.body+1, body)
}

// SummaryDrift returns the line of the summary at the top if that is not b's description.
func SummaryDrift(text string, b Block) int {
	if s, found := findSummary(text); found && !s.repeats(b) {
		return 1 + strings.Count(text[:s.heading], "\n")
	}
	return 0
}

// KeepsSummary reports whether Choose moved a hand-written summary into b.
func (b Block) KeepsSummary() bool { return strings.Contains(b.Text, "\n"+replacedHeading+"\n") }
