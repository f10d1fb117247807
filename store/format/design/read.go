package design

import (
	"regexp"
	"strconv"
	"strings"

	"gatehouse/store/format/markdown"
)

const (
	pending = "pending-approval"
	chosen  = "chosen"
)

// The levels of headings.
const (
	alternativeLevel = 3
	partLevel        = 4
	deepestLevel     = 6
)

// A Block is an Alternative as found in a design file, or inline in a thought file.
type Block struct {
	N    int
	Text string

	status, session string
	// start and end enclose Text, which has no trailing white space.
	start, end int
	lines      []markdown.Line
	// statusLine indexes lines, and is 0 if there is none.
	statusLine int
}

var (
	alternativeTitle = regexp.MustCompile(`(?i)^[^\pL\pN]*solution\s+alternative\s+(\d{1,9})\b`)
	fieldLine        = regexp.MustCompile(`(?i)^\s*(?:[-*+]\s+)?[*_]*(status|session)[*_]*\s*:[*_]*\s*(.*?)\s*$`)
)

// Blocks returns the Alternatives in text, in the order that they stand.
func Blocks(text string) []Block {
	var blocks []Block
	lines := scan(text)
	for i, l := range lines {
		m := alternativeTitle.FindStringSubmatch(l.Title)
		if m == nil {
			continue
		}
		n, _ := strconv.Atoi(m[1]) // at most nine digits
		next := markdown.SectionEnd(lines, i, min(l.Level, alternativeLevel))
		own := strings.TrimRight(text[l.Start:markdown.Offset(text, lines, next)], " \t\n")
		b := Block{N: n, Text: own, start: l.Start, end: l.Start + len(own), lines: lines[i:next]}
		b.readStatusAndSession()
		blocks = append(blocks, b)
	}
	return blocks
}

// head returns the block's heading and the fields under it.
func (b Block) head() []markdown.Line {
	return b.lines[:markdown.SectionEnd(b.lines, 0, deepestLevel)]
}

func (b *Block) readStatusAndSession() {
	for i, l := range b.head() {
		m := fieldLine.FindStringSubmatch(l.Text)
		if m == nil || l.Code {
			continue
		}
		name := m[1]
		value := m[2]
		switch {
		case strings.EqualFold(name, "session") && b.session == "":
			b.session = value
		case strings.EqualFold(name, "status") && !b.hasStatus():
			b.status = strings.ToLower(strings.Trim(value, "*_` "))
			b.statusLine = i
		}
	}
}

func (b Block) hasStatus() bool { return b.statusLine > 0 }

// Pending reports whether the block is a draft.
func (b Block) Pending() bool { return b.status == pending }

// live is true for a chosen Alternative, and for one written by hand that does
// not say that it is anything else.
func (b Block) live() bool { return strings.HasPrefix(b.status, chosen) || !b.hasStatus() }

// Chosen returns the Alternative that is in force.
func Chosen(text string) (latest Block, ok bool) {
	for _, b := range Blocks(text) {
		if !b.live() {
			continue
		}
		if !ok || b.N > latest.N {
			latest = b
			ok = true
		}
	}
	return latest, ok
}

// Of returns the Alternative that a session wrote.
func Of(text, session string) (Block, bool) {
	for _, b := range Blocks(text) {
		if b.session == session {
			return b, true
		}
	}
	return Block{}, false
}

// Highest returns the highest N in text, or 0.
func Highest(text string) int {
	highest := 0
	for _, b := range Blocks(text) {
		highest = max(highest, b.N)
	}
	return highest
}

// Supersedes reports whether text marks any Alternative as superseded by n.
func Supersedes(text string, n int) bool {
	for _, b := range Blocks(text) {
		if b.status == strings.ToLower(supersededBy(n)) {
			return true
		}
	}
	return false
}

func supersededBy(n int) string { return "superseded by Alternative " + strconv.Itoa(n) }

// Design returns the block up to where the record of its making begins.
func (b Block) Design() string {
	if b.extended() {
		return b.reviewedDesign()
	}
	for _, l := range b.lines {
		if l.Level > 0 && (l.Title == "Coverage Map" || l.Title == "Verification") {
			return markdown.Plain(strings.TrimSpace(b.Text[:l.Start-b.start]))
		}
	}
	return markdown.Plain(b.Text)
}

func (b Block) description() string {
	for i, l := range b.lines {
		if l.Level > 0 && strings.EqualFold(strings.TrimSpace(l.Title), descriptionTitle) {
			end := b.end
			if j := markdown.SectionEnd(b.lines, i, l.Level); j < len(b.lines) {
				end = b.lines[j].Start
			}
			text := b.Text[min(l.End, end)-b.start : min(end, b.end)-b.start]
			if b.extended() {
				text = withoutLayout(text)
			}
			return strings.TrimSpace(text)
		}
	}
	return ""
}

// Line returns the number of the block's first line that holds the words, or of its heading.
func (b Block) Line(words string) int {
	// A formatter may have padded a table's row, or wrapped a long line.
	const unwrapped = 48
	for _, wanted := range []string{words, words[:min(len(words), unwrapped)]} {
		for _, l := range b.lines {
			inSketch := l.Code && strings.HasPrefix(l.Text, itemIndent)
			holds := strings.Contains(l.Text, wanted) || strings.Contains(strings.Join(strings.Fields(l.Text), " "), wanted)
			if wanted != "" && !inSketch && holds {
				return l.Number
			}
		}
	}
	return b.lines[0].Number
}

// Named reports whether a path is named as design files are.
func Named(path string) bool { return strings.HasSuffix(strings.ToLower(path), "_design.md") }

// A wiki link's name ends at a bracket, an alias or a heading. One that ends as a thought file's does may hold any of those marks.
var parentName = regexp.MustCompile(`(?im)^\s*Parent:\s*\\?\[\\?\[(?:(.*?_THOUGHT)\\?[\]|#]|([^\]|#\n]+))`)

// Parent returns the thought file's name, without its extension, or "".
func Parent(text string) string {
	if m := parentName.FindStringSubmatch(text); m != nil {
		return strings.TrimSpace(strings.ReplaceAll(m[1]+m[2], `\`, "")) // a formatter may have escaped it
	}
	return ""
}
