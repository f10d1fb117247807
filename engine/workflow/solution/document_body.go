package solution

import (
	"regexp"
	"strings"

	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// A description goes into the document as it is, except for one backslash before a mark that
// would make a heading or leave a fence open. Reading takes exactly that backslash off again.

const (
	nesting = `(?:[\s>]|[-*+]\s|\d+[.)]\s)*`
	// A mark that has backslashes gets one more, so that its own are not taken for ours.
	unsafeMark = "\\\\*(?:#{1,6}(?:\\s|$)|(?:=+|-+)\\s*$|```|~~~)"
)

var (
	unsafeLine  = regexp.MustCompile(`^(` + nesting + `)(` + unsafeMark + `)`)
	escapedLine = regexp.MustCompile(`(?m)^(` + nesting + `)\\(` + unsafeMark + `)`)
)

func bodyAsWritten(description string) string {
	var keepingCode, escapingAll []string
	description = strings.Trim(safetext.Clean(description), "\n")
	for _, l := range scanDocument(description) {
		line := description[l.Start:l.End]
		escaped := unsafeLine.ReplaceAllString(line, `$1\$2`)
		escapingAll = append(escapingAll, escaped)
		if l.Code {
			escaped = line
		}
		keepingCode = append(keepingCode, escaped)
	}
	if body := strings.Join(keepingCode, "\n"); keepsToItself(body) {
		return body
	}
	return strings.Join(escapingAll, "\n")
}

// unescapedBody undoes bodyAsWritten for lines that are not code.
func unescapedBody(text string) string { return escapedLine.ReplaceAllString(text, `$1$2`) }

// keepsToItself reports whether a body has no heading, and leaves one that follows it standing.
// It may not, if a fence is nested so that its end is not where it seems to be.
func keepsToItself(body string) bool {
	return markdown.ParsesApart(strings.ReplaceAll(body, "<", ".")) // on a screen, HTML is text
}

// scanDocument takes an HTML comment for text, since in a design it hides nothing.
func scanDocument(text string) []markdown.Line {
	return markdown.Scan(strings.ReplaceAll(text, "<!--", "<..."))
}
