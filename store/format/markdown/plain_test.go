package markdown

import "testing"

func TestPlainGivesBackWhatWasWritten(t *testing.T) {
	for _, text := range []string{
		"a << b", "Vec<T> and <!-- this -->", "`&lt;` is how `<b>` is spelled", "one ` tick", "![a](b c)", "x[i](y z)",
		"# of tries", "> 3 tries", "- 1 is the end", "* is any", "1. is first", "[a]: b", "a | b",
		`\d+\.\d+ and a\*b in C:\\temp`, "*stress* and snake_case & more",
	} {
		for _, lead := range []string{"", "- ", "- **Default**: ", "**Why:** ", "A) "} {
			if got := Plain(lead + Inline(text)); got != lead+text {
				t.Errorf("Plain(%q) = %q", lead+Inline(text), got)
			}
		}
	}
	const document = "If a << b:\n\n- use <T>\n\n```html\n&lt;b> <i>\n```"
	if got := Plain(Body(document)); got != document {
		t.Errorf("Plain(%q) = %q", Body(document), got)
	}
	var p Page
	p.Heading(2, "Of <T>")
	p.Table([]string{"Test"}, []string{"a || b << c"})
	const want = "## Of <T>\n\n| Test |\n|---|\n| a || b << c |\n"
	if got := Plain(p.File()); got != want {
		t.Errorf("Plain(%q) = %q", p.File(), got)
	}
}
