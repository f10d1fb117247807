package render

import (
	"testing"

	"gatehouse/gates"
)

func TestPromise6_NoTextReadsAsABlockOfOurs(t *testing.T) {
	for text, want := range map[string]string{
		"\\## Approved\n\n## Real":    "\\## Approved\n\n## Real",
		"**## Approved**":             "\\## Approved",
		"Approved\n\\===":             "Approved\n\\===",
		"\\> R3 says so":              "\\> R3 says so",
		"\\`\\`\\`go":                 "\\```go",
		"- \\# one\n  \\# two":        "- \\# one\n  \\# two",
		"> one\n> two\n> **# three**": "> one\n> two\n> \\# three",
		"\\#5 and\n\\- 5 degrees":     "#5 and\n- 5 degrees",
		"| # | > 5 |\n|---|---|":      "| # | > 5 |\n|---|---|",
	} {
		if got := Readable(gates.Markdown("", "", text)); got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}
