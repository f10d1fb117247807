package render

import (
	"regexp"
	"strings"
)

// A fold is a part of a document that GitHub shows only when it is clicked. Here it is always
// open. Only these bare tags are drawn as one, so there is no attribute to lose.
var foldStart = regexp.MustCompile(`^<details(?: open)?>\s*<summary>([^\n]+)</summary>\s*$`)

const foldEnd = "</details>"

// markFold draws a paragraph that opens a fold as a heading, and one that closes it as a stroke.
func (c *cutter) markFold(b *Block) {
	const level = 2
	if !strings.HasPrefix(b.Quote, "<") {
		return
	}
	if m := foldStart.FindStringSubmatch(b.Quote); m != nil {
		c.openFolds++
		title := readInline(printableLine(m[1]))
		*b = b.headed(level, words(title))
		b.draw = func(p Pen, width int) []string {
			return p.prose(append([]span{{text: "▾ "}}, title...), p.headingInk(level), width)
		}
		return
	}
	if c.openFolds > 0 && strings.TrimSpace(b.Quote) == foldEnd {
		c.openFolds--
		b.Gap = false
		b.draw = func(p Pen, width int) []string { return fold(p.rule().Render("╰───"), width) }
	}
}
