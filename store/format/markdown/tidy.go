package markdown

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Tidy writes a document in one fixed style, so that two which differ only in what a formatter
// changes come out the same. Each paragraph is one line, each bullet is "- ", tables have no
// padding, and emphasis and escapes have one spelling. Words, code, links and HTML are all kept.
func Tidy(document string) string {
	t := tidier{source: []byte(document)}
	return t.blocks(parse(t.source))
}

// Reflow is Tidy for the blocks alone. Within a paragraph, each mark stays as it was typed.
func Reflow(document string) string {
	t := tidier{source: []byte(document), keepsSpans: true}
	return t.blocks(parse(t.source))
}

// BlockStarts returns the offset of the line on which each of a document's outermost blocks starts.
func BlockStarts(document string) []int {
	var starts []int
	for n := parse([]byte(document)).FirstChild(); n != nil; n = n.NextSibling() {
		start := strings.LastIndex(document[:max(n.Pos(), 0)], "\n") + 1
		if len(starts) == 0 || start > starts[len(starts)-1] {
			starts = append(starts, start)
		}
	}
	return starts
}

var asOnGitHub = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()

func parse(source []byte) ast.Node { return asOnGitHub.Parse(gmtext.NewReader(source)) }

type tidier struct {
	source     []byte
	keepsSpans bool
}

// blocks returns the children of a document, a quote or a list's item.
func (t tidier) blocks(parent ast.Node) string {
	var b strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if n.PreviousSibling() != nil {
			b.WriteString(gapBefore(n))
		}
		b.WriteString(t.block(n))
	}
	return b.String()
}

// gapBefore leaves no blank line between an item's words and the bullets under them.
func gapBefore(n ast.Node) string {
	if list, ok := n.(*ast.List); ok && !list.IsOrdered() && n.Parent().Kind() == ast.KindListItem {
		return "\n"
	}
	return "\n\n"
}

func (t tidier) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.Heading:
		return strings.Repeat("#", n.Level) + " " + t.line(n)
	case *ast.Paragraph, *ast.TextBlock:
		return escapeOpener(t.line(n))
	case *ast.List:
		return t.list(n)
	case *ast.Blockquote:
		return Quote(t.blocks(n))
	case *ast.FencedCodeBlock:
		if n.Info != nil {
			return t.code(n, string(n.Info.Value(t.source)))
		}
		return t.code(n, "")
	case *ast.CodeBlock:
		return t.code(n, "")
	case *ast.ThematicBreak:
		return "---"
	case *gfm.Table:
		return t.table(n)
	}
	return strings.Join(t.typed(n), "\n") // HTML, or the definition of a link
}

// typed returns a block's lines as they stand, without the space around them.
func (t tidier) typed(n ast.Node) []string {
	var lines []string
	for _, line := range proseLines(n) {
		lines = append(lines, strings.TrimSpace(string(line.Value(t.source))))
	}
	return lines
}

func (t tidier) list(list *ast.List) string {
	var lines []string
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "- "
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + ". "
			number++
		}
		for line := range strings.SplitSeq(t.blocks(item), "\n") {
			if line == "" && strings.TrimSpace(marker) == "" {
				lines = append(lines, "")
				continue
			}
			lines = append(lines, marker+line)
			marker = strings.Repeat(" ", len(marker))
		}
	}
	return strings.Join(lines, "\n")
}

func (t tidier) code(n ast.Node, info string) string {
	code := string(n.Lines().Value(t.source))
	marks := FenceFor(code)
	if code != "" && !strings.HasSuffix(code, "\n") {
		code += "\n"
	}
	return marks + info + "\n" + code + marks
}

var alignments = map[gfm.Alignment]string{
	gfm.AlignNone: "---", gfm.AlignLeft: ":--", gfm.AlignRight: "--:", gfm.AlignCenter: ":-:",
}

func (t tidier) table(table *gfm.Table) string {
	var rule []string
	for _, alignment := range table.Alignments {
		rule = append(rule, alignments[alignment])
	}
	lines := []string{t.row(table.FirstChild()), "|" + strings.Join(rule, "|") + "|"}
	for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		lines = append(lines, t.row(row))
	}
	return strings.Join(lines, "\n")
}

func (t tidier) row(row ast.Node) string {
	var cells []string
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		content := t.line(cell)
		if !t.keepsSpans {
			content = strings.ReplaceAll(content, "|", `\|`)
		}
		cells = append(cells, content)
	}
	// The parser drops the cells that a row has too many, but they are words too.
	if last := row.LastChild().Lines(); last.Len() > 0 {
		rest, _, _ := bytes.Cut(t.source[last.At(0).Stop:], []byte("\n"))
		if surplus := strings.Trim(string(rest), "| \t"); surplus != "" {
			cells = append(cells, spaces.ReplaceAllString(surplus, " "))
		}
	}
	return "| " + strings.Join(cells, " | ") + " |"
}

// line returns the content of a paragraph, a heading or a cell.
func (t tidier) line(n ast.Node) string {
	if t.keepsSpans {
		return unwrap(strings.Join(t.typed(n), "\n"))
	}
	return strings.Trim(unwrap(t.spans(n)), " ")
}

// unwrap joins lines with a space, or with nothing in a script that has no spaces.
func unwrap(text string) string {
	var b strings.Builder
	for i, line := range strings.Split(text, "\n") {
		if i > 0 && (!unspaced(lastRune(b.String())) || !unspaced(firstRune(line))) {
			b.WriteByte(' ')
		}
		b.WriteString(line)
	}
	return b.String()
}

var (
	spaces       = regexp.MustCompile(`[ \t]+`)
	escapeOrName = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)
)

// spans escapes each run of text as a whole, because the parser cuts it wherever a mark stands.
func (t tidier) spans(parent ast.Node) string {
	var out, run strings.Builder
	endRun := func() {
		out.WriteString(tidyText(run.String()))
		run.Reset()
	}
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			run.Write(n.Value(t.source))
			if n.SoftLineBreak() || n.HardLineBreak() {
				run.WriteByte('\n')
			}
		case *ast.AutoLink: // a linter puts a bare address between angle brackets
			run.Write(n.Label(t.source))
		default:
			endRun()
			out.WriteString(t.markup(n))
		}
	}
	endRun()
	return out.String()
}

// formula matches what GitHub sets as mathematics, which its group holds without the dollar signs.
var formula = regexp.MustCompile(`(?:^|[\s(])\$\$?([^\s$\\]|[^\s$][^$]*[^\s$\\])\$\$?(?:\W|$)`)

// tidyText gives each escape one spelling. The signs around a formula are markup, and stay bare.
func tidyText(typed string) string {
	if m := formula.FindStringSubmatchIndex(typed); m != nil {
		start := m[2]
		end := m[3]
		return tidyText(typed[:start-1]) + "$" + tidyText(typed[start:end]) + "$" + tidyText(typed[end+1:])
	}
	words := escapeOrName.ReplaceAllStringFunc(typed, decode)
	return literal(spaces.ReplaceAllString(words, " "))
}

func decode(escape string) string {
	if escape[0] == '\\' {
		return escape[1:]
	}
	return string(util.ResolveEntityNames(util.ResolveNumericReferences([]byte(escape))))
}

func (t tidier) markup(n ast.Node) string {
	switch n := n.(type) {
	case *ast.CodeSpan:
		return t.codeSpan(n)
	case *ast.Emphasis:
		marks := strings.Repeat("*", n.Level)
		if bytes.HasPrefix(t.source[n.Pos():], []byte("__")) {
			marks = strings.Repeat("_", n.Level) // no formatter writes these, and they may be part of a name
		}
		return marks + t.spans(n) + marks
	case *gfm.Strikethrough:
		marks := "~"
		if bytes.HasPrefix(t.source[n.Pos():], []byte("~~")) {
			marks = "~~"
		}
		return marks + t.spans(n) + marks
	case *ast.Link:
		return t.link(n, n.Destination, n.Title)
	case *ast.Image:
		return "!" + t.link(n, n.Destination, n.Title)
	case *ast.RawHTML:
		return string(n.Segments.Value(t.source))
	}
	return t.spans(n)
}

func (t tidier) codeSpan(n *ast.CodeSpan) string {
	var b strings.Builder
	for piece := n.FirstChild(); piece != nil; piece = piece.NextSibling() {
		if text, ok := piece.(*ast.Text); ok {
			b.Write(text.Value(t.source))
		}
	}
	return inTicks(strings.ReplaceAll(b.String(), "\n", " "))
}

func (t tidier) link(n ast.Node, destination, title []byte) string {
	if len(title) > 0 {
		return fmt.Sprintf("[%s](%s %q)", t.spans(n), destination, title)
	}
	return fmt.Sprintf("[%s](%s)", t.spans(n), destination)
}
