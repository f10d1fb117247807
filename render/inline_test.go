package render

import (
	"strings"
	"testing"
)

// asWritten is prose that must reach the screen with every mark, alone or among the others.
var asWritten = []string{
	"Use ~200 ms (~50 MB), and retry 3~5 times", "~~gone~~", "~/.config/app",
	`^\d+\.\d+\[x\]$`, `[a-z]\(x\)`, `C:\Users\me\*.txt`, `C:\dir\_cache\.git`, `\\server\share\file`, `a\|b`, `a\*b`, `\[x\]`,
	`find . \( -name x \) \;`, `\<word\>`, `\n\t\\`, `\*.go`,
	"2*3*4", "2 * 3 * 4", "2**8 or 2**16", "a_b_c", "*.go and *.md", "**/*.ts", "**/node_modules/**", "src/**/test_*",
	"__init__.py", "__proto__", "__init__ and __del__", "_GNU_SOURCE_", "f(*args, **kwargs)", "**kwargs", "snake_case_name",
	"char *p, int* q", "(*T).Close", "SELECT COUNT(*)", "0 */5 * * *", "'*foo*'", `["**", "**"]`, `**kwargs or "**"`, "un**believ**able", "長さ*幅*高さ",
	"&amp;", "&lt;b&gt;", "&#10;", "&#x1b;[8m", "&nbsp;", "a&b",
	"<https://a.example/x_y_z>", "https://a.example/_x_/*y*", `[text](https://a.example "title")`, "![alt](a.png)",
	"handlers[i](x)", "[^1]", "[ ]", ":smile:", "$x_1$",
	"<div hidden>", "</div>", "<br>", "List<Map<K,V>>", "<!-- note -->", "<script>alert(1)</script>",
	"日本語（全角）", "e\u0301", "🚀", "👨‍👩‍👧", "🇯🇵", "1️⃣", "--dry-run",
}

// looks writes spans with tags for their looks.
func looks(spans []span) string {
	var b strings.Builder
	for _, s := range spans {
		text := s.text
		if s.ticks != "" {
			text = "‹c " + text + "›"
		}
		if s.italic && text != "" {
			text = "‹i " + text + "›"
		}
		if s.bold && text != "" {
			text = "‹b " + text + "›"
		}
		b.WriteString(text)
	}
	return b.String()
}

func TestMarksThatMayBeTextAreText(t *testing.T) {
	for _, text := range asWritten {
		if got := looks(readInline(text)); got != text {
			t.Errorf("%s reads as %s", text, got)
		}
	}
}

func TestUnderscoresAroundSeveralWordsMayBelongToNames(t *testing.T) {
	for _, text := range []string{"_id and id_ ; _private, other_", "_two words_"} {
		if got := looks(readInline(text)); got != text {
			t.Errorf("%s reads as %s", text, got)
		}
	}
}

func TestEmphasisCodeAndOurEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"*one* _two_ **three** ***four***":   "‹i one› ‹i two› ‹b three› ‹b ‹i four››",
		"(*two words*), __and more__.":       "(‹i two words›), ‹b and more›.",
		"**Why:** it is **fast**-ish":        "‹b Why:› it is ‹b fast›-ish",
		"**a *b* c**":                        "‹b a ›‹b ‹i b››‹b  c›",
		"**_both_**":                         "‹b ‹i both››",
		"**__init__.py** and **2*3*4**":      "‹b __›‹b init__.py› and ‹b 2*3*4›",
		"**kwargs is **bold**":               "**kwargs is ‹b bold›",
		"**.env** and **--force**":           "‹b .env› and ‹b --force›",
		"これは**重要**です":                        "これは‹b 重要›です",
		"**`a`**":                            "‹b ‹c a››",
		"`&lt;b&gt;` `*a*` `\\.` `C:\\`":     "‹c &lt;b&gt;› ‹c *a*› ‹c \\.› ‹c C:\\›",
		"`` a`b `` and ` alone":              "‹c a`b› and ` alone",
		"&lt;b>, &lt;c and &lt; 3":           "<b>, <c and &lt; 3",
		"\\# of tries\n\\- 5\n1\\. First":    "# of tries\n- 5\n1. First",
		"**Limit:** \\> 5, or a \\> b":       "‹b Limit:› > 5, or a \\> b",
		"\\[x]: y !\\[a](b) [a]\\(b \"c\")":  "[x]: y ![a](b) [a](b \"c\")",
		"a \\` tick, and \\*no emphasis\\*.": "a ` tick, and \\*no emphasis\\*.",
	} {
		if got := looks(readInline(text)); got != want {
			t.Errorf("%s reads as %s, want %s", text, got, want)
		}
	}
}
