package render

import (
	"regexp"
	"strings"
)

// Foreign text is escaped on its way into a document, so that it cannot pass for our own
// headings or hide in HTML. This file undoes those escapes and no others: any other backslash
// or entity is the author's, as in ^\d+\.\d+ or \\server\share.

var (
	// blockOpener matches what would open a block at the start of a line.
	blockOpener = regexp.MustCompile(`^(?:[#>|=]|[-*+](?:\s|$)|[-*_ ]+(?:\n|$)|~~~)`)
	// textStart matches what stands before the start of a foreign text: nothing, or a label.
	textStart = regexp.MustCompile(`(?:^|\n|\*\*|[*:·—)\]] )$`)
	// itemNumber and itemDot match the two sides of the backslash in "1\. First".
	itemNumber = regexp.MustCompile(`(?:^|[\s*])\d+$`)
	itemDot    = regexp.MustCompile(`^[.)](?:\s|$)`)
)

const lessThan = "&lt;"

// escape reads a backslash or an ampersand.
func (r *inlineReader) escape() {
	// An escape is known by what is near it.
	const (
		lookBack  = 16
		lookAhead = 200
	)
	before := r.text[max(r.at-lookBack, 0):r.at]
	rest := r.text[r.at:min(r.at+lookAhead, len(r.text))]
	switch {
	case strings.HasPrefix(rest, lessThan) && escapesTag(rest[len(lessThan):]):
		r.take(len(lessThan), span{text: "<"})
	case rest[0] != '\\' || len(rest) == 1:
		r.at++
	case escapesMark(before, rest[1:]):
		r.take(2, span{text: rest[1:2]})
	case strings.ContainsAny(rest[1:2], `\*_`):
		r.at += 2 // both are shown, and the second is no mark
	default:
		r.at++
	}
}

// escapesTag reports whether an "&lt;" before this text stands for a "<" that could open a tag.
func escapesTag(after string) bool {
	return after != "" && !strings.ContainsAny(after[:1], " =0123456789") && !angles.closeEscaped(after)
}

// escapesMark reports whether a backslash between two texts is one of ours.
func escapesMark(before, after string) bool {
	switch {
	case after[0] == '`':
		return true
	case after[0] == '[':
		opens := strings.HasSuffix(before, "!") || textStart.MatchString(before)
		return opens && !squares.closeEscaped(after)
	case after[0] == '(':
		return strings.HasSuffix(before, "]") && !rounds.closeEscaped(after)
	case itemDot.MatchString(after):
		return itemNumber.MatchString(before)
	}
	return blockOpener.MatchString(after) && textStart.MatchString(before)
}

// brackets are a pair of marks in their escaped forms, and the closing one as it is.
type brackets struct{ open, close, bareClose string }

var (
	angles  = brackets{open: lessThan, close: "&gt;", bareClose: ">"}
	squares = brackets{open: `\[`, close: `\]`, bareClose: "]"}
	rounds  = brackets{open: `\(`, close: `\)`, bareClose: ")"}
)

// closeEscaped reports whether the brackets that are open before a text are closed by an
// escaped mark. We never escape that one, so the author wrote both.
func (b brackets) closeEscaped(text string) bool {
	for seen := 0; ; {
		at := strings.Index(text[seen:], b.close)
		if at < 0 || strings.Contains(text[seen:seen+at], b.bareClose) {
			return false
		}
		seen += at + len(b.close)
		if strings.Count(text[:seen], b.close) > strings.Count(text[:seen], b.open) {
			return true
		}
	}
}
