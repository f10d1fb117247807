package markdown

import (
	"regexp"
	"strings"
)

var (
	// Inline escapes what would open a block at the start of its text, which may follow a label.
	escapedOpener = regexp.MustCompile(`^(?:\\(?:[#>|=]|[-*+](?:\s|$)|[-*_][-*_\s]*$|~~~|\[[^\]]*(?:\]:|$))|\d+\\[.)](?:\s|$))`)
	labelEnd      = regexp.MustCompile(`^(?::|\*\*|\)) `)
)

// Plain returns a line or a document that Inline, Cell, Body or a Page wrote, with their escapes
// undone. It is for a model, or for any place that is not markdown. Code is left alone, and so
// is a backslash that they would not have written. For what Exact wrote, there is Unescape.
func Plain(document string) string {
	return mapProse(document, func(line string) string {
		if strings.HasPrefix(line, "|") {
			line = strings.ReplaceAll(line, "¦", "|")
		}
		opener := escapedOpener.FindString(line)
		return withoutBackslash(opener) + undoEscapes(line[len(opener):], undoInline)
	})
}

// undoInline returns what the escape at the start of s stands for, and its size, or 0.
func undoInline(s string) (plain string, size int) {
	if strings.HasPrefix(s, "&lt;") {
		return "<", len("&lt;")
	}
	escape := bracketEscape.FindString(s)
	if label := labelEnd.FindString(s); label != "" {
		if opener := escapedOpener.FindString(s[len(label):]); opener != "" {
			escape = label + opener
		}
	}
	return withoutBackslash(escape), len(escape)
}
