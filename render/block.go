package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

// A Block is the unit that a reader moves by, and that is drawn on its own. Cutting a view
// into blocks is cheap, and drawing one costs the same however long the view is.
type Block struct {
	// Quote is its words, to search, copy or comment on.
	Quote string
	// Start and End are its place in the text of a markdown view or a source file, in bytes:
	// whole lines, with any list marker or fence marks, and without the last line end.
	Start, End int
	// Level and Title are set for a heading.
	Level int
	Title string
	// Changed is true for a line that a diff adds or removes. Of a reworded line, only the new version has it.
	Changed bool
	// Gap asks for a blank line above it.
	Gap  bool
	draw func(p Pen, width int) []string
	// plain returns it as plain text, where that is not its quote.
	plain func() string
}

// A Pen draws blocks in a theme.
type Pen struct{ Theme }

// Pen returns one for this theme.
func (t Theme) Pen() Pen { return Pen{Theme: t} }

// Draw returns at least one line.
func (p Pen) Draw(b Block, width int) []string {
	if lines := b.draw(p, width); len(lines) > 0 {
		return lines
	}
	return []string{""}
}

func (p Pen) all(blocks []Block, width int) []string {
	var lines []string
	for _, b := range blocks {
		if b.Gap {
			lines = append(lines, "")
		}
		lines = append(lines, b.draw(p, width)...)
	}
	return lines
}

// A look picks a style once the theme is known.
type look func(Theme) lipgloss.Style

func plainBlock(text string, style look) Block {
	return Block{Quote: text, draw: func(p Pen, width int) []string { return Wrap(text, width, style(p.Theme)) }}
}

// headed returns b as a heading.
func (b Block) headed(level int, title string) Block {
	b.Level = level
	b.Title = title
	return b
}

func unstyled(Theme) lipgloss.Style { return lipgloss.NewStyle() }

// Blocks cuts up a view of any kind. Only a view in columns depends on the width.
func Blocks(v gates.View, width int) []Block {
	switch v.Kind {
	case gates.DiffView:
		return diffBlocks(v)
	case gates.ColumnsView:
		return columnBlocks(v, width)
	case gates.GraphView:
		return graphBlocks(v.Nodes)
	case gates.TextView:
		return textBlocks(v.Text)
	}
	return markdownBlocks(v.Words())
}

// BlockAtLine returns which of the blocks of a markdown text has a line, counted from 1, or else
// comes next. Past the end it is the last.
func BlockAtLine(text string, blocks []Block, line int) int {
	at := slices.IndexFunc(blocks, func(b Block) bool { return strings.Count(text[:b.End], "\n")+1 >= line })
	if at < 0 {
		return len(blocks) - 1
	}
	return at
}

// View renders the whole of a view, with every row of a table spelled out.
func (t Theme) View(v gates.View, width int) []string { return t.Pen().all(Blocks(v, width), width) }

// Comment renders what the operator has said of the block above.
func (t Theme) Comment(label, text string, width int) []string {
	bar := t.Warning().Render("▐ ")
	return indent(Wrap(label+": "+text, width-2, t.Warning()), bar, bar)
}

// Aside renders a question with its reply.
func (p Pen) Aside(a gates.Aside, width int) []string {
	bar := fg(p.accent()).Render("▐ ")
	width -= 2 // for the bar
	lines := Wrap("you asked: "+a.Question.Text, width, fg(p.accent()))
	if a.Model == "" {
		lines = append(lines, Wrap(a.Reply, width, p.Muted())...)
	} else {
		lines = append(lines, p.all(markdownBlocks(a.Reply), width)...)
		lines = append(lines, Wrap("— "+a.Model, width, p.Muted())...)
	}
	return indent(lines, bar, bar)
}

// Highlight marks each place in a styled line that has the words, in any letter case.
func Highlight(line, words string) string {
	text := strings.ToLower(ansi.Strip(line))
	words = strings.ToLower(words)
	var ranges []lipgloss.Range
	for at := 0; words != ""; at += len(words) {
		next := strings.Index(text[at:], words)
		if next < 0 {
			break
		}
		at += next
		from := ansi.StringWidth(text[:at])
		ranges = append(ranges, lipgloss.NewRange(from, from+ansi.StringWidth(words), lipgloss.NewStyle().Reverse(true)))
	}
	return lipgloss.StyleRanges(line, ranges...)
}
