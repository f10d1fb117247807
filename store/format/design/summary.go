package design

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

const (
	summaryTitle   = "Agreed Solution Description"
	summaryHeading = "## " + summaryTitle

	replacedHeading = "#### Replaced Summary"
	replacedNote    = "The summary at the top of this file had been edited by hand. It read:"

	// draftNote ends the summary of a draft in format 2.
	draftNote = "> Not approved yet. To change it by hand, edit the Alternative below."
)

// These find the notes again, wherever a formatter has wrapped them.
var (
	draftNoteText    = regexp.MustCompile(`\n` + wrapped(draftNote) + `$`)
	replacedNoteText = regexp.MustCompile(wrapped(replacedNote))
)

func wrapped(note string) string { return strings.ReplaceAll(regexp.QuoteMeta(note), " ", `[\s>]+`) }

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

// words returns the summary without what we put in and around it.
func (s summary) words() string {
	return strings.TrimSpace(withoutLayout(draftNoteText.ReplaceAllString(s.text, "")))
}

// asReplaced returns what is kept of a summary that was edited by hand. Only format 2 puts
// anything of ours there, so in a file that has none all of it is the operator's.
func (s summary) asReplaced(blocks []Block) string {
	if slices.ContainsFunc(blocks, Block.extended) {
		return s.words()
	}
	return s.text
}

// hasOtherFold reports whether somebody has put words of their own in a fold's label.
func (s summary) hasOtherFold() bool {
	return slices.ContainsFunc(markdown.Scan(s.text), func(l markdown.Line) bool {
		line := strings.TrimSpace(l.Text)
		return !l.Code && foldStart.MatchString(line) && !strings.Contains(line, ">"+restLabel+"<")
	})
}

// repeats reports whether the summary is b's description, word for word.
func (s summary) repeats(b Block) bool {
	if b.extended() {
		return !s.hasOtherFold() && sealOf(markdown.Tidy(s.words())) == sealOf(markdown.Tidy(b.description()))
	}
	return slices.Equal(strings.Fields(s.text), strings.Fields(b.description()))
}

// summary returns the Alternative's description as the top of the file shows it.
func (a Alternative) summary(isDraft bool) string {
	if !a.extended() {
		return markdown.Body(a.Description)
	}
	return reviewSummary(markdown.ExactBody(a.Description), isDraft)
}

func (b Block) summary() string {
	if !b.extended() {
		return b.description()
	}
	return reviewSummary(b.description(), b.Pending())
}

func reviewSummary(description string, isDraft bool) string {
	if isDraft {
		return withRestFolded(description) + "\n\n" + draftNote
	}
	return withRestFolded(description)
}

// withRestFolded leaves the opening of a long description in sight, so that the rulings,
// the limits and the first decisions are within two screens of the top.
func withRestFolded(description string) string {
	const (
		longestOpening = 1100 // bytes
		shortestRest   = 400
	)
	cut := 0
	for _, start := range markdown.BlockStarts(description) {
		opening := strings.TrimSpace(description[:start])
		leadsIn := strings.HasSuffix(strings.TrimRight(opening, "*"), ":")
		if opening != "" && !leadsIn && (cut == 0 || start <= longestOpening) {
			cut = start
		}
	}
	if cut == 0 || len(description) <= longestOpening || len(description)-cut < shortestRest {
		return keepingCode(description)
	}
	opening := keepingCode(strings.TrimSpace(description[:cut]))
	return opening + fold(restLabel, "\n\n"+keepingCode(description[cut:]))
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
