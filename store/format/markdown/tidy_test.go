package markdown

import "testing"

func TestTidyIgnoresWhatAFormatterChanges(t *testing.T) {
	for name, same := range map[string][2]string{
		"padding":     {"| a | b |\n|-|-|\n| 1 | 2 |", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"},
		"bullets":     {"- a\n  - b\n- c", "*   a\n\n    + b\n\n*   c"},
		"numbers":     {"1. a\n2. b", "1) a\n1) b"},
		"wrapping":    {"- one `two three` four\n\n> a b", "- one `two\n  three`\n  four\n\n> a\n> b"},
		"no spaces":   {"日本語の文。次の文", "日本語の\n文。\n次の文"},
		"emphasis":    {"an *odd* word", "an _odd_ word"},
		"escapes":     {`_a 2\*3 &lt;b> [x]`, `\_a 2*3 \<b> \[x\]`},
		"lone signs":  {`3\~5 for \$5 or \$6`, "3~5 for $5 or $6"},
		"addresses":   {"see https://x.org/a_b", "see <https://x.org/a_b>"},
		"code":        {"```\na\n```", "    a"},
		"fence marks": {"```go\na\n```", "~~~~go\na\n~~~~"},
		"blank lines": {"#### A\nText:\n- a", "#### A ####\n\n\nText:\n\n- a  "},
	} {
		if Tidy(same[0]) != Tidy(same[1]) {
			t.Errorf("%s: %q and %q", name, Tidy(same[0]), Tidy(same[1]))
		}
	}
}

func TestTidyKeepsEveryOtherDifference(t *testing.T) {
	for name, differ := range map[string][2]string{
		"a sign":         {"at -5", "at +5"},
		"a space":        {"now here", "nowhere"},
		"a sum":          {`2\*3\*4`, "2*3*4"},
		"a name":         {"__init__.py", "**init**.py"},
		"a strike":       {"keep", "~~keep~~"},
		"a bare strike":  {`3\~5 or 6\~8`, "3~5 or 6~8"},
		"a bare double":  {`a \~\~b\~\~`, "a ~~b~~"},
		"a formula":      {`pay \$5% more\$ now`, "pay $5% more$ now"},
		"code's indent":  {"```\nif a:\n  b\n```", "```\nif a:\nb\n```"},
		"code's spaces":  {"`a b`", "`a  b`"},
		"a language":     {"```go\na\n```", "```c\na\n```"},
		"nesting":        {"- a\n- b", "- a\n  - b"},
		"a first number": {"1. a", "5. a"},
		"a link":         {"[a](b)", "[a](c)"},
		"a link's title": {"[a](b)", `[a](b "c")`},
		"a definition":   {"a", "a\n\n[b]: c"},
		"a comment":      {"a", "a <!-- b -->"},
		"hiding":         {"a\n\nb", "a\n\n<!--\nb\n-->"},
		"a cell":         {"| a |\n|-|\n| 1 |", "| a |\n|-|\n| 1 | 2 |"},
	} {
		if Tidy(differ[0]) == Tidy(differ[1]) {
			t.Errorf("%s: both are %q", name, Tidy(differ[0]))
		}
	}
}

func TestReflowKeepsMarksAsTyped(t *testing.T) {
	if got := Reflow("* _a_ and\n  \\d+\\.\n\n* b"); got != "- _a_ and \\d+\\.\n- b" {
		t.Errorf("got %q", got)
	}
}

func TestAPipeInACellKeepsItsOneBackslash(t *testing.T) {
	const table = "| a |\n|---|\n| b \\| `c \\| d` |"
	if Tidy(table) != table || Reflow(table) != table {
		t.Errorf("tidied: %q, reflowed: %q", Tidy(table), Reflow(table))
	}
}
