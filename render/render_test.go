package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

// shows fails unless the lines read as wanted, without their styles and trailing spaces.
func shows(t *testing.T, lines []string, want ...string) {
	t.Helper()
	got := make([]string, len(lines))
	for i, line := range lines {
		got[i] = strings.TrimRight(ansi.Strip(line), " ")
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestMarkdownHangsItsListsAndQuotes(t *testing.T) {
	const text = "## Title\n\n- one two three four five\n  - six\n- seven\n\nA **b** &lt;c>\n\n> eight nine ten eleven twelve"
	lines := Theme{}.Markdown(text, 20)
	want := "Title\n\n• one two three four\n  five\n  • six\n• seven\n\nA b <c>\n│ eight nine ten\n│ eleven twelve"
	if got := ansi.Strip(strings.Join(lines, "\n")); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestMarkdownHidesNothingAndEmitsOnlyOurStyles(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\n", "\n\n", " ", "Ж", "Ж", "日本語", "🚀", "&#27;[38;5;1m", "&amp;#27;[38;5;1m", "&#38;#27;[38;5;1m", "\x1b]0;t\a",
		"<!--", "-->", "<script>", "<b title=", ">",
		"[x]: u \"", "\"", "[", "](u ", ")", "![", "`", "```", "| a |\n|-|\n| b |", "|", "- ", "> ", "# ", "*", "~~", "\\", "\t",
	})
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOfN(pieces, 0, 14).Draw(t, "pieces"), "")
		width := rapid.IntRange(8, 60).Draw(t, "width")
		lines := Theme{}.Markdown(in, width)
		out := strings.Join(lines, "\n")
		for _, s := range sequence.FindAllString(out, -1) {
			if !ourStyle.MatchString(s) || strings.Contains(s, "38;5;1m") {
				t.Fatalf("%q got through in %q", s, out)
			}
		}
		for _, line := range lines {
			if ansi.StringWidth(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
		if strings.Count(out, "Ж") < strings.Count(in, "Ж") {
			t.Fatalf("%q lost a word: %q", in, out)
		}
	})
}

func TestATableThatIsTooWideBecomesAList(t *testing.T) {
	lines := Theme{}.Markdown("| Plan | Steps that are done | Primary failure |\n|---|---|---|\n| 1 | | none left |", 30)
	words := strings.Fields(ansi.Strip(strings.Join(lines, " ")))
	if got := strings.Join(words, " "); got != "• Plan: 1 · Steps that are done: · Primary failure: none left" {
		t.Errorf("got %q", got)
	}
}
