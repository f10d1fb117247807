package designtext

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// A run is some lines that follow one another.
type run []markdown.Line

// source returns the lines as they were written.
func (r run) source(doc designdoc.Document) string {
	if len(r) == 0 {
		return ""
	}
	return string(doc[r[0].Start:r[len(r)-1].End])
}

// words returns what the lines say outside code and comments, on one line.
func (r run) words() string {
	var texts []string
	for _, l := range r {
		if !l.Code {
			texts = append(texts, l.Text)
		}
	}
	return oneLine(strings.Join(texts, " "))
}

var (
	listMark = regexp.MustCompile(`^\s*(?:[-*+]|\d+[.)])\s+`)
	boldLine = regexp.MustCompile(`^\*\*([^*]+)\*\*:?\s*$`)
	ruleLine = regexp.MustCompile(`^[\s|:*_=-]*$`)
)

// A part is a section's opening, or a subheading with what follows it up to the next.
type part struct {
	// level is 0 for the opening, which has no heading.
	level int
	title string
	// lines include the heading.
	lines run
}

// boldLevel ranks a line in bold, which people use as a heading, below every real one.
const boldLevel = 7

// partsOf always returns the opening first, even if it is empty.
func partsOf(s markdown.Section) []part {
	parts := []part{{}}
	for _, l := range s.Lines {
		bold := boldLine.FindStringSubmatch(l.Text)
		switch {
		case l.Level > 0:
			parts = append(parts, part{level: l.Level, title: strings.Trim(l.Title, "* ")})
		case bold != nil && !l.Code:
			parts = append(parts, part{level: boldLevel, title: bold[1]})
		}
		last := &parts[len(parts)-1]
		last.lines = append(last.lines, l)
	}
	return parts
}

var asideTitle = regexp.MustCompile(`^(?:already |previously )?(?:out of scope|not in scope|non goals?|resolved|answered|closed|decided|` +
	`settled|deferred|parked|rejected|notes?|background|context|assumptions|references|appendix|future|later)\b`)

// isAside is true for a subsection, such as "Out of scope", that holds none of its section's entries.
func (p part) isAside() bool { return asideTitle.MatchString(markdown.Name(p.title)) }

type blockKind int

const (
	// otherBlock is code, a comment, a quote or a rule.
	otherBlock blockKind = iota
	paragraph
	// listItem is an outermost item, with all that is nested in it.
	listItem
	table
)

type block struct {
	kind  blockKind
	lines run
}

// blocks cuts up what stands under the part's heading. No block starts or ends with an empty line.
func (p part) blocks(doc designdoc.Document) []block {
	lines := p.lines
	if p.level > 0 {
		lines = lines[1:]
	}
	var all []block
	var gap run
	for _, l := range lines {
		if !l.Code && strings.TrimSpace(run{l}.source(doc)) == "" {
			gap = append(gap, l)
			continue
		}
		if len(all) > 0 && all[len(all)-1].takes(l, len(gap) > 0) {
			last := &all[len(all)-1]
			last.lines = slices.Concat(last.lines, gap, run{l})
		} else {
			all = append(all, block{kind: kindOf(l), lines: run{l}})
		}
		gap = nil
	}
	return all
}

func kindOf(l markdown.Line) blockKind {
	text := strings.TrimSpace(l.Text)
	switch {
	case l.Code:
		return otherBlock
	case strings.HasPrefix(text, "|"):
		return table
	case ruleLine.MatchString(text) || strings.HasPrefix(text, ">") || strings.HasPrefix(text, "<"):
		return otherBlock
	case listMark.MatchString(text):
		return listItem
	}
	return paragraph
}

// takes reports whether a line belongs to the block before it.
func (b block) takes(l markdown.Line, afterGap bool) bool {
	const nesting = 2
	inFence := l.Code && b.lines[len(b.lines)-1].Code && !afterGap
	if inFence {
		return true
	}
	if b.kind == listItem {
		isNested := !l.Blank() && l.Indent() >= b.lines[0].Indent()+nesting
		return isNested || (!afterGap && kindOf(l) == paragraph)
	}
	if b.kind == otherBlock && l.Blank() { // a comment may have empty lines in it
		return true
	}
	return !afterGap && kindOf(l) == b.kind
}
