package render

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/safetext"
)

// A token is a word with the space after it, or one character of a script that has no spaces.
var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]\s*|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+\s*|\s+`)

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

// wordBlock shows a paragraph once, with the words that have changed in it.
func wordBlock(old, fresh string) Block {
	return Block{Quote: "~ " + mergeWords(old, fresh, asIs, asIs), draw: func(p Pen, width int) []string {
		mark := p.Warning().Render("~ ")
		merged := mergeWords(old, fresh, p.bad().Render, p.Good().Bold(true).Render)
		return indent(fold(merged, width-2), mark, mark)
	}}
}

// A painter is a style's Render.
type painter func(...string) string

func asIs(parts ...string) string { return strings.Join(parts, " ") }

// mergeWords brackets what went and what came, so that colour is not needed to tell.
func mergeWords(old, fresh string, removed, added painter) string {
	before := tokenLines(old)
	var b strings.Builder
	at := 0
	for _, edit := range udiff.Lines(before, tokenLines(fresh)) {
		b.WriteString(rejoin(before[at:edit.Start]))
		b.WriteString(bracket("[-", rejoin(before[edit.Start:edit.End]), "-]", removed))
		b.WriteString(bracket("{+", rejoin(edit.New), "+}", added))
		at = edit.End
	}
	b.WriteString(rejoin(before[at:]))
	return strings.TrimSpace(b.String())
}

// tokenLines puts each token on a line, so that a diff of lines is one of words. rejoin undoes it.
func tokenLines(text string) string {
	return strings.Join(token.FindAllString(safetext.Line(text)+" ", -1), "\n") + "\n"
}

func rejoin(lines string) string { return strings.ReplaceAll(lines, "\n", "") }

// bracket leaves the space after the words outside the marks.
func bracket(open, words, closing string, paint painter) string {
	if words == "" {
		return ""
	}
	bare := strings.TrimRight(words, " ")
	return paint(open+bare+closing) + words[len(bare):]
}
