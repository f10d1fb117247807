package render

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// A layout draws the blocks of an outline, as far as they lie within a stretch of its text.
type layout struct {
	Theme
	*outline
	shown stretch
}

func (t Theme) layOut(o *outline, shown stretch, width int) []string {
	return layout{Theme: t, outline: o, shown: shown}.children(o.root, width)
}

func (l layout) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.List:
		return l.children(node, width)
	case *ast.ListItem:
		return l.item(node, width)
	case *ast.Blockquote:
		bar := fg(l.accent()).Render("│ ")
		return l.hang(node, bar, bar, width)
	case *ast.FencedCodeBlock:
		return l.fence(node, width)
	case *ast.CodeBlock:
		return l.listing("", node, width)
	case *tables.Table:
		return l.table(node, width)
	case *ast.Heading:
		return l.opening(node, l.prose(readInline(l.title(node)), l.headingInk(node.Level), width))
	case *ast.ThematicBreak:
		return l.opening(node, []string{l.rule().Render(strings.Repeat("─", max(width, 1)))})
	}
	return l.prose(readInline(joinLines(l.lines(node, l.shown))), ink{}, width)
}

// opening returns lines only if the node starts in the stretch that is shown.
func (l layout) opening(node ast.Node, lines []string) []string {
	if !l.shown.has(node.Pos()) {
		return nil
	}
	return lines
}

func (l layout) children(parent ast.Node, width int) []string {
	var lines []string
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		drawn := l.block(child, width)
		spaced := child.HasBlankPreviousLines() || child.Kind() == tables.KindTable
		if len(lines) > 0 && len(drawn) > 0 && spaced && apart(child.PreviousSibling(), child) {
			lines = append(lines, "")
		}
		lines = append(lines, drawn...)
	}
	return lines
}

// item keeps an item's own number, and a plus, which may be meant as one.
func (l layout) item(item *ast.ListItem, width int) []string {
	mark, _, _ := strings.Cut(l.text[item.Pos():], "\n")
	mark = mark[:strings.IndexAny(mark, "-*+.)")+1]
	if mark == "-" || mark == "*" {
		mark = "•"
	}
	return l.hang(item, l.Muted().Render(mark+" "), Fit("", ansi.StringWidth(mark)+1), width)
}

// hang draws the children of a node beside its mark, or under it if that would cramp them.
func (l layout) hang(node ast.Node, mark, margin string, width int) []string {
	const leastRoom = 8
	room := width - ansi.StringWidth(mark)
	if room < leastRoom {
		return append(l.opening(node, fold(mark, width)), l.children(node, width)...)
	}
	lines := l.children(node, room)
	switch {
	case !l.shown.has(node.Pos()):
		return indent(lines, margin, margin)
	case len(lines) == 0:
		return []string{mark}
	}
	return indent(lines, mark, margin)
}

// fence labels its code with all that follows the opening marks.
func (l layout) fence(node *ast.FencedCodeBlock, width int) []string {
	if node.Info == nil {
		return l.listing("", node, width)
	}
	info := strings.TrimSpace(l.restOfLine(node.Info.Segment.Start))
	language, _, _ := strings.Cut(info, " ")
	label := l.opening(node, Wrap(info, width, l.Muted().Italic(true)))
	return append(label, l.listing(language, node, width)...)
}

func (l layout) listing(language string, node ast.Node, width int) []string {
	code := l.lines(node, l.shown)
	if len(code) == 0 {
		return nil
	}
	coloured, known := l.highlight(language, code)
	var lines []string
	for _, line := range coloured {
		if !known {
			line = ink{color: l.code()}.on(line)
		}
		lines = append(lines, l.codeLine(line, "  ", width)...)
	}
	return lines
}

// title returns a heading's text up to the end of its line, since a last "#" may be a word.
func (o *outline) title(heading *ast.Heading) string {
	if heading.Lines().Len() == 0 {
		return strings.TrimSpace(o.restOfLine(heading.Pos()))
	}
	return joinLines(o.lines(heading, stretch{to: len(o.text)}))
}

func (t Theme) headingInk(level int) ink {
	if level <= 2 {
		return ink{color: t.accent(), bold: true}
	}
	return ink{bold: true}
}

// joinLines makes one text of a paragraph's lines. It keeps their breaks, except
// those that only hold prose to the width of somebody's editor.
func joinLines(lines []string) string {
	var b strings.Builder
	for i, line := range lines {
		switch {
		case i == 0:
		case runsOn(lines[i-1], line):
			b.WriteString(" ")
		default:
			b.WriteString("\n")
		}
		b.WriteString(strings.Trim(line, " "))
	}
	return b.String()
}

func runsOn(line, next string) bool {
	const fullLine = 50
	hardBreak := strings.HasSuffix(line, "  ") || strings.HasSuffix(line, `\`)
	startsAfresh := strings.IndexAny(strings.TrimLeft(next, " "), `\<[|*-+>#`) == 0
	return ansi.StringWidth(line) >= fullLine && !hardBreak && !startsAfresh
}
