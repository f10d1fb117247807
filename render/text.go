package render

import (
	"regexp"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// textBlocks makes a block of each line.
func textBlocks(text string) []Block {
	var blocks []Block
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		blocks = append(blocks, Block{Quote: line, draw: func(_ Pen, width int) []string { return hung(line, width) }})
	}
	return blocks
}

// lineLead matches the gutter of a line, and then its indent with any list marker.
var lineLead = regexp.MustCompile(`^( *│ )?( *(?:[-*] |\d{1,3}\. )?)`)

// hung wraps a line under its own first word, and repeats its gutter, so that no part of it
// passes for a line from outside. A lead that would take over half of the width gives way.
func hung(line string, width int) []string {
	line = printable(line)
	lead := lineLead.FindStringSubmatch(line)
	gutter := lead[1]
	inset := lead[2]
	if ansi.StringWidth(gutter+inset) > width/2 {
		inset = ""
	}
	if ansi.StringWidth(gutter) > width/2 {
		gutter = ""
	}
	first := gutter + inset
	lines := Wrap(strings.TrimPrefix(line, first), width-ansi.StringWidth(first), lipgloss.NewStyle())
	return indent(lines, first, gutter+strings.Repeat(" ", len(inset)))
}
