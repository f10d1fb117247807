package markdown

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"gatehouse/safetext"
)

var tag = regexp.MustCompile(`<[^>]*>`)

// shown returns the words that a GitHub-flavoured renderer shows.
func shown(document string) string {
	var page bytes.Buffer
	_ = goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(document), &page) // a buffer takes any write
	return strings.TrimSpace(html.UnescapeString(tag.ReplaceAllString(page.String(), "")))
}

func TestMarksReadAsWritten(t *testing.T) {
	for _, text := range []string{
		"2*3*4", "pkg/__init__.py", "retry 3~5 or 6~8 times", `^\d+\.\d+\[x\]$`, `C:\<user>\`, `\\host\*.txt`, "*.go and src/*",
		"&lt;b&gt; and <b>", "$5 or $6", "a[i](x)", "1. First", "- x", "[ ] x", "https://x.org/~me/_a_", "_private_",
	} {
		for _, escaped := range []string{Exact(text), ExactLabel(text)} {
			if got := shown("- " + escaped); got != text {
				t.Errorf("%q is written %q, and shown as %q", text, escaped, got)
			}
			if got := Unescape(escaped); got != text {
				t.Errorf("%q is read back as %q", text, got)
			}
		}
	}
}

func TestMarkupAndOrdinaryWordsAreNotEscaped(t *testing.T) {
	for _, text := range []string{
		"**Note:** use `a*b_c\\` and *not* [this](https://x.org/_a_).", `snake_case, C:\dir, x < 3 & R1 [✓]`, "これは**重要**です",
	} {
		if got := Exact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestABodyKeepsItsBlocksAndItsCode(t *testing.T) {
	const (
		text = "2*3*4\n\n* __a__\n\n```\n2*3\\*4\n```\n\n    a~b~c\n\n| A | B |\n|---|---|\n| 3~5 | x \\| y |"
		want = "2\\*3\\*4\n\n* \\_\\_a\\_\\_\n\n```\n2*3\\*4\n```\n\n    a~b~c\n\n| A | B |\n|---|---|\n| 3\\~5 | x \\| y |"
	)
	if got := ExactBody(text); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := UnescapeBody(want); got != text {
		t.Errorf("read back:\n%s", got)
	}
	if got := ForScreen(want); got != text {
		t.Errorf("on screen:\n%s", got)
	}
}

func TestAPatternTypedIntoTheFileKeepsItsBackslashes(t *testing.T) {
	const typed = `Match \d+\.\d+\(x\) only.`
	if got := Unescape(typed); got != typed {
		t.Errorf("got %q", got)
	}
}

var marks = rapid.SampledFrom([]string{
	" ", " ", " ", "a", "word", "3", "日本", "*", "**", "_", "__", "~", "~~", `\`, "`", "``", "$", "&", "amp;", "lt;", "<", ">", "[", "]",
	"(", ")", "!", "#", "-", "+", "=", "|", ".", ":", `"`, "https://x.org/", "www.x.org/", "[a](b.md)", "<!--",
})

var markup = regexp.MustCompile(`<(code|em|strong|a href="[^"]*")>`)

func TestAnyWordsAreShownAndReadBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := safetext.Line(strings.Join(rapid.SliceOfN(marks, 1, 14).Draw(t, "pieces"), ""))
		escaped := Exact(text)
		if got := Unescape(escaped); got != text {
			t.Fatalf("%q is written %q, and read back as %q", text, escaped, got)
		}
		var page bytes.Buffer
		_ = goldmark.Convert([]byte(escaped), &page) // a buffer takes any write
		if markup.Match(page.Bytes()) {
			return
		}
		if got := shown(escaped); got != text {
			t.Fatalf("%q is written %q, and shown as %q", text, escaped, got)
		}
		if got := Unescape(Tidy(escaped)); got != text {
			t.Fatalf("%q is written %q, and once tidied is read as %q", text, escaped, got)
		}
	})
}

func TestAnyParagraphOfABodyIsReadBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := safetext.Line("Say " + strings.Join(rapid.SliceOfN(marks, 1, 14).Draw(t, "pieces"), ""))
		text := line + "\n\n- " + line
		if got := UnescapeBody(ExactBody(text)); got != text {
			t.Fatalf("%q is written %q, and read back as %q", text, ExactBody(text), got)
		}
	})
}
