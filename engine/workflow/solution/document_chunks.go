package solution

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// A chunk is a heading of a document, a code fence, or the lines between two blank ones.
type chunk struct {
	line int
	// text is as it was typed. For a heading it is the title alone.
	text  string
	level int
	// isCode is true for a whole fence, and unclosed for text in which one opens and never ends.
	isCode, unclosed bool
	// attached is true if no blank line is above it.
	attached bool
}

var (
	fenceOpener = regexp.MustCompile("^\\s*(?:```+[^`]*|~~~.*)$")
	itemMark    = regexp.MustCompile(`^(?:[-*+]|\d+[.)])(?:\s+|$)`)
)

// splitChunks also parts a reason or a quote from the line above it, as people leave out blank lines.
func splitChunks(text string) []chunk {
	var all []chunk
	open := false // the last chunk may go on
	afterBlank := true
	for _, l := range scanDocument(text) {
		typed := text[l.Start:l.End]
		switch last := len(all) - 1; {
		case l.Level > 0 && l.Indent() < 4:
			title := strings.TrimLeft(strings.TrimSpace(typed), "#")
			all = append(all, chunk{line: l.Number, text: strings.TrimSpace(title), level: l.Level})
			open = false
		case l.Blank() && !l.Code:
			open = false
		case open && all[last].takes(l):
			all[last].text += "\n" + typed
			open = !all[last].isClosedBy(typed)
		default:
			unclosed := !l.Code && fenceOpener.MatchString(typed)
			all = append(all, chunk{line: l.Number, text: typed, isCode: l.Code, unclosed: unclosed, attached: !afterBlank})
			open = true
		}
		afterBlank = l.Blank()
	}
	for i := range all {
		all[i].text = strings.TrimRight(all[i].text, " \t")
	}
	return all
}

// takes reports whether the next line belongs to the chunk.
func (c chunk) takes(next markdown.Line) bool {
	if c.isCode || next.Code {
		return c.isCode && next.Code
	}
	line := oneLine(next.Text)
	standsAlone := whyMark.MatchString(line) || fenceOpener.MatchString(line) || citesRequirement.MatchString(line) || citesCode.MatchString(line)
	return !standsAlone && strings.HasPrefix(line, ">") == strings.HasPrefix(c.text, ">")
}

// opener returns the marks that open a fence, and what follows them.
func (c chunk) opener() (marks, info string) {
	first, _, _ := strings.Cut(strings.TrimSpace(c.text), "\n")
	info = strings.TrimLeft(first, "`~")
	return strings.TrimSuffix(first, info), strings.TrimSpace(info)
}

func (c chunk) isClosedBy(line string) bool {
	marks, _ := c.opener()
	line = strings.TrimSpace(line)
	return c.isCode && marks != "" && strings.HasPrefix(line, marks) && strings.Trim(line, "`~") == ""
}

func (c chunk) language() string {
	_, info := c.opener()
	return info
}

// code returns what is within a fence.
func (c chunk) code() string {
	lines := strings.Split(c.text, "\n")
	return strings.Join(lines[1:len(lines)-1], "\n")
}

func (c chunk) isHeading() bool { return c.level > 0 }

func (c chunk) givesReason() bool { return whyMark.MatchString(c.text) }

// asProse makes a bold line of a heading.
func (c chunk) asProse() string {
	if c.isHeading() {
		return "**" + c.text + "**"
	}
	return c.text
}

// entries returns the items of a list. A paragraph is one item.
func (c chunk) entries() []string {
	var all []string
	for line := range strings.SplitSeq(c.asProse(), "\n") {
		if len(all) == 0 || itemMark.MatchString(line) {
			all = append(all, unescaped(itemMark.ReplaceAllString(line, "")))
			continue
		}
		all[len(all)-1] += "\n" + line
	}
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	return slices.DeleteFunc(all, func(entry string) bool { return entry == "" })
}

// A headed is a heading with the chunks under it. Those before the first heading have an empty one.
type headed struct {
	heading chunk
	chunks  []chunk
}

func (h headed) line() int {
	if h.heading.isHeading() {
		return h.heading.line
	}
	return h.chunks[0].line
}

// under groups the chunks by those that start a group.
func under(chunks []chunk, starts func(chunk) bool) []headed {
	var groups []headed
	for _, c := range chunks {
		switch {
		case starts(c):
			groups = append(groups, headed{heading: c})
		case len(groups) == 0:
			groups = append(groups, headed{chunks: []chunk{c}})
		default:
			last := &groups[len(groups)-1]
			last.chunks = append(last.chunks, c)
		}
	}
	return groups
}
