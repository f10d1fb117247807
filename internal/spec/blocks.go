package spec

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	gmtext "github.com/yuin/goldmark/text"

	"gatehouse/store/format/markdown"
)

type kind int

const (
	paragraph kind = iota
	heading
	list
	table
	code
	rule
)

// A block runs from its first line up to the next block, so no line is lost between two.
type block struct {
	kind  kind
	lines []line
	// level and title are a heading's, and items a list's.
	level int
	title string
	items [][]line
}

func (b block) text() string { return textOf(b.lines) }

var parser = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

// A parsed holds lines, and the text that the parser was given for them.
type parsed struct {
	lines  []line
	text   []byte
	starts []int
}

func blocks(lines []line) []block {
	p := parsed{lines: lines, text: []byte(textOf(lines))}
	offset := 0
	for _, l := range lines {
		p.starts = append(p.starts, offset)
		offset += len(l.text) + len("\n")
	}
	var all []block
	for _, s := range p.children(parser.Parse(gmtext.NewReader(p.text)), 0, len(lines)) {
		all = append(all, p.blocksOf(s)...)
	}
	return all
}

// A span is a node with its lines.
type span struct {
	node     ast.Node
	from, to int
}

// children shares the lines from one index up to another among a node's children.
func (p parsed) children(parent ast.Node, from, to int) []span {
	var spans []span
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		start := from
		if last := len(spans) - 1; last >= 0 {
			start = min(max(p.firstLine(n), spans[last].from), to)
			spans[last].to = start
		}
		spans = append(spans, span{node: n, from: start, to: to})
	}
	return spans
}

func (p parsed) firstLine(n ast.Node) int {
	offset := n.Pos()
	if n.Kind() == extast.KindTable { // its position is that of the paragraph which it was made from
		n = n.FirstChild().FirstChild()
	}
	if n.Kind() != ast.KindFencedCodeBlock && n.Lines().Len() > 0 {
		offset = n.Lines().At(0).Start
	}
	i, atStart := slices.BinarySearch(p.starts, offset)
	if atStart {
		return i
	}
	return i - 1
}

func (p parsed) blocksOf(s span) []block {
	b := block{lines: trimmed(p.lines[s.from:s.to])}
	if len(b.lines) == 0 {
		return nil
	}
	switch n := s.node.(type) {
	case *ast.Heading:
		b.kind = heading
		b.level = n.Level
		b.title = oneLine(string(n.Lines().Value(p.text)))
	case *ast.List:
		b.kind = list
		for _, item := range p.children(n, s.from, s.to) {
			b.items = append(b.items, trimmed(p.lines[item.from:item.to]))
		}
	case *extast.Table:
		b.kind = table
	case *ast.FencedCodeBlock:
		b.kind = code
	case *ast.CodeBlock:
		// Few people indent code any more, and many a pasted list is indented.
		if inner := dedented(b.lines); listMarker.MatchString(inner[0].text) && inner[0].indent() == 0 {
			return blocks(inner)
		}
		b.kind = code
		b.lines = fenced(b.lines)
	case *ast.ThematicBreak:
		b.kind = rule
	default:
		return paragraphs(dedented(b.lines))
	}
	return []block{b}
}

// boldLevel is that of a line in bold that stands for a heading, as in an issue's template.
const boldLevel = 7

var (
	boldLine  = regexp.MustCompile(`^(?:\*\*([^*]+)\*\*|__([^_]+)__)(:?)$`)
	boldLabel = regexp.MustCompile(`^\*\*[^*]+(?::\*\*|\*\*:)|^Q\d*:`)
)

// paragraphs parts the lines that markdown runs together, and that their writer meant one by one.
func paragraphs(lines []line) []block {
	var all []block
	for i, l := range lines {
		id, _ := cutID(l.text)
		m := boldLine.FindStringSubmatch(l.text)
		isSentence := strings.HasSuffix(strings.TrimRight(l.text, "*_"), ".") && i == len(lines)-1
		switch {
		case m != nil && !isSentence && !isStep(l.text) && !connective.MatchString(m[1]+m[2]+m[3]):
			all = append(all, block{kind: heading, level: boldLevel, title: m[1] + m[2] + m[3], lines: []line{l}})
		case i == 0, all[len(all)-1].kind == heading, id != "", boldLabel.MatchString(l.text):
			all = append(all, block{lines: []line{l}})
		default:
			all[len(all)-1].lines = append(all[len(all)-1].lines, l)
		}
	}
	return all
}

// trimmed returns lines without the blank ones at either end.
func trimmed(lines []line) []line {
	for len(lines) > 0 && lines[0].blank() {
		lines = lines[1:]
	}
	for len(lines) > 0 && lines[len(lines)-1].blank() {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// dedented returns lines without the indent that they share.
func dedented(lines []line) []line {
	shared := -1
	for _, l := range lines {
		if !l.blank() && (shared < 0 || l.indent() < shared) {
			shared = l.indent()
		}
	}
	return outdented(lines, max(shared, 0))
}

func outdented(lines []line, by int) []line {
	out := slices.Clone(lines)
	for i, l := range out {
		out[i].text = l.text[min(by, l.indent()):]
	}
	return out
}

// fenced returns lines as a code block.
func fenced(lines []line) []line {
	marks := markdown.FenceFor(textOf(lines))
	first := lines[0].first
	last := lines[len(lines)-1].last
	opening := line{text: marks, first: first, last: first}
	closing := line{text: marks, first: last, last: last}
	return slices.Concat([]line{opening}, dedented(lines), []line{closing})
}
