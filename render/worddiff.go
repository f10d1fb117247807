package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A token is a word with the space after it, or one character of a script that has no spaces.
var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\pM*\s*|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+\s*|\s+`)

// similar reports whether two texts share a third of the longer one's words.
func similar(a, b string) bool {
	first := token.FindAllString(a, -1)
	second := token.FindAllString(b, -1)
	unmatched := map[string]int{}
	for _, word := range first {
		unmatched[strings.TrimSpace(word)]++
	}
	shared := 0
	for _, word := range second {
		word = strings.TrimSpace(word)
		if unmatched[word] > 0 {
			unmatched[word]--
			shared++
		}
	}
	return 3*shared >= max(len(first), len(second))
}

// A rewording is a line of prose as it was and as it is, with a span for each token.
type rewording struct {
	old, fresh []span
	edits      []wordEdit
}

// A wordEdit puts some of the fresh tokens in the place of some of the old.
type wordEdit struct{ old, fresh stretch }

// reword compares two lines as they read, or as they were written if only their marks differ.
func reword(old, fresh diffLine) rewording {
	w := rewording{old: tokens(old.read()), fresh: tokens(fresh.read())}
	if words(w.old) == words(w.fresh) {
		w = rewording{old: tokens(old.written()), fresh: tokens(fresh.written())}
	}
	before := tokenLines(w.old)
	at := 0     // in before
	passed := 0 // the tokens up to there
	growth := 0
	for _, edit := range udiff.Lines(before, tokenLines(w.fresh)) {
		passed += strings.Count(before[at:edit.Start], "\n")
		at = edit.Start
		went := strings.Count(before[edit.Start:edit.End], "\n")
		came := strings.Count(edit.New, "\n")
		w.edits = append(w.edits, wordEdit{
			old:   stretch{from: passed, to: passed + went},
			fresh: stretch{from: passed + growth, to: passed + growth + came},
		})
		growth += came - went
	}
	return w
}

func tokens(spans []span) []span {
	var cut []span
	for _, s := range spans {
		for _, text := range token.FindAllString(s.text, -1) {
			if last := len(cut) - 1; last >= 0 && strings.TrimSpace(text) == "" {
				cut[last].text += text
				continue
			}
			s.text = text
			s.shared = true
			cut = append(cut, s)
		}
	}
	return cut
}

// tokenLines puts each token on a line, so that a diff of lines is one of words.
func tokenLines(tokens []span) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(strings.TrimSpace(t.text) + "\n")
	}
	return b.String()
}

// now returns the whole of the fresh line, with the words that came marked.
func (w rewording) now() []span {
	var spans []span
	at := 0
	for _, edit := range w.edits {
		spans = append(spans, w.fresh[at:edit.fresh.from]...)
		spans = append(spans, marked(w.fresh[edit.fresh.from:edit.fresh.to])...)
		at = edit.fresh.to
	}
	return append(spans, w.fresh[at:]...)
}

// then returns the old line, with the words that went marked. It leaves out what is
// far from any change, since the fresh line has that.
func (w rewording) then() []span {
	const near = 4
	if len(w.edits) == 0 {
		return w.old
	}
	var spans []span
	at := 0
	head := 0 // how many tokens to keep after the last edit
	for _, edit := range w.edits {
		spans = append(spans, abridged(w.old[at:edit.old.from], head, near)...)
		spans = append(spans, marked(w.old[edit.old.from:edit.old.to])...)
		at = edit.old.to
		head = near
	}
	return append(spans, abridged(w.old[at:], near, 0)...)
}

// abridged keeps so many tokens at each end, if that saves enough to be worth it.
func abridged(tokens []span, head, tail int) []span {
	const leastSaved = 4
	if len(tokens) < head+tail+leastSaved {
		return tokens
	}
	return slices.Concat(tokens[:head], []span{{text: "… ", aside: true, shared: true}}, tokens[len(tokens)-tail:])
}

// marked leaves the space after the last token unmarked.
func marked(tokens []span) []span {
	if len(tokens) == 0 {
		return nil
	}
	text := words(tokens)
	bare := strings.TrimRight(text, " ")
	return []span{{text: bare, changed: true}, {text: text[len(bare):]}}
}

// merged returns the line once, with brackets round what went and what came.
func (w rewording) merged() string {
	var b strings.Builder
	at := 0
	for _, edit := range w.edits {
		b.WriteString(words(w.fresh[at:edit.fresh.from]))
		b.WriteString(bracket("[-", words(w.old[edit.old.from:edit.old.to]), "-]"))
		b.WriteString(bracket("{+", words(w.fresh[edit.fresh.from:edit.fresh.to]), "+}"))
		at = edit.fresh.to
	}
	return b.String() + words(w.fresh[at:])
}

// bracket leaves the space after the words outside the marks.
func bracket(open, text, closing string) string {
	if text == "" {
		return ""
	}
	bare := strings.TrimRight(text, " ")
	return open + bare + closing + text[len(bare):]
}
