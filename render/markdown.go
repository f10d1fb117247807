package render

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
)

// Markdown renders a document. Only the marks of its blocks, of code spans and of emphasis
// around whole words turn into looks. All else, such as HTML and links, is shown as written.
func (t Theme) Markdown(text string, width int) []string {
	return t.Pen().all(markdownBlocks(text), width)
}

// markdownBlocks cuts a document into its blocks at the margin, and a list into its items.
// What is inside each is parsed when it is drawn.
func markdownBlocks(source string) []Block {
	c := cutter{outline: parse(skimmer, source), index: indexLines(source)}
	parts := c.parts()
	c.blocks = make([]Block, 0, len(parts))
	for i, part := range parts {
		end := len(c.index) - 1
		if i+1 < len(parts) {
			end = c.index.lineOf(parts[i+1].Pos())
		}
		first := len(c.blocks)
		c.cut(c.index.lineOf(part.Pos()), end)
		c.blocks[first].Gap = i > 0 && apart(parts[i-1], part)
		c.name(&c.blocks[first], part)
	}
	return c.blocks
}

// A cutter makes blocks from the parts of an outline.
type cutter struct {
	*outline
	index  lineIndex
	blocks []Block
	// openFolds counts the <details> that have not been closed.
	openFolds int
}

// cut adds the part that has the lines from first up to end. A long one becomes several
// blocks, so that a screen never waits for a huge one.
func (c *cutter) cut(first, end int) {
	const (
		mostLines  = 100
		pieceLines = 60
	)
	for end > first+1 && strings.Trim(c.source(end-1, end), " \t\r") == "" {
		end--
	}
	whole := c.source(first, end)
	if end-first <= mostLines {
		c.add(first, end, func(p Pen, width int) []string {
			o := newOutline(whole)
			return p.layOut(o, stretch{to: len(o.text)}, width)
		})
		return
	}
	parsed := sync.OnceValue(func() *outline { return newOutline(whole) })
	for from := first; from < end; {
		to := from + pieceLines
		if end-from <= mostLines {
			to = end
		}
		lines := stretch{from: from - first, to: to - first}
		c.add(from, to, func(p Pen, width int) []string {
			o := parsed()
			return p.layOut(o, indexLines(o.text).bytesOf(lines), width)
		})
		from = to
	}
}

// source returns the lines from first up to end, without the last line end.
func (c *cutter) source(first, end int) string {
	return strings.TrimSuffix(c.text[c.index[first]:c.index[end]-len("\n")], "\r")
}

func (c *cutter) add(first, end int, draw func(p Pen, width int) []string) {
	quote := c.source(first, end)
	start := c.index[first]
	c.blocks = append(c.blocks, Block{Quote: quote, Start: start, End: start + len(quote), draw: draw})
}

// name makes b a heading if its part is one, or is the summary of a fold.
func (c *cutter) name(b *Block, part ast.Node) {
	switch part := part.(type) {
	case *ast.Heading:
		*b = b.headed(part.Level, words(readInline(c.title(part))))
	case *ast.Paragraph:
		c.markFold(b)
	}
}

// apart is false where a minor heading sits on its text, a quote under what it backs,
// or an item on what leads to it.
func apart(before, block ast.Node) bool {
	const minor = 3
	switch {
	case headingLevel(before) >= minor && headingLevel(block) == 0:
		return false
	case block.Kind() == ast.KindBlockquote:
		return headingLevel(before) > 0 || before.Kind() == ast.KindBlockquote
	case block.Kind() == ast.KindListItem:
		return before.Kind() != ast.KindListItem
	}
	return block.Kind() != ast.KindList
}

// headingLevel is 0 for any other block.
func headingLevel(node ast.Node) int {
	if heading, ok := node.(*ast.Heading); ok {
		return heading.Level
	}
	return 0
}
