package safetext

import (
	"html"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"a\x1b[8mb":            "a␛[8mb",
		"&#27;[8m &#x1B &#027": "␛[8m ␛ ␛",
		"\u009b2J \u202e":      "⟨U+009B⟩2J ⟨U+202E⟩",
		"a\r\nb\rc\u2028d":     "a\nb\nc\nd",
		"&#10;# heading":       "␊# heading",
		"日本語 👨‍👩‍👧 &#233;\t":   "日本語 👨‍👩‍👧 &#233;\t",
	} {
		if got := Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
}

func staysClean(t interface{ Fatalf(string, ...any) }, text string) {
	got := Clean(text)
	switch {
	case !utf8.ValidString(got):
		t.Fatalf("%q is not valid UTF-8", got)
	case strings.ContainsFunc(html.UnescapeString(got), Unsafe):
		t.Fatalf("%q is unsafe once it is decoded", got)
	case Clean(got) != got:
		t.Fatalf("%q changes when it is cleaned again", got)
	case strings.Contains(Line(text), "\n"):
		t.Fatalf("%q is not one line", Line(text))
	}
}

func TestCleanTextStaysCleanWhenDecoded(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"&", "#", "x", "27", "1b", ";", "0", "\x1b", "\xc2", "\x9b", "\u202e", "8238", "a", "\r"})
	rapid.Check(t, func(t *rapid.T) {
		staysClean(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
	})
}

func FuzzClean(f *testing.F) {
	f.Add("a\x1b]0;title\a &#27;[8m \u202e \xc2\x9b\r\n")
	f.Fuzz(func(t *testing.T, text string) { staysClean(t, text) })
}

func TestAVariationSelectorThatSelectsNothingIsShown(t *testing.T) {
	for text, want := range map[string]string{
		"\u2764\uFE0F 葛\U000E0100": "\u2764\uFE0F 葛\U000E0100",
		"ok\U000E0158\U000E0159":   "ok⟨U+E0158⟩⟨U+E0159⟩",
		"葛\U000E0100\U000E0158":    "葛\U000E0100⟨U+E0158⟩",
		"\u2764\uFE0F\uFE01\uFE02": "\u2764\uFE0F⟨U+FE01⟩⟨U+FE02⟩",
	} {
		if got := Visible(text); got != want {
			t.Errorf("Visible(%+q) is %+q, want %+q", text, got, want)
		}
	}
}
