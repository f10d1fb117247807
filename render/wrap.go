package render

import (
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/safetext"
)

// Wrap breaks plain text into styled lines.
func Wrap(text string, width int, style lipgloss.Style) []string {
	var lines []string
	for line := range strings.SplitSeq(printable(text), "\n") {
		for _, part := range fold(line, width) {
			lines = append(lines, style.Render(part))
		}
	}
	return lines
}

const tabWidth = 4

// printable makes text safe, and gives its tabs a known width.
func printable(text string) string { return expandTabs(safetext.Visible(text)) }

// printableLine keeps a line as one, whatever else in it might end a line.
func printableLine(line string) string {
	return strings.ReplaceAll(printable(strings.TrimSuffix(line, "\r")), "\n", "␤")
}

// oneLine makes text safe, and puts one space for each run of white space.
func oneLine(text string) string { return strings.Join(strings.Fields(safetext.Visible(text)), " ") }

// expandTabs puts spaces for each tab, up to the next tab stop.
func expandTabs(text string) string {
	if !strings.Contains(text, "\t") {
		return text
	}
	var b strings.Builder
	b.Grow(len(text) + (tabWidth-1)*strings.Count(text, "\t"))
	for {
		before, after, found := strings.Cut(text, "\t")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		sinceStop := before[strings.LastIndexByte(before, '\n')+1:]
		b.WriteString(strings.Repeat(" ", tabWidth-ansi.StringWidth(sinceStop)%tabWidth))
		text = after
	}
}

// fold breaks a styled line between words where it can, and anywhere where it must. It drops
// only the spaces at a break, and each line that it returns opens and closes its own styles.
//
// Lip Gloss's wrapper also breaks after every hyphen, which splits flags, paths and names,
// and it leaves some lines too wide.
func fold(line string, width int) []string {
	width = max(width, 2) // the widest character
	var lines []string
	open := ""
	for {
		end := breakAt(line, width)
		head := open + line[:end]
		open = openStyles(head)
		if open != "" {
			head += ansi.ResetStyle
		}
		lines = append(lines, head)

		styles, rest := skipSpaces(line[end:])
		if rest == "" {
			return lines
		}
		open = openStyles(open + styles)
		line = rest
	}
}

// breakAt returns how many bytes of a styled line go on its first row.
func breakAt(line string, width int) int {
	used := 0
	lastBreak := 0
	previous := glyph{text: " "}
	for at := 0; at < len(line); {
		if style := leadingStyle(line[at:]); style != "" {
			at += len(style)
			continue
		}
		next := firstGlyph(line[at:])
		if mayBreak(previous, next) {
			lastBreak = at
		}
		used += next.width
		switch {
		case used > width && lastBreak > 0:
			return lastBreak
		case used > width && at > 0:
			return at
		}
		previous = next
		at += len(next.text)
	}
	return len(line)
}

// A glyph is what a reader takes for one character, with the cells that it fills.
type glyph struct {
	text  string
	width int
}

func firstGlyph(text string) glyph {
	isASCII := text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf)
	if isASCII {
		return glyph{text: text[:1], width: 1}
	}
	cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return glyph{text: cluster, width: width}
}

// In Chinese and Japanese, no line starts with one of the first or ends with one of the second.
const (
	neverFirst = "、。，．：；！？）］｝」』】〉》ー々"
	neverLast  = "（［｛「『【〈《"
)

// mayBreak is true after a word, and between the wide characters of a script that has no spaces.
func mayBreak(before, after glyph) bool {
	if after.text == " " {
		return before.text != " "
	}
	bothWide := before.width == 2 && after.width == 2
	return bothWide && !strings.Contains(neverFirst, after.text) && !strings.Contains(neverLast, before.text)
}

// skipSpaces returns a styled line from its first visible character, and the styles before that.
func skipSpaces(line string) (styles, rest string) {
	for line != "" {
		style := leadingStyle(line)
		switch {
		case style != "":
			styles += style
			line = line[len(style):]
		case firstGlyph(line).text == " ":
			line = line[1:]
		default:
			return styles, line
		}
	}
	return styles, ""
}

// leadingStyle returns the sequence that line starts with, if any. Content has been made
// safe, so each one is ours.
func leadingStyle(line string) string {
	if line[0] != ansi.ESC {
		return ""
	}
	sequence, _, _, _ := ansi.DecodeSequence(line, ansi.NormalState, nil)
	return sequence
}

// openStyles returns the sequences that are still in force at the end of a styled line.
func openStyles(line string) string {
	const longReset = "\x1b[0m"
	open := ""
	for {
		at := strings.IndexByte(line, ansi.ESC)
		if at < 0 {
			return open
		}
		style := leadingStyle(line[at:])
		switch {
		case style == ansi.ResetStyle || style == longReset:
			open = ""
		case ansi.HasCsiPrefix(style):
			open += style
		}
		line = line[at+len(style):]
	}
}
