package render

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An opener is a run of asterisks or underscores at the start of a word.
type opener struct {
	marks string
	// span is its index among the spans, and end the offset after it in the text.
	span, end int
}

// emphasis reads a run of marks. It is text unless it pairs with the same run around whole words.
func (r *inlineReader) emphasis(marks string) {
	const longestRun = 3
	before := r.text[:r.at]
	after := r.text[r.at+len(marks):]
	same := slices.IndexFunc(r.openers, func(o opener) bool { return o.marks == marks })
	quoted := lastRune(before) == firstRune(after) && strings.ContainsRune(`"'`, firstRune(after))
	switch {
	case len(marks) > longestRun || quoted:
		r.at += len(marks)
	case same >= 0 && endsWords(before, marks, after):
		r.close(same)
	case r.startsWords(before, marks, after):
		if same >= 0 {
			r.openers = slices.Delete(r.openers, same, same+1) // the nearer one has the better claim
		}
		r.take(len(marks), span{text: marks})
		r.openers = append(r.openers, opener{marks: marks, span: len(r.spans) - 1, end: r.at})
	default:
		r.at += len(marks)
	}
}

// close pairs the marks in hand with an opener, unless what lies between them is not prose.
func (r *inlineReader) close(index int) {
	o := r.openers[index]
	r.openers = r.openers[:index]
	if !isProse(r.text[:o.end-len(o.marks)], o.marks, r.text[o.end:r.at]) {
		r.at += len(o.marks)
		return
	}
	r.take(len(o.marks), span{})
	r.spans[o.span].text = ""
	for i := o.span; i < len(r.spans); i++ {
		r.spans[i].bold = r.spans[i].bold || len(o.marks) >= 2
		r.spans[i].italic = r.spans[i].italic || len(o.marks) != 2
	}
}

// isStrong is true for the marks that code uses least, and that may so stand in more places.
func isStrong(marks string) bool { return strings.HasPrefix(marks, "**") }

func (r *inlineReader) startsWords(before, marks, after string) bool {
	previous := lastRune(before)
	next := firstRune(after)
	nested := len(r.openers) > 0 && r.openers[len(r.openers)-1].end == r.at
	atStart := nested || unicode.IsSpace(previous) || strings.ContainsRune("([“‘«—–（「、。，：", previous)
	if isStrong(marks) {
		atStart = atStart || strings.ContainsRune(`"'→`, previous) || isUnspaced(previous)
		return atStart && !unicode.IsSpace(next) && next != '/'
	}
	return atStart && (isWordRune(next) || strings.ContainsRune("`“‘\"([!", next) || isStrong(after))
}

func endsWords(before, marks, after string) bool {
	previous := lastRune(before)
	if unicode.IsSpace(previous) || strings.ContainsRune(`/([{\`, previous) {
		return false
	}
	if isStrong(marks) {
		next := firstRune(strings.TrimPrefix(after, "."))
		return isUnspaced(next) || !isWordRune(next) && next != '/'
	}
	after = strings.TrimLeft(after, "*_") // of emphasis around this one
	next := firstRune(strings.TrimLeft(after, ".,;:!?)]”’\"'»…"))
	atEnd := unicode.IsSpace(next) || strings.ContainsRune("—–）」、。，：", next)
	return atEnd && !strings.ContainsRune("-_=,", previous)
}

// cType matches text that ends in a type of C, beside which an asterisk is a pointer.
var cType = regexp.MustCompile(`(?:\b(?:char|int|void|const)|_t) ?$`)

// isProse is false where a pair of marks is more likely part of a name, a pattern or a declaration.
func isProse(before, marks, inside string) bool {
	oneWord := !strings.ContainsAny(inside, " \n")
	switch {
	case isStrong(marks) && oneWord:
		return true
	case marks == "_": // _GNU_SOURCE_, or the two names in "_id and id_"
		return oneWord && !strings.Contains(inside, "_")
	case marks[0] == '_': // __init__
		return !oneWord && !strings.Contains(inside, "__")
	case isStrong(marks):
		return !cType.MatchString(tail(before))
	}
	isPointer := cType.MatchString(tail(before)) || !oneWord && cType.MatchString(tail(inside))
	return !isPointer && strings.Count(inside, "(") == strings.Count(inside, ")")
}

// tail returns enough of the end of text to hold its last word.
func tail(text string) string { return text[max(len(text)-16, 0):] }

// firstRune and lastRune take the ends of a text for spaces.
func firstRune(text string) rune {
	if text == "" {
		return ' '
	}
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	if text == "" {
		return ' '
	}
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isUnspaced is true in a script in which a word may start or end at any letter.
func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai) || r == 'ー'
}
