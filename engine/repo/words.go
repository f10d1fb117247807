package repo

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"

	"gatehouse/internal/wordset"
)

// stopWords say nothing of what a text is about.
var stopWords = wordset.Of(`a about after all also an and any are as at be because been before but by can could did do does each for
	from had has have how i if in into is it its just may me more must my no not of on one only or other our should so some such
	than that the their them then there these they this those to too up us want was we were what when where which while who why
	will with would you your`)

// wordsIn yields the words of a text in lower case. It splits parseHTTPHeader and parse_http_header
// alike. Each word is good only until the next.
func wordsIn(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		previous := ' '
		for rest := text; len(rest) > 0; {
			r, size := utf8.DecodeRune(rest)
			rest = rest[size:]
			inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
			if len(word) > 0 && (!inWord || startsWord(previous, r, rest)) {
				if !yield(word) {
					return
				}
				word = word[:0]
			}
			if inWord {
				word = utf8.AppendRune(word, unicode.ToLower(r))
			}
			previous = r
		}
		if len(word) > 0 {
			yield(word)
		}
	}
}

// startsWord reports whether a letter that follows another starts a word of its own.
func startsWord(previous, r rune, rest []byte) bool {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Han, r) {
		return true // Chinese and Japanese have no spaces
	}
	if !unicode.IsUpper(r) {
		return false
	}
	// The s of URLs is a plural, and not the rest of a word that starts with L.
	lowerFollows := len(rest) > 1 && isLower(rest[0]) && (rest[0] != 's' || isLower(rest[1]))
	return !unicode.IsUpper(previous) || lowerFollows
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

var wordEndings = bytes.Fields([]byte("ing ion ed e y i"))

// stem takes English endings off a word, so that retry, retries and retrying are one.
func stem(word []byte) []byte {
	const shortestStem = 4
	if len(word) >= shortestStem && !bytes.HasSuffix(word, []byte("ss")) {
		word = bytes.TrimSuffix(word, []byte("s"))
	}
	for _, ending := range wordEndings {
		if len(word)-len(ending) >= shortestStem {
			word = bytes.TrimSuffix(word, ending)
		}
	}
	if n := len(word); n >= shortestStem && word[n-1] == word[n-2] {
		return word[:n-1]
	}
	return word
}
