package render

import (
	"strings"
	"testing"
)

func TestSourceNumbersMarksAndWrapsItsLines(t *testing.T) {
	const text = "package a\r\n\n\t// ^\\d+\\.&#10; one two three\nvar \x1b[8mx\ry\n"
	blocks := Source("dir/a.go", text, 3)
	shows(t, Theme{}.Pen().all(blocks, 28),
		"  1  package a",
		"  2",
		`→ 3      // ^\d+\.&#10; one`,
		"   » two three",
		"  4  var ␛[8mx␤y",
	)
	for _, b := range blocks {
		if text[b.Start:b.End] != b.Quote {
			t.Errorf("%q is placed at %q", b.Quote, text[b.Start:b.End])
		}
	}
}

func TestSourceIsColouredByItsNameAndTheTheme(t *testing.T) {
	text := strings.Repeat("/* one\ntwo */\nfunc f() {}\n\n", 5000)
	blocks := Source("a.go", text)
	for _, c := range []struct {
		theme Theme
		block Block
		want  string
	}{
		{block: blocks[19998], want: "\x1b[38;5;176mfunc"},
		{block: blocks[19998], theme: Theme{Light: true}, want: "\x1b[38;5;90mfunc"},
		{block: blocks[19997], want: "\x1b[38;5;246mtwo"},
		{block: Source("a.unknown", text)[2], want: "func f() {}"},
	} {
		if got := c.theme.Pen().Draw(c.block, 80)[0]; !strings.Contains(got, c.want) {
			t.Errorf("%q lacks %q", got, c.want)
		}
	}
}

func BenchmarkSource(b *testing.B) {
	text := strings.Repeat("// f does it.\nfunc f(n int) string {\n\treturn \"x\"\n}\n\n", 4000)
	for b.Loop() {
		Theme{}.Pen().all(Source("a.go", text, 10_000)[9990:10_014], 80)
	}
}
