package render

import (
	"strings"

	"github.com/yuin/goldmark/ast"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// Plain returns a view as text with no layout, for a pipe or the clipboard. Markdown stays markdown.
func Plain(v gates.View) string {
	return plainText(v, func(markdown string) string { return markdown })
}

// Readable is Plain for a person, or a screen reader. Prose reads as it does in the app,
// without our escapes and the marks of emphasis, and code stays as it is.
func Readable(v gates.View) string { return plainText(v, unmarked) }

func plainText(v gates.View, prose func(markdown string) string) string {
	var b strings.Builder
	switch v.Kind {
	case gates.TableView:
		b.WriteString(prose(v.Text) + "\n\n")
		for _, row := range v.Rows {
			for i, cell := range row.Cells {
				if i < len(v.Columns) {
					b.WriteString(v.Columns[i] + ": ")
				}
				b.WriteString(cell + "\n")
			}
			b.WriteString(strings.TrimSpace(prose(row.Detail)) + "\n\n")
		}
	case gates.GraphView, gates.DiffView:
		for _, block := range Blocks(v, 0) {
			if line := block.asPlain(); line != "" {
				b.WriteString(line + "\n")
			}
		}
	case gates.TextView:
		b.WriteString(v.Words())
	default:
		b.WriteString(prose(v.Words()))
	}
	// The first line keeps its indent, which may be that of code or of a diff.
	return strings.TrimLeft(strings.TrimRight(safetext.Visible(b.String()), " \t\n"), "\n")
}

func (b Block) asPlain() string {
	if b.plain == nil {
		return b.Quote
	}
	return b.plain()
}

// unmarked returns a document with the text of its paragraphs, headings and cells as it reads.
func unmarked(markdown string) string {
	o := newOutline(safetext.Visible(markdown))
	var b strings.Builder
	at := 0
	_ = ast.Walk(o.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || node.Type() != ast.TypeBlock || node.IsRaw() || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		start := node.Lines().At(0).Start
		stop := node.Lines().At(node.Lines().Len() - 1).Stop
		b.WriteString(o.text[at:start])
		b.WriteString(words(withTicks(readInline(o.text[start:stop]))))
		at = stop
		return ast.WalkSkipChildren, nil
	})
	return b.String() + strings.TrimSuffix(o.text[at:], "\n")
}
