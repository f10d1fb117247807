package render

import (
	"regexp"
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
// without our escapes and the marks of emphasis, and code stays as it is. A line that would then
// pass for a heading, a quote or a fence has a backslash, because plain text has no looks to tell them apart.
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
		b.WriteString(o.unforged(node, words(withTicks(readInline(o.text[start:stop])))))
		at = stop
		return ast.WalkSkipChildren, nil
	})
	return b.String() + strings.TrimSuffix(o.text[at:], "\n")
}

// passesForBlock matches a line that reads as a heading, its underline, a rule, a quote or a fence.
var passesForBlock = regexp.MustCompile("^(?:#{1,6}(?: |$)|>|[-=*_][-=*_ ]*$|~~~|```+[^`]*$)")

// unforged takes the text of a node as it reads, which has the node's lines, and escapes each
// line that would pass for a block.
func (o *outline) unforged(node ast.Node, text string) string {
	if node.Kind() == ast.KindHeading {
		return text
	}
	lines := strings.Split(text, "\n")
	for i := range min(len(lines), node.Lines().Len()) {
		start := node.Lines().At(i).Start
		margin := o.text[strings.LastIndex(o.text[:start], "\n")+1 : start]
		if strings.Contains(margin, "|") {
			continue // a cell that does not start its line
		}
		if i == 0 {
			margin = "" // the text starts after it
		}
		if own, found := strings.CutPrefix(lines[i], margin); found && passesForBlock.MatchString(own) {
			lines[i] = margin + `\` + own
		}
	}
	return strings.Join(lines, "\n")
}
