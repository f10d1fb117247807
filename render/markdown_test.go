package render

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gatehouse/gates"
)

func TestMarkdown(t *testing.T) {
	const full = "This line is as long as one that an editor has wrapped"
	for name, c := range map[string]struct {
		text  string
		width int
		want  []string
	}{
		"lists and quotes hang": {
			text:  "## Title\n\n- one two three four five\n\t- six\n- seven\n\nA **b** &lt;c>\n\n> eight nine ten eleven twelve",
			width: 20,
			want:  []string{"Title", "", "• one two three four", "  five", "  • six", "• seven", "", "A b <c>", "│ eight nine ten", "│ eleven twelve"},
		},
		"items keep their own marks": {
			text: "7. a\n7. b\n003) c\n\n+ added\n- [x] done\n- [ ] open\n-",
			want: []string{"7. a", "7. b", "003) c", "+ added", "• [x] done", "• [ ] open", "•"},
		},
		"headings keep their last word": {text: "# Issue #\n\n##\n\nOld\n===", want: []string{"Issue #", "", "##", "", "Old"}},
		"a rule under a table": {
			text: "Above\n| ab |\n|-|\n---", width: 8, want: []string{"Above", "", "ab", "──", "", "────────"},
		},
		"a fence keeps everything": {
			text: "```re title=\"x\"\n^\\d+\\.\\d+\\[x\\]$\n\n\t&lt;b&gt; &#10; *a*\n```",
			want: []string{`re title="x"`, `  ^\d+\.\d+\[x\]$`, "", "      &lt;b&gt; &#10; *a*"},
		},
		"long code is marked where it carries on": {
			text: "    0123456789abcdef", width: 12, want: []string{"  0123456789", "» abcdef"},
		},
		"what a browser would hide": {
			text: "<!-- open\n\n[x]: u \"t\"\n\n<script>\n\n# Still a heading\n\n[^1]: note",
			want: []string{"<!-- open", "", `[x]: u "t"`, "", "<script>", "", "Still a heading", "", "[^1]: note"},
		},
		"breaks stay unless an editor made them": {
			text:  "short\r\n" + full + "\r\non.\r\n\r\n" + full + "  \nhard\n" + full + " C:\\\nnext",
			width: 70,
			want:  []string{"short", full + " on.", "", full, "hard", full + ` C:\`, "next"},
		},
		"a fold": {
			text: "<details>\n<summary>Checks &lt;b></summary>\n\nAll pass.\n\n</details>\n\n</details>\n\n<details title=\"x\"><summary>y</summary>",
			want: []string{"▾ Checks <b>", "", "All pass.", "╰───", "", "</details>", "", `<details title="x"><summary>y</summary>`},
		},
		"a table keeps extra cells and escaped pipes": {
			text: "Above\n| Name | N |\n|---|--:|\n| `a\\|b` | 100 | more | yet |\n| c | 1 |",
			want: []string{"Above", "", "Name │   N │", "─────┼─────┼───────────", "a|b  │ 100 │ more | yet", "c    │   1 │"},
		},
		"a table one cell too wide": {
			text:  "| 名 | 説明 |\n|---|---|\n| 甲 | 再試行の間隔（指数的に増加） |\n| 乙 | なし |",
			width: 32,
			want:  []string{"名 │ 説明", "───┼────────────────────────────", "甲 │ 再試行の間隔（指数的に増", "   │ 加）", "───┼────────────────────────────", "乙 │ なし"},
		},
		"a table far too wide": {
			text:  "| Plan | Steps that are done | Primary failure |\n|---|---|---|\n| 1 | | none left |",
			width: 30,
			want:  []string{"• Plan: 1", "  Steps that are done:", "  Primary failure: none left"},
		},
		"nesting gives way to words": {
			text: "> - > - > deep words", width: 14, want: []string{"│ • │ •", "│   │ │", "│   │ deep", "│   │ words"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.width == 0 {
				c.width = 40
			}
			shows(t, Theme{}.Markdown(c.text, c.width), c.want...)
		})
	}
}

func TestBlocksAreTheirExactLines(t *testing.T) {
	want := []string{"# A\tb", "one\r\ntwo", "- x\n\n\ty", "- z", " ```go\n\tf()\n\n ```", "above\n| a |\n|---|\n| b |", "T\n--", "> q\nlazy"}
	text := "\n" + want[0] + "\n" + want[1] + "\r\n \n" + want[2] + "\n" + want[3] + "\n\n\n" + want[4] + "\n" +
		want[5] + "\n\n" + want[6] + "\n" + want[7]
	var got []string
	for _, b := range markdownBlocks(text) {
		got = append(got, text[b.Start:b.End])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestALongBlockIsCutAndLosesNothing(t *testing.T) {
	for _, c := range []struct{ head, line string }{
		{head: "```go\n", line: "w%d\n"},
		{head: "| a |\n|---|\n", line: "| w%d |\n"},
		{head: "1. top\n", line: "   - w%d\n"},
		{line: "> w%d\n"},
	} {
		text := c.head
		var want []string
		for i := range 500 {
			text += fmt.Sprintf(c.line, i)
			want = append(want, fmt.Sprint("w", i))
		}
		var got, quotes []string
		for _, b := range markdownBlocks(text) {
			lines := Theme{}.Pen().Draw(b, 40)
			if len(lines) > 110 {
				t.Errorf("a block of %q has %d lines", c.line, len(lines))
			}
			got = append(got, strings.Fields(bare(lines))...)
			quotes = append(quotes, b.Quote)
		}
		got = slices.DeleteFunc(got, func(word string) bool { return word[0] != 'w' })
		if !slices.Equal(got, want) || strings.Join(quotes, "\n")+"\n" != text {
			t.Errorf("the pieces of %q do not add up: %q", c.line, got)
		}
	}
}

func TestACellCannotRunIntoTheNextColumn(t *testing.T) {
	v := gates.SideBySide("v", "V", "a_*b*", "Two")
	v.Add("", "```\nopen", "**bold**")
	shows(t, Theme{}.View(v, 30), "a_*b*", "", "  open", "", "Two", "", "bold")
}

func TestPlainText(t *testing.T) {
	const text = "## A &lt;b>\n\n\\# **x** `*y*` 2*3*4 &#10;\n\n```\nls *a* &lt;c\n```\n\n| **h** |\n|---|\n| i | j |"
	v := gates.Markdown("v", "V", text)
	if got := Plain(v); got != text {
		t.Errorf("Plain gave %q", got)
	}
	const want = "## A <b>\n\n\\# x `*y*` 2*3*4 &#10;\n\n```\nls *a* &lt;c\n```\n\n| h |\n|---|\n| i | j |"
	if got := Readable(v); got != want {
		t.Errorf("Readable gave %q", got)
	}
}
