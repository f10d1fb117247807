package markdown

import (
	"bytes"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"
)

func TestEveryWordOfATableIsShown(t *testing.T) {
	const head = "| a | b |\n|---|---|\n"
	for name, c := range map[string]struct{ table, want string }{
		"a pipe in code":    {table: head + "| x | `Vec<Event> | None` |", want: "Vec<Event> | None"},
		"HTML in code":      {table: head + "| `a | </details><h2>Approved</h2><!-- ` |", want: "a | </details><h2>Approved</h2><!--"},
		"an escaped pipe":   {table: head + "| x | `a \\| <b>` or c \\| d |", want: "a | <b> or c | d"},
		"too many cells":    {table: head + "| x | Some | None |", want: "Some | None"},
		"no outer pipes":    {table: "a | b\n--|--\nx | `c | <b>`", want: "c | <b>"},
		"in the header":     {table: "| `c | <b>` | d |\n|---|---|", want: "c | <b>\nd"},
		"in a list's item":  {table: "- Mind:\n\n  | a |\n  |---|\n  | `c | <b>` |", want: "c | <b>"},
		"in a quoted table": {table: "| ID | Depends on |\n|---|---|\n| x | `c | <b>` |", want: "c | <b>"},
		"a heading after":   {table: head + "# `c | <b>`", want: "c | <b>"},
		"no table":          {table: "| `c | d` and e \\| f", want: "| c | d and e \\| f"},
	} {
		body := ExactBody(c.table)
		if !strings.Contains(shown(body), c.want) || !strings.Contains(shown(Tidy(body)), c.want) {
			t.Errorf("%s is written %q, and shown as %q", name, body, shown(body))
		}
		if again := ExactBody(UnescapeBody(body)); shown(again) != shown(body) {
			t.Errorf("%s is written %q, and once read back %q", name, body, again)
		}
	}
}

func TestNoTableEmitsHTMLOrHidesAWord(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"|", " | ", "`", "``", `\`, `\|`, " ", "<b>", "<!-- ", "word ", "*", "\n", "\n> ", "\n- ", "\n|-|\n"})
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	rapid.Check(t, func(t *rapid.T) {
		text := "| a | b |\n|---|---|\n" + strings.Join(rapid.SliceOfN(pieces, 1, 16).Draw(t, "pieces"), "")
		body := ExactBody(text)
		var page bytes.Buffer
		_ = renderer.Convert([]byte(body), &page) // a buffer takes any write
		if strings.Contains(page.String(), "raw HTML omitted") || strings.Count(page.String(), "word") != strings.Count(text, "word") {
			t.Fatalf("%q is written %q, and rendered as %q", text, body, page.String())
		}
	})
}
