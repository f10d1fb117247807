package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// GitHub cuts a table's row at each pipe before it looks for code spans, and drops the cells that
// the row has too many. So a pipe in a span would turn the code into markup, and could hide words.

// tableRule matches the line under a table's header.
var tableRule = regexp.MustCompile(`^\|?\s*:?-+:?\s*(?:\|\s*:?-+:?\s*)*\|?$`)

// withWholeCells escapes each pipe in a table that parts no two cells. body must be escaped already.
func withWholeCells(body string) string {
	return mapParagraphs(body, func(lines []string) []string {
		if len(lines) < 2 {
			return lines
		}
		header := slices.IndexFunc(lines[1:], tableRule.MatchString)
		if header < 0 {
			return lines
		}
		columns := 1 + strings.Count(strings.Trim(lines[header+1], "|"), "|")
		lines[header] = withOwnPipes(lines[header])
		for i := header + 2; i < len(lines); i++ {
			lines[i] = withoutSurplus(withOwnPipes(lines[i]), columns)
		}
		return lines
	})
}

// withOwnPipes leaves one backslash of the table's own before each pipe that is a cell's content.
func withOwnPipes(row string) string {
	var b strings.Builder
	for row != "" {
		size := 1
		switch {
		case strings.HasPrefix(row, `\\|`): // the author's escape, which was taken for a backslash to show
			size = len(`\\|`)
			b.WriteString(`\|`)
		case row[0] == '\\' && len(row) > 1:
			size = 2
			b.WriteString(row[:size])
		case row[0] == '`':
			size = codeSpan(row)
			b.WriteString(escapePipes(row[:size]))
		default:
			b.WriteByte(row[0])
		}
		row = row[size:]
	}
	return b.String()
}

// withoutSurplus joins the cells that a row has too many to its last one.
func withoutSurplus(row string, columns int) string {
	end := len(strings.TrimRight(row, "| \t"))
	if strings.HasSuffix(row[:end], `\`) {
		end = min(end+1, len(row)) // the pipe that follows may be the last cell's content
	}
	cell := 1
	for at := 1; at < end; at++ {
		if !partsCells(row, at) {
			continue
		}
		if cell == columns {
			return row[:at] + escapePipes(row[at:end]) + row[end:]
		}
		cell++
	}
	return row
}

func partsCells(row string, at int) bool {
	return row[at] == '|' && !strings.HasSuffix(row[:at], `\`)
}

// escapePipes leaves those that are escaped already.
func escapePipes(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\|`, "|"), "|", `\|`)
}
