package render

import (
	"strings"

	"github.com/yuin/goldmark/ast"
)

// Markdown renders a document. Only the marks of its blocks, of code spans and of emphasis
// around whole words turn into looks. All else, such as HTML and links, is shown as written.
func (t Theme) Markdown(text string, width int) []string {
	return t.Pen().all(markdownBlocks(text), width)
}

// markdownBlocks cuts a document into its blocks at the margin, and a list into its items.
func markdownBlocks(source string) []Block {
	o := newOutline(source)
	parts := o.parts()
	c := cutter{outline: o, source: source, inSource: indexLines(source), inOutline: indexLines(o.text)}
	c.blocks = make([]Block, 0, len(parts))
	for i, part := range parts {
		end := len(c.inSource) - 1
		if i+1 < len(parts) {
			end = c.inOutline.lineOf(position(parts[i+1]))
		}
		first := len(c.blocks)
		c.cut(part, c.inOutline.lineOf(position(part)), end)
		c.blocks[first].Gap = i > 0 && apart(parts[i-1], part)
		c.name(&c.blocks[first], part)
	}
	return c.blocks
}

// A cutter makes blocks from the parts of an outline.
type cutter struct {
	*outline
	source              string
	inSource, inOutline lineIndex
	blocks              []Block
	// openFolds counts the <details> that have not been closed.
	openFolds int
}

// cut adds a part that has the lines from first up to end. A long one becomes several
// blocks, so that a screen never waits for a huge one.
func (c *cutter) cut(part ast.Node, first, end int) {
	const (
		mostLines  = 100
		pieceLines = 60
	)
	for end > first+1 && c.isBlank(end-1) {
		end--
	}
	for end-first > mostLines {
		c.add(part, first, first+pieceLines)
		first += pieceLines
	}
	c.add(part, first, end)
}

func (c *cutter) isBlank(line int) bool {
	return strings.Trim(c.source[c.inSource[line]:c.inSource[line+1]-len("\n")], " \t\r") == ""
}

func (c *cutter) add(part ast.Node, first, end int) {
	start := c.inSource[first]
	quote := strings.TrimSuffix(c.source[start:c.inSource[end]-len("\n")], "\r")
	o := c.outline
	shown := c.inOutline.stretch(first, end)
	c.blocks = append(c.blocks, Block{Quote: quote, Start: start, End: start + len(quote), draw: func(p Pen, width int) []string {
		return layout{Theme: p.Theme, outline: o, shown: shown}.block(part, width)
	}})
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
