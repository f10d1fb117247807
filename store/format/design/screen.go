package design

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// ForScreen returns a design file as a terminal should show it. That has no folds, so format 2 loses
// their marks, the second copy of its description, the source of its graph and its escapes for GitHub.
// Its verdicts are put in plain words.
func ForScreen(text string) string {
	blocks := Blocks(text)
	if !slices.ContainsFunc(blocks, Block.extended) {
		return text
	}
	top, _ := findSummary(text)
	shown := withoutLayout(text[:blocks[0].start])
	if slices.ContainsFunc(blocks, func(b Block) bool { return b.extended() && top.repeats(b) }) {
		shown = markdown.ForScreen(shown)
	}
	for i, b := range blocks {
		block := b.Text
		if b.extended() {
			block = markdown.ForScreen(b.onScreen(top.repeats(b)))
		}
		next := len(text)
		if i+1 < len(blocks) {
			next = blocks[i+1].start
		}
		shown += "\n\n" + withoutLayout(block) + strings.TrimRight(text[b.end:next], "\n")
	}
	return strings.TrimLeft(shown, "\n") + "\n"
}

var (
	graphFence = regexp.MustCompile("(?ms)^```mermaid[ \t]*\n.*?^```[ \t]*\n(?:[ \t]*\n)*")
	// A decision gets a heading, which a link can lead to.
	decisionLead = regexp.MustCompile(`(?m)^[-*+] +\*\*(D\d+ · .*?):\*\*`)
)

func (b Block) onScreen(isSummarized bool) string {
	var shown strings.Builder
	for _, s := range b.sections() {
		switch {
		case s.is(descriptionTitle) && isSummarized:
		case s.is(slicesTitle):
			shown.WriteString(graphFence.ReplaceAllString(s.text, ""))
		case s.is(architectureTitle) || s.is(uxTitle):
			shown.WriteString(decisionLead.ReplaceAllString(s.text, "\n##### $1\n\n-"))
		case s.is(verificationTitle):
			shown.WriteString(checksOnScreen(s))
		default:
			shown.WriteString(s.text)
		}
	}
	return shown.String()
}
