package render

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Both parsers find the blocks of a document, and leave their text as it is. The first takes
// a table for a paragraph, and so skims a long document in half the time.
var (
	skimmer     = parser.NewParser(blockParsers())
	blockParser = parser.NewParser(
		blockParsers(),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 100)),
	)
)

// blockParsers has none for HTML or link definitions, which exist to be hidden. Those are paragraphs.
func blockParsers() parser.Option {
	return parser.WithBlockParsers(
		util.Prioritized(underOneLine{parser.NewSetextHeadingParser()}, 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)
}

// shallow stops a list or a quote from nesting without end, which takes quadratic time.
// The marks of deeper levels are then text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	const deepest = 32
	depth := 0
	for above := parent; above != nil; above = above.Parent() {
		depth++
	}
	if depth > deepest && parent.Kind() != ast.KindList { // in a list, it only makes way for the next item
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}

// underOneLine lets an underline make a heading of one line only. Under more it is
// meant as a rule, and under a table goldmark would put the blocks out of order.
type underOneLine struct{ parser.BlockParser }

func (u underOneLine) Open(parent ast.Node, reader gmtext.Reader, pc parser.Context) (ast.Node, parser.State) {
	if above := pc.LastOpenedBlock().Node; above == nil || above.Lines().Len() != 1 {
		return nil, parser.NoChildren
	}
	return u.BlockParser.Open(parent, reader, pc)
}

// An outline is a markdown text with its blocks found. Nothing changes it afterwards,
// so its blocks can be drawn side by side.
type outline struct {
	text string
	root ast.Node
}

// newOutline keeps the source line for line, but with spaces for tabs and with a last line end.
// goldmark's positions within nested blocks are exact only in such a text.
func newOutline(source string) *outline { return parse(blockParser, expandTabs(source)+"\n") }

func parse(p parser.Parser, text string) *outline {
	return &outline{text: text, root: p.Parse(gmtext.NewReader([]byte(text)))}
}

// parts returns the blocks at the margin, with a list's items in place of the list.
func (o *outline) parts() []ast.Node {
	var parts []ast.Node
	for node := o.root.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindList {
			parts = append(parts, node)
			continue
		}
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			parts = append(parts, item)
		}
	}
	return parts
}

// restOfLine returns the text from an offset to the end of its line.
func (o *outline) restOfLine(from int) string {
	line, _, _ := strings.Cut(o.text[from:], "\n")
	return printableLine(line)
}

// lines returns those of a paragraph or of code that start within a stretch of the text.
func (o *outline) lines(node ast.Node, within stretch) []string {
	var lines []string
	for i := range node.Lines().Len() {
		if start := node.Lines().At(i).Start; within.has(start) {
			lines = append(lines, o.restOfLine(start))
		}
	}
	return lines
}

// A stretch is the bytes, lines or words of a text from one index up to another.
type stretch struct{ from, to int }

func (s stretch) has(offset int) bool { return offset >= s.from && offset < s.to }

// A lineIndex holds the offset of each line of a text, and then that of a line after the last.
type lineIndex []int

func indexLines(text string) lineIndex {
	index := make(lineIndex, 1, strings.Count(text, "\n")+2)
	for line := range strings.SplitSeq(text, "\n") {
		index = append(index, index[len(index)-1]+len(line)+len("\n"))
	}
	return index
}

// lineOf counts from 0.
func (index lineIndex) lineOf(offset int) int {
	after, _ := slices.BinarySearch(index, offset+1)
	return after - 1
}

// bytesOf returns where some lines are, with their line ends.
func (index lineIndex) bytesOf(lines stretch) stretch {
	return stretch{from: index[lines.from], to: index[lines.to]}
}
