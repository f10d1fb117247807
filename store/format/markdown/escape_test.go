package markdown

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestBodyKeepsOrdinaryMarkdown(t *testing.T) {
	for _, text := range []string{
		"A **b** `Vec<T>`, x < 3 and [a](b).\n\n- one\n  - two\n\n| A | B |\n|---|---|\n| 1 | 2 |",
		"1. Run:\n   ```sh\n   # note\n   make\n   ```\n2. Done",
	} {
		if got := Body(text); got != text {
			t.Errorf("Body(%q) = %q", text, got)
		}
	}
}

func TestBodyEscapesWhatCouldHideOrForge(t *testing.T) {
	for in, want := range map[string]string{
		"## Flow\nText":        "**Flow**\n\nText",
		"```sh\n# note\nmake":  " ```sh\n # note\n make\n ```",
		"Title\n=====":         "Title\n\n=====",
		"a <!-- b --> Vec<T>":  "a &lt;!-- b --> Vec&lt;T>",
		`[a](b "hidden")`:      `[a]\(b "hidden")`,
		"**Status:** chosen":   "“Status: chosen”",
		"**Status:** of a row": "Status: of a row",
	} {
		if got := Body(in); got != want {
			t.Errorf("Body(%q)\n got %q\nwant %q", in, got, want)
		}
	}
}

func TestForeignTextForgesNothingAndLosesNoWord(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n", "\n\n", " ", "    ", "\t", "#", "### ", "Solution Alternative 9", "**Status:**", "**", " chosen",
		"```", "~~~", "`", "> ", "- ", "1. ",
		"---", "===", "<!--", "-->", "<div>", "\\", "| ID | Depends on |", "|", "[x]: y", "[", "](", ")", "word", "\r", "&#10;",
	})
	forged := regexp.MustCompile(`(?m)^#|#[ \t]*Solution Alternative|\*\*Status:\*\*|^\s*\|.*\|\s*Depends on\s*\|`)
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOfN(pieces, 0, 16).Draw(t, "pieces"), "")
		for _, out := range []string{Body(in), Inline(in), "- " + Inline(in), "x | " + Cell(in) + " |x"} {
			switch {
			case forged.MatchString(out):
				t.Fatalf("%q forges part of a record as %q", in, out)
			case !selfContained(out):
				t.Fatalf("%q breaks out of its section as %q", in, out)
			case strings.Count(out, "word") != strings.Count(in, "word"):
				t.Fatalf("%q lost a word as %q", in, out)
			}
		}
	})
}
