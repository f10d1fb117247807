package repo

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAWordFinderAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfNDistinct(rapid.StringMatching(`[ab_]{4,18}`), 1, 6, rapid.ID).Draw(t, "words")
		pieces := rapid.SampledFrom(append([]string{" ", ".", "a", "\n"}, words...))
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		found := newWordFinder(words).in([]byte(text))
		for _, word := range words {
			if want := regexp.MustCompile(`\b` + word + `\b`).MatchString(text); slices.Contains(found, word) != want {
				t.Fatalf("%q in %q: want %v", word, text, want)
			}
		}
	})
}
