package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"

	"gatehouse/safetext"
)

// Exact is Inline for a file that people read on GitHub. Code spans, plain links and whole words
// between asterisks are markup. Every other mark reads as written, and Unescape gives it back.
func Exact(s string) string {
	return escapeOpener(exactSpans(disarm(safetext.Line(s))))
}

// ExactLabel is Exact for words that will stand in bold, where only a code span can be markup.
func ExactLabel(s string) string {
	s = disarm(safetext.Line(s))
	code, _ := codeSpans(s)
	return escapeOpener(escapeOutside(s, code))
}

// ExactBody is Body with each line of prose escaped as Exact would. UnescapeBody undoes that.
// A pipe within a table's cell gets the backslash that it needs there, and keeps it.
func ExactBody(s string) string {
	return withWholeCells(Body(mapProse(safetext.Clean(s), exactSpans)))
}

// A span is a range of bytes that is markup, and so is not escaped.
type span struct{ start, end int }

// codeSpans finds them, and returns s with a letter in place of each of their bytes.
func codeSpans(s string) (spans []span, masked string) {
	mask := []byte(s)
	for at := 0; at < len(s); at++ {
		if s[at] != '`' {
			continue
		}
		end := at + codeSpan(s[at:])
		if strings.Trim(s[at:end], "`") != "" {
			spans = append(spans, span{start: at, end: end})
			copy(mask[at:], strings.Repeat("x", end-at))
		}
		at = end - 1
	}
	return spans, string(mask)
}

var (
	starred    = regexp.MustCompile(`(\*+)([^*\s\p{Z}\\](?:[^*]*[^*\s\p{Z}\\])?)(\*+)`)
	wholeLink  = regexp.MustCompile(`(?:^|[\s(])(\[)[^\[\]*\\]+(\]\([\w%+=?@~,:-]*[./#][\w%+=?@~,:./#-]*\))`)
	wordBefore = regexp.MustCompile(`(?:^|\s)[("“]*$`)
	wordAfter  = regexp.MustCompile(`^[.,;:!?)"”]*(?:\s|$)`)
)

func exactSpans(s string) string {
	markup, masked := codeSpans(s)
	for _, m := range starred.FindAllStringSubmatchIndex(masked, -1) {
		opener := span{start: m[2], end: m[3]}
		closer := span{start: m[6], end: m[7]}
		if isEmphasis(s, opener, closer) {
			markup = append(markup, opener, closer)
		}
	}
	for _, m := range wholeLink.FindAllStringSubmatchIndex(masked, -1) {
		target := span{start: m[4], end: m[5]}
		if !strings.Contains(s[target.start:target.end], "`") {
			markup = append(markup, span{start: m[2], end: m[3]}, target)
		}
	}
	slices.SortFunc(markup, func(a, b span) int { return a.start - b.start })
	return escapeOutside(s, markup)
}

// isEmphasis is false for asterisks in a word, a path or a sum.
func isEmphasis(s string, opener, closer span) bool {
	const boldMarks = 2
	marks := opener.end - opener.start
	words := s[opener.end:closer.start]
	isPath := strings.ContainsAny(words[:1], "./") || strings.HasSuffix(words, "/")
	if marks > boldMarks || marks != closer.end-closer.start || isPath {
		return false
	}
	before := s[:opener.start]
	after := s[closer.end:]
	// Chinese and Japanese put no space between words.
	opens := wordBefore.MatchString(before[strings.LastIndex(before, " ")+1:]) ||
		unspaced(lastRune(before)) && unicode.IsLetter(firstRune(words))
	closes := wordAfter.MatchString(after) || unspaced(firstRune(after)) && unicode.IsLetter(lastRune(words))
	return opens && closes
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// unspaced reports whether r is of a script that is written with no spaces, or is its punctuation.
func unspaced(r rune) bool {
	isPunctuation := r >= 0x3001 && r <= 0x303F || r >= 0xFF00 && r <= 0xFFEF || r == 'ー' || r == '・'
	return isPunctuation || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// escapeOutside needs the spans in order.
func escapeOutside(s string, markup []span) string {
	var b strings.Builder
	at := 0
	for _, m := range markup {
		b.WriteString(literal(s[at:m.start]))
		b.WriteString(s[m.start:m.end])
		at = m.end
	}
	return b.String() + literal(s[at:])
}

var (
	entityStart = regexp.MustCompile(`^&(?:#[xX]?[0-9a-fA-F]+|[A-Za-z][A-Za-z0-9]*);`)
	mailStart   = regexp.MustCompile(`^<[^\s<>]+@[^\s<>]+>`)
	// GitHub makes a link of a bare address before it reads the escapes in it, and would show them.
	escapedAddress = regexp.MustCompile(`(?i)(://|\bwww\.)\S*(?:\\|&lt;)`)
	unlinked       = strings.NewReplacer("://", `\://`, "www.", `www\.`, "WWW.", `WWW\.`)
)

// literal escapes text so that none of it is markup within a line.
func literal(s string) string {
	if !strings.ContainsAny(s, "\\*_~`$&<]") {
		return s
	}
	var b strings.Builder
	for i := range len(s) {
		switch {
		case s[i] == '<' && (i == len(s)-1 || mayOpenTag(s[i:]) || mailStart.MatchString(s[i:])):
			b.WriteString("&lt;")
			continue
		case needsBackslash(s, i):
			b.WriteByte('\\')
		}
		b.WriteByte(s[i])
	}
	return escapedAddress.ReplaceAllStringFunc(b.String(), unlinked.Replace)
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

func needsBackslash(s string, i int) bool {
	rest := s[i+1:]
	switch s[i] {
	case '*', '~', '`', '$':
		return true
	case '\\':
		// Before a space, it would become a hard break if a formatter wrapped the line there.
		return rest == "" || strings.ContainsAny(rest[:1], punctuation+" ")
	case '_':
		inWord := isAlphanumeric(lastRune(strings.TrimRight(s[:i], "_"))) && isAlphanumeric(firstRune(strings.TrimLeft(rest, "_")))
		return !inWord
	case '&':
		return entityStart.MatchString(s[i:])
	case '(':
		return strings.HasSuffix(s[:i], "]")
	}
	return false
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var lineOpener = regexp.MustCompile(`^(?:[#>|=]|[-+](?:\s|$)|-[-\s]*$|\[(?:[^\]]*\]:|[ xX]\](?:\s|$)))`)

// escapeOpener keeps a line from opening a block, once its spans are escaped.
func escapeOpener(s string) string {
	if lineOpener.MatchString(s) {
		return `\` + s
	}
	return numberedItem.ReplaceAllString(s, `$1\$2`)
}

// Only the escapes that Exact writes are undone, so a pattern such as \d+\.\d+ that
// somebody has typed into the file keeps its backslashes.
var (
	markEscape    = regexp.MustCompile(`^(?:\\[\\*_~$&]|\\://|(?:www|WWW)\\\.)`)
	bracketEscape = regexp.MustCompile("^(?:\\\\`|\\]\\\\\\(|!\\\\\\[)")
	openerEscape  = regexp.MustCompile(`^(?:\\[#>|=+\[-]|\d+\\[.)])`)
)

// Unescape returns the words that Exact was given.
func Unescape(s string) string {
	opener := openerEscape.FindString(s)
	return withoutBackslash(opener) + undoEscapes(s[len(opener):], func(rest string) (string, int) {
		if strings.HasPrefix(rest, "&lt;") {
			return "<", len("&lt;")
		}
		if escape := bracketEscape.FindString(rest); escape != "" {
			return withoutBackslash(escape), len(escape)
		}
		return undoMark(rest)
	})
}

// UnescapeBody returns the document that ExactBody was given, but for what Body itself changes.
func UnescapeBody(s string) string { return mapProse(s, Unescape) }

// ForScreen undoes the escapes that Exact adds to those of Inline. The screen has no need of them.
func ForScreen(document string) string {
	return mapProse(document, func(line string) string { return undoEscapes(line, undoMark) })
}

func withoutBackslash(escape string) string { return strings.Replace(escape, `\`, "", 1) }

// undoMark returns what the escape at the start of s stands for, and its size, or 0.
func undoMark(s string) (plain string, size int) {
	escape := markEscape.FindString(s)
	return withoutBackslash(escape), len(escape)
}

// undoEscapes tries undo at each place outside a code span where an escape could start.
func undoEscapes(s string, undo func(rest string) (plain string, size int)) string {
	if !strings.ContainsAny(s, `\&`) {
		return s
	}
	var b strings.Builder
	for s != "" {
		plain, size := undo(s)
		if size == 0 {
			size = unitSize(s)
			plain = s[:size]
		}
		b.WriteString(plain)
		s = s[size:]
	}
	return b.String()
}

// unitSize returns the size of the code span or escaped backtick that s starts with, or 1.
func unitSize(s string) int {
	switch {
	case s[0] == '`':
		return codeSpan(s)
	case strings.HasPrefix(s, "\\`"):
		return len("\\`")
	}
	return 1
}

// mapProse changes each line of a document's prose, and leaves its code and the marks of its blocks.
func mapProse(document string, change func(line string) string) string {
	return mapParagraphs(document, func(lines []string) []string {
		for i, line := range lines {
			lines[i] = change(line)
		}
		return lines
	})
}

// mapParagraphs is mapProse for a change that needs all the lines of a block. It must return as many.
func mapParagraphs(document string, change func(lines []string) []string) string {
	source := []byte(document)
	var b strings.Builder
	at := 0
	_ = ast.Walk(goldmark.DefaultParser().Parse(gmtext.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Type() == ast.TypeInline {
			return ast.WalkSkipChildren, nil
		}
		var places []gmtext.Segment
		var lines []string
		for _, line := range proseLines(n) {
			line = line.TrimLeftSpace(source)
			line = line.TrimRightSpace(source)
			if line.Start >= at && line.Start < line.Stop {
				places = append(places, line)
				lines = append(lines, document[line.Start:line.Stop])
			}
		}
		for i, line := range change(lines) {
			b.WriteString(document[at:places[i].Start] + line)
			at = places[i].Stop
		}
		return ast.WalkContinue, nil
	})
	return b.String() + document[at:]
}

// proseLines counts HTML as prose, because Body escapes it.
func proseLines(block ast.Node) []gmtext.Segment {
	if block.Kind() == ast.KindCodeBlock || block.Kind() == ast.KindFencedCodeBlock {
		return nil
	}
	lines := slices.Clone(block.Lines().Sliced(0, block.Lines().Len()))
	if html, ok := block.(*ast.HTMLBlock); ok && html.HasClosure() {
		lines = append(lines, html.ClosureLine)
	}
	return lines
}
