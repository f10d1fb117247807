package render

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParser finds the blocks of a document, and leaves their text as it is. It has no
// parser for HTML or link definitions, which exist to be hidden, so those are paragraphs.
var blockParser = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(underOneLine{parser.NewSetextHeadingParser()}, 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 100)),
)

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
	// text is the source, line for line, with spaces for tabs and with a last line end.
	// goldmark's positions are exact only in such a text.
	text string
	root ast.Node
}

func newOutline(source string) *outline {
	text := expandTabs(source) + "\n"
	return &outline{text: text, root: blockParser.Parse(gmtext.NewReader([]byte(text)))}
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

// position returns where a block starts.
func position(node ast.Node) int {
	if node.Kind() == tables.KindTable {
		return node.FirstChild().Pos() // its own is that of any text just above it
	}
	return node.Pos()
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

// A stretch is the bytes of a text from one offset up to another.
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

// stretch returns the lines from first up to last, with their line ends.
func (index lineIndex) stretch(first, last int) stretch {
	return stretch{from: index[first], to: index[last]}
}
