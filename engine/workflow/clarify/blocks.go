package clarify

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/thought"
)

// A block is a part of the operator's section that a drafter, who is asked for a few sentences,
// is apt to leave out: a subsection, a comment, a table, some code or a question.
type block struct {
	text string
	// end is the index of the line after it.
	end int
	// headed is true if its first line names it, so that a draft with that line has its own version of it.
	headed bool
	// isSubsection is true if other blocks may stand in it.
	isSubsection bool
}

// omittedBlocks returns the blocks of a section that its draft has no version of, to go after the
// draft. removed quotes those that are meant to go.
func omittedBlocks(section, draft string, removed []string) []string {
	var loose, subsections []string
	scanned := scannedText{text: section, lines: markdown.Scan(section)}
	for i := 0; i < len(scanned.lines); {
		b := scanned.blockAt(i)
		omitted := b.text != "" && !b.isIn(draft) && !b.isQuotedIn(removed) && !isHint(b.text)
		switch {
		case omitted && b.isSubsection:
			subsections = append(subsections, b.text)
		case omitted:
			loose = append(loose, b.text)
		case b.isSubsection:
			b.end = i + 1
		}
		i = b.end
	}
	return append(loose, subsections...)
}

func (b block) isIn(draft string) bool {
	if strings.Contains(draft, b.text) {
		return true
	}
	drafted := wordsByLine(draft)
	own := wordsByLine(b.text)
	kept := slices.DeleteFunc(slices.Clone(own), func(line string) bool { return !slices.Contains(drafted, line) })
	hasHead := b.headed && len(kept) > 0 && kept[0] == own[0]
	return hasHead || 2*len(kept) > len(own)
}

// wordsByLine returns the letters of each line that has any, so that a line is found in any markup.
func wordsByLine(text string) []string {
	var all []string
	for line := range strings.Lines(markdown.Plain(text)) {
		if letters := gates.Letters(line); letters != "" {
			all = append(all, letters)
		}
	}
	return all
}

// isQuotedIn takes a quote of a subsection for one of its heading alone, since it may hold other blocks.
func (b block) isQuotedIn(quotes []string) bool {
	text := b.text
	if b.isSubsection {
		text, _, _ = strings.Cut(text, "\n")
	}
	return slices.ContainsFunc(quotes, func(quote string) bool {
		letters := gates.Letters(quote)
		return letters != "" && strings.Contains(strings.Join(wordsByLine(text), ""), letters)
	})
}

// isHint reports whether a text is the comment that a blank file has in place of a section.
func isHint(text string) bool {
	return strings.HasPrefix(text, "<!--") && strings.Contains(thought.Template(""), "\n"+text+"\n")
}

type scannedText struct {
	text  string
	lines []markdown.Line
}

var (
	tableRule  = regexp.MustCompile(`^[\s|:]*-[\s|:-]*$`)
	itemStart  = regexp.MustCompile(`(?i)^(?:[-*+]\s|\d+[.)]\s|[*_]*q\d*:)`)
	asksOrOwes = regexp.MustCompile(`(?m)[?？][*_)\s]*$|^[-*+_\s]*Q\d*:|\b(?:TODO|TBD|FIXME)\b|NEEDS CLARIFICATION`)
)

// blockAt returns the block that starts at a line. Its text is empty if that is plain prose.
func (t scannedText) blockAt(i int) block {
	l := t.lines[i]
	switch {
	case l.Code:
		return t.span(i, t.until(i, func(j int) bool { return !t.lines[j].Code }))
	case l.Level > 0:
		b := t.span(i, markdown.SectionEnd(t.lines, i, l.Level))
		b.headed = true
		b.isSubsection = true
		return b
	case t.opensTable(i):
		b := t.span(i, t.until(i, func(j int) bool { return !strings.Contains(t.lines[j].Text, "|") }))
		b.headed = true
		return b
	case t.hasComment(i):
		return t.commented(i)
	case l.Blank():
		return block{end: i + 1}
	}
	item := t.span(i, t.until(i, t.endsItem))
	if !asksOrOwes.MatchString(item.text) {
		item.text = ""
	}
	return item
}

// until returns the first line after i that stops a block, or the end.
func (t scannedText) until(i int, stops func(line int) bool) int {
	end := i + 1
	for end < len(t.lines) && !stops(end) {
		end++
	}
	return end
}

func (t scannedText) span(from, to int) block {
	return block{text: strings.TrimRight(t.text[t.lines[from].Start:t.lines[to-1].End], "\n"), end: to}
}

// endsItem reports whether a line is no part of the paragraph or list item above it.
func (t scannedText) endsItem(i int) bool {
	l := t.lines[i]
	return l.Blank() || l.Code || l.Level > 0 || t.hasComment(i) || t.opensTable(i) || itemStart.MatchString(l.Text)
}

func (t scannedText) opensTable(i int) bool {
	if i+1 == len(t.lines) {
		return false
	}
	rule := t.lines[i+1].Text
	return strings.Contains(t.lines[i].Text, "|") && strings.Contains(rule, "|") && tableRule.MatchString(rule)
}

// hasComment relies on Scan, which blanks comments out.
func (t scannedText) hasComment(i int) bool {
	l := t.lines[i]
	return l.Text != t.text[l.Start:l.End]
}

// commented returns the comments of a line, which may run on over others, without the prose before them.
func (t scannedText) commented(i int) block {
	b := t.span(i, t.until(i, func(j int) bool {
		above := t.text[t.lines[i].Start:t.lines[j].Start]
		return strings.LastIndex(above, "-->") > strings.LastIndex(above, "<!--")
	}))
	b.text = b.text[max(strings.Index(b.text, "<!--"), 0):]
	return b
}
