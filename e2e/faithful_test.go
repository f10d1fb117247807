package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/render"
	"gatehouse/store/format/markdown"
)

func TestTheDesignGateShowsMarksAsWritten(t *testing.T) {
	w := newWorld(t)
	phrases := []string{"Use ~200 ms (~50 MB), and retry 3~5 times.", `2*3*4 __init__.py ^\d+\.\d+\[x\]$ List<T>`}
	paragraphs := strconv.Quote(phrases[0] + "\n\n" + phrases[1] + " `&lt;b&gt;`\n\n")
	w.Model.On("^design/1/candidate/", func(c *testkit.Call) {
		const opening = "Every event is stored"
		c.Reply = strings.Replace(c.Reply, opening, strings.Trim(paragraphs, `"`)+opening, 1)
	})
	w.until(w.start(), "design-approval")

	app := w.open(usualSize.width, usualSize.height, "resume")
	app.gate("Approve this design?")
	app.press("/", "List<T>", enter)
	app.see(append(phrases, "&lt;b&gt;")...)
	app.framed()
}

func TestAFileIsShownAsWrittenAtEachSize(t *testing.T) {
	const file = "```\n^\\d+\\.\\d+\\[x\\]$ &#10;\n```\n\n" +
		"| 名 | 説明 |\n|---|---|\n| 甲 | 再試行の間隔は指数的に（増加す） |\n\n" +
		"<!-- &#27;[8m --> **bold** \x1b[8m3~5\n"
	atEachSize(t, func(w *world, size screenSize) {
		w.Write("notes.md", file)
		app := w.open(size.width, size.height, "show", "notes.md")
		app.see(`^\d+\.\d+\[x\]$ &#10;`, "再試行の間隔", "す）", "<!-- &#27;[8m --> bold ␛[8m3~5")
		app.framed()
		w.Lacks(app.output(), "\x1b[8m")
	})
}

// The escapes are written by one layer and undone by another, which may not import it.
func TestEscapedTextReadsAsTheOriginal(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{
		"word", "#", "#tag", ">", "| a", "=", "- a", "+ a", "* a", "1.", "2)", "~~~", "[x]: y", "[", "<b>", "<!--", "a<b", "< 3",
		"![a](b)", `[a](b "c")`, "[a](b)", `^\d+\.\d+\[x\]$`, `\\host\a`, "3~5", "2*3*4", "__init__.py", "&amp;", "&lt;b&gt;",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(t, "pieces"), " ")
		text += rapid.SampledFrom([]string{"", " `tick"}).Draw(t, "end")
		var p markdown.Page
		p.Paragraph(text)
		p.Labelled("Why:", text)
		p.Items([]string{text})
		v := gates.Markdown("v", "V", p.String())
		got := ansi.Strip(strings.Join(render.Theme{}.View(v, 200), "\n"))
		if want := fmt.Sprintf("%s\n\nWhy: %[1]s\n\n• %[1]s", text); got != want {
			t.Fatalf("%q shows as %q", v.Text, got)
		}
	})
}
