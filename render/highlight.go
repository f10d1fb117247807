package render

import (
	"fmt"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/alecthomas/chroma/v2/styles"
	"github.com/charmbracelet/x/ansi"
)

// Glamour finds a style for code by its name in this registry.
func init() {
	styles.Register(Theme{}.syntaxStyle())
	styles.Register(Theme{Light: true}.syntaxStyle())
}

func (t Theme) syntaxName() string { return t.pick("gatehouse-dark", "gatehouse-light") }

// syntaxStyle leaves names and punctuation in the terminal's own colour.
func (t Theme) syntaxStyle() *chroma.Style {
	return chroma.MustNewStyle(t.syntaxName(), chroma.StyleEntries{
		chroma.Comment:         hex(t.muted()),
		chroma.Keyword:         hex(t.pick("176", "90")),
		chroma.NameFunction:    hex(t.accent()),
		chroma.NameClass:       hex(t.accent()),
		chroma.NameTag:         hex(t.accent()),
		chroma.Literal:         hex(t.code()),
		chroma.GenericInserted: hex(t.green()),
		chroma.GenericDeleted:  hex(t.red()),
	})
}

func hex(color string) string {
	r, g, b, _ := lipgloss.Color(color).RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

// lexerNames remembers what lexerName has found, since a search takes milliseconds.
var lexerNames sync.Map

// lexerName returns the highlighter's name for a language or a file's name, or "" if it knows none.
func lexerName(language string) string {
	if known, ok := lexerNames.Load(language); ok {
		return fmt.Sprint(known)
	}
	name := ""
	if lexer := lexers.Get(language); lexer != nil {
		name = lexer.Config().Name
	}
	lexerNames.Store(language, name)
	return name
}

// highlight returns printable lines of code in the colours of their syntax. If the language is
// unknown, or colouring would be slow or would change a character, they stay as they are.
func (t Theme) highlight(language string, lines []string) (shown []string, isColoured bool) {
	const mostBytes = 32 << 10
	code := strings.Join(lines, "\n") + "\n"
	if language == "" || len(code) > mostBytes || lexerName(language) == "" {
		return lines, false
	}
	coloured, err := t.colour(lexerName(language), code)
	if err != nil || ansi.Strip(coloured) != code {
		return lines, false
	}
	return strings.Split(coloured, "\n")[:len(lines)], true
}

func (t Theme) colour(lexer, code string) (coloured string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a lexer reports its faults by panicking
			err = fmt.Errorf("highlighting %s: %v", lexer, cause)
		}
	}()
	style := glamour.StyleConfig{CodeBlock: glamour.StyleCodeBlock{Theme: t.syntaxName()}}
	element := glamour.CodeBlockElement{Code: code, Language: lexer}
	var b strings.Builder
	err = element.Render(&b, glamour.NewRenderContext(glamour.Options{Styles: style}))
	return b.String(), err
}

// codeLine folds a styled line of code beside a gutter, and marks each row that carries it on.
func (t Theme) codeLine(line, gutter string, width int) []string {
	const carriedOn = "» "
	room := ansi.StringWidth(gutter)
	if width-room < 2 {
		return fold(line, width)
	}
	rest := strings.Repeat(" ", room-ansi.StringWidth(carriedOn)) + t.rule().Render(carriedOn)
	return indent(fold(line, width-room), gutter, rest)
}
