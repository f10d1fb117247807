// Package markdown owns what the file formats share: finding structure in a
// document line by line, and making foreign text safe to put into one.
package markdown

import (
	"regexp"
	"strings"
)

// A Line is one line of a document whose line ends are "\n".
type Line struct {
	// Number counts from 1. Start and End are byte offsets; End is before the "\n".
	Number, Start, End int
	// Text is the line with its comments blanked out, byte for byte.
	Text string
	// Code is true for a fence and the lines within it.
	Code bool
	// Level is that of a heading, and 0 for any other line.
	Level int
	// Title is what follows a heading's hashes and the space after them.
	Title string
}

// Blank reports whether the line shows nothing.
func (l Line) Blank() bool { return strings.TrimSpace(l.Text) == "" }

// Indent returns the width of the line's leading white space.
func (l Line) Indent() int {
	const tabWidth = 4
	lead := l.Text[:len(l.Text)-len(strings.TrimLeft(l.Text, " \t"))]
	return len(lead) + (tabWidth-1)*strings.Count(lead, "\t")
}

var (
	headingLine = regexp.MustCompile(`^[\s\p{Zs}]*(#{1,6})(?:[\s\p{Zs}]+(.*))?$`)
	fenceLine   = regexp.MustCompile("^(\\s*(?:(?:[-*+]|\\d+[.)])\\s+)?)(?:(`{3,})([^`]*)|(~{3,})(.*))$")
)

const (
	commentOpen  = "<!--"
	commentClose = "-->"
)

// A fence is the line that opens a code block.
type fence struct {
	// lead is the indent and any list marker, marks the backticks or tildes, and info what follows them.
	lead, marks, info string
}

func readFence(line string) (fence, bool) {
	m := fenceLine.FindStringSubmatch(line)
	if m == nil {
		return fence{}, false
	}
	// The pattern has one pair of groups for backticks and one for tildes. One pair is empty.
	return fence{lead: m[1], marks: m[2] + m[4], info: strings.TrimSpace(m[3] + m[5])}, true
}

func (f fence) closedBy(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, f.marks) && strings.Trim(line, f.marks[:1]) == ""
}

// Scan splits a document into lines. It is more forgiving than a markdown
// parser, because people type these files: a heading may be indented by any
// amount, and a fence or comment that is never closed hides nothing.
func Scan(text string) []Line {
	lines := split(text)
	hidden := comments{text: text, lastClose: strings.LastIndex(text, commentClose)}
	unclosed := map[string]bool{} // so that no such fence is searched for twice
	for i := 0; i < len(lines); i++ {
		l := &lines[i]
		if f, opens := readFence(l.Text); opens && !hidden.covers(l.Start) && !unclosed[f.marks] {
			if end := markFence(lines[i:], f); end > 0 {
				i += end
				continue
			}
			unclosed[f.marks] = true
		}
		l.Text = hidden.blankOut(l.Text, l.Start)
		if m := headingLine.FindStringSubmatch(l.Text); m != nil {
			l.Level = len(m[1])
			l.Title = m[2]
		}
	}
	return lines
}

func split(text string) []Line {
	var lines []Line
	start := 0
	for raw := range strings.Lines(text) {
		body := strings.TrimSuffix(raw, "\n")
		lines = append(lines, Line{Number: len(lines) + 1, Start: start, End: start + len(body), Text: body})
		start += len(raw)
	}
	return lines
}

// markFence marks the fence that opens at lines[0], and returns the index of
// its last line, or 0 if it has none.
func markFence(lines []Line, f fence) int {
	for end := 1; end < len(lines); end++ {
		if f.closedBy(lines[end].Text) {
			for i := range lines[:end+1] {
				lines[i].Code = true
			}
			return end
		}
	}
	return 0
}

// comments follows the HTML comments of a text from line to line.
type comments struct {
	text string
	// lastClose is the offset of the last closing mark. No comment opens after it.
	lastClose int
	// end is the offset at which the latest comment so far ends.
	end int
}

func (c *comments) covers(offset int) bool { return offset < c.end }

// blankOut returns the line that starts at the given offset, with spaces for its comments.
func (c *comments) blankOut(line string, start int) string {
	if !c.covers(start) && !strings.Contains(line, commentOpen) {
		return line
	}
	b := []byte(line)
	for i := 0; i < len(b); i++ {
		at := start + i
		inside := at + len(commentOpen)
		switch {
		case c.covers(at):
			b[i] = ' '
		case b[i] == '`':
			i += codeSpan(line[i:]) - 1
		case inside <= c.lastClose && strings.HasPrefix(c.text[at:], commentOpen):
			c.end = inside + strings.Index(c.text[inside:], commentClose) + len(commentClose)
			b[i] = ' '
		}
	}
	return string(b)
}

// codeSpan returns the length of the code span that s starts with, or of its
// opening backticks if nothing closes them.
func codeSpan(s string) int {
	ticks := func(s string) int { return len(s) - len(strings.TrimLeft(s, "`")) }
	open := ticks(s)
	for i := open; i < len(s); {
		n := ticks(s[i:])
		if n == open {
			return i + n
		}
		i += max(n, 1)
	}
	return open
}

// Offset returns where lines[i] starts in text, or the end of text.
func Offset(text string, lines []Line, i int) int {
	if i < len(lines) {
		return lines[i].Start
	}
	return len(text)
}

// Insert puts block, which ends in no line end, at offset at, which starts a
// line or ends the text. It adds the blank lines that set the block apart, and
// changes no byte that was there.
func Insert(text string, at int, block string) string {
	before := text[:at]
	after := text[at:]
	for before != "" && !strings.HasSuffix(before, "\n\n") {
		before += "\n"
	}
	if after != "" && !strings.HasPrefix(after, "\n") {
		block += "\n"
	}
	return before + block + "\n" + after
}
