package design

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

var ownHeading = regexp.MustCompile(`^### Solution Alternative \d+$`)

// scan is markdown.Scan for a design file. A fence or comment that somebody left open in their
// notes hides nothing, even if marks in a later Alternative's sketch happen to close it.
func scan(text string) []markdown.Line {
	lines := markdown.Scan(text)
	heading, found := firstCaught(text, lines)
	if !found {
		return lines
	}
	rest := scan(text[heading.Start:])
	for i := range rest {
		rest[i].Number += heading.Number - 1
		rest[i].Start += heading.Start
		rest[i].End += heading.Start
	}
	return slices.Concat(markdown.Scan(text[:heading.Start]), rest)
}

// firstCaught returns the heading of the first Alternative that is hidden by something which ends
// in its sketches. One that is quoted or commented out on purpose is hidden beyond them.
func firstCaught(text string, lines []markdown.Line) (heading markdown.Line, found bool) {
	hidden := false
	inSketches := false
	for _, l := range lines {
		written := text[l.Start:l.End]
		switch {
		case ownHeading.MatchString(written):
			heading = l
			hidden = l.Level == 0
			inSketches = false
		case hidden && strings.HasPrefix(written, "#### "):
			if inSketches && markdown.Scan(text[:l.Start])[heading.Number-1].Level == 0 {
				return heading, true
			}
			inSketches = written == "#### "+SketchesTitle
		}
	}
	return markdown.Line{}, false
}
