package designtext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// withoutEscapes leaves each line that ForFile would not have written, or that would open a block.
func (a *Authorship) withoutEscapes(draft designdoc.Document) designdoc.Document {
	a.spellings = map[string]string{}
	had := lineCounts(draft)
	var b strings.Builder
	for _, l := range markdown.Scan(string(draft)) {
		line := run{l}.source(draft)
		start := lineStart.FindString(line)
		plain := start + markdown.Unescape(line[len(start):])
		if !l.Code && had[plain] == 0 && escapeLine(plain) == line && !strings.Contains(plain, "<!--") && !LeavesOpen(plain) {
			a.spellings[plain] = line
			line = plain
		}
		b.WriteString(line + "\n")
	}
	return designdoc.Document(b.String())
}

// ForFile escapes what models wrote, so that it reads as written and can hide nothing.
// The operator's lines keep their bytes.
func (a *Authorship) ForFile(doc designdoc.Document) designdoc.Document {
	text := string(doc)
	starts := markdown.BlockStarts(text)
	lines := markdown.Scan(text)
	var b strings.Builder
	for len(lines) > 0 {
		next, _ := slices.BinarySearch(starts, lines[0].Start+1)
		size := 1
		for size < len(lines) && (next == len(starts) || lines[size].Start < starts[next]) {
			size++
		}
		b.WriteString(a.blockForFile(doc, lines[:size]) + "\n")
		lines = lines[size:]
	}
	return designdoc.Document(b.String())
}

// lineStart matches the marks that put a line into a list, a quote, a table or a heading.
var lineStart = regexp.MustCompile(`^\s*(?:(?:>|\||#{1,6}\s|[-*+]\s|\d+[.)]\s|\[[ xX]\]\s)\s*)*`)

func (a *Authorship) blockForFile(doc designdoc.Document, lines run) string {
	source := lines.source(doc)
	needsCare := slices.ContainsFunc(lines, func(l markdown.Line) bool { return l.Level > 0 || a.origins[run{l}.source(doc)] != byModel })
	if !needsCare {
		words := strings.TrimRight(source, "\n")
		return markdown.ExactBody(words) + source[len(words):]
	}
	var written []string
	for _, l := range lines {
		line := run{l}.source(doc)
		if a.origins[line] == byModel && !l.Code && !ruleLine.MatchString(line) {
			line = escapeLine(line)
		}
		written = append(written, cmp.Or(a.spellings[line], line))
	}
	return strings.Join(written, "\n")
}

func escapeLine(line string) string {
	start := lineStart.FindString(line)
	return start + markdown.Exact(line[len(start):])
}
