package design

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

var ownHeading = regexp.MustCompile(`^### Solution Alternative \d+$`)

// scan is markdown.Scan for a design file. A fence or comment that somebody left open in their
// notes hides nothing, even if marks in a later Alternative happen to close it.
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

// firstCaught returns the heading of the first Alternative that is hidden only because its own
// code or comments close something. One that is hidden on purpose would be so without them.
func firstCaught(text string, lines []markdown.Line) (heading markdown.Line, found bool) {
	for i, l := range lines {
		if l.Level > 0 || !ownHeading.MatchString(text[l.Start:l.End]) {
			continue
		}
		bare := text[:l.End] + "\n" + withoutDesigns(text, lines[i:])
		if markdown.Scan(bare)[i].Level > 0 {
			return l, true
		}
	}
	return markdown.Line{}, false
}

// withoutDesigns returns the lines, but for those from each Alternative's heading to its coverage map.
// All the fences and comments that we write stand there.
func withoutDesigns(text string, lines []markdown.Line) string {
	var kept []string
	designStart := -1
	for _, l := range lines {
		written := text[l.Start:l.End]
		if ownHeading.MatchString(written) {
			designStart = len(kept)
		}
		if written == "#### "+coverageTitle && designStart >= 0 {
			kept = kept[:designStart]
			designStart = -1
		}
		kept = append(kept, written)
	}
	return strings.Join(kept, "\n")
}
