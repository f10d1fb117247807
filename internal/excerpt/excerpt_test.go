package excerpt

import (
	"strings"
	"testing"
)

func TestQuote(t *testing.T) {
	full := strings.Repeat("é", 300)
	for words, want := range map[string]string{
		"two\n  lines\x1b": "two lines␛",
		full:               full,
		full + "x":         full + "…",
	} {
		if got := Quote(words); got != want {
			t.Errorf("Quote(%q) = %q, want %q", words, got, want)
		}
	}
}
