package render

import (
	"regexp"
	"strings"
)

// readInline finds the code and the emphasis in printable text. It is far stricter than
// CommonMark, because models write paths, patterns and sums with no code span around them:
// a mark that could be either is text.
func readInline(text string) []span {
	r := inlineReader{text: text}
	for r.at < len(text) {
		r.next()
	}
	r.endText()
	return r.spans
}

type inlineReader struct {
	text  string
	spans []span
	// The text from plainFrom up to at has been read, and is in no span yet.
	plainFrom, at int
	// openers are the marks that may yet turn out to open emphasis, in the order of the text.
	openers []opener
	// unclosed holds the backticks and comment marks that the rest of the text lacks.
	unclosed map[string]bool
}

var linkTarget = regexp.MustCompile(`^\([^\s()]{0,200}[/#.][^\s()]{0,200}\)`)

// next reads at least one byte.
func (r *inlineReader) next() {
	rest := r.text[r.at:]
	switch {
	case rest[0] == '`':
		r.code(leadingRun(rest))
	case rest[0] == '*' || rest[0] == '_':
		r.emphasis(leadingRun(rest))
	case rest[0] == '\\' || rest[0] == '&':
		r.escape()
	case strings.HasPrefix(rest, "<!--"):
		r.comment()
	case strings.HasPrefix(rest, "]("):
		r.at++
		if target := linkTarget.FindString(rest[1:]); target != "" && !strings.ContainsAny(target, "`\\&") {
			r.take(len(target), span{text: target, aside: true})
		}
	default:
		r.at++
	}
}

// take puts a span in the place of the next size bytes.
func (r *inlineReader) take(size int, s span) {
	r.endText()
	r.spans = append(r.spans, s)
	r.at += size
	r.plainFrom = r.at
}

func (r *inlineReader) endText() {
	if r.at > r.plainFrom {
		r.spans = append(r.spans, span{text: r.text[r.plainFrom:r.at]})
	}
	r.plainFrom = r.at
}

// leadingRun returns the first byte of text, as often as it is repeated there.
func leadingRun(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
}

func (r *inlineReader) code(ticks string) {
	inside := r.text[r.at+len(ticks):]
	end := r.closing(ticks, func() int { return indexOfRun(inside, ticks) })
	if end < 0 {
		r.at += len(ticks)
		return
	}
	code := inside[:end]
	padded := strings.HasPrefix(code, " ") && strings.HasSuffix(code, " ") && strings.TrimSpace(code) != ""
	if padded {
		code = code[1 : len(code)-1]
	}
	r.take(end+2*len(ticks), span{text: code, ticks: ticks})
}

// indexOfRun finds a run of exactly these backticks.
func indexOfRun(text, ticks string) int {
	for at := 0; ; {
		next := strings.Index(text[at:], ticks)
		if next < 0 {
			return -1
		}
		at += next
		run := leadingRun(text[at:])
		if run == ticks {
			return at
		}
		at += len(run)
	}
}

func (r *inlineReader) comment() {
	const mark = "-->"
	rest := r.text[r.at:]
	end := r.closing(mark, func() int { return strings.Index(rest, mark) })
	if end < 0 {
		r.at++
		return
	}
	comment := rest[:end+len(mark)]
	r.take(len(comment), span{text: comment, aside: true})
}

// closing searches for a mark, unless a search for it has failed before.
func (r *inlineReader) closing(mark string, search func() int) int {
	if r.unclosed[mark] {
		return -1
	}
	at := search()
	if at < 0 {
		if r.unclosed == nil {
			r.unclosed = map[string]bool{}
		}
		r.unclosed[mark] = true
	}
	return at
}
