package render

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// A sample is generated markdown, with the text that a reader must find in it.
type sample struct{ source, text string }

func (s sample) plus(between string, next sample) sample {
	return sample{source: s.source + between + next.source, text: s.text + next.text}
}

// within puts first before the sample's first line, and rest before its others.
func (s sample) within(first, rest string) sample {
	s.source = first + strings.ReplaceAll(s.source, "\n", "\n"+rest)
	return s
}

var tricky = rapid.SampledFrom(asWritten)

// phrase starts with a word, so that it opens no block.
func phrase(t *rapid.T) sample {
	s := sample{source: "Word", text: "Word"}
	for range rapid.IntRange(0, 6).Draw(t, "words") {
		text := tricky.Draw(t, "text")
		s = s.plus(" ", rapid.SampledFrom([]sample{
			{source: text, text: text},
			{source: text, text: text},
			{source: "`" + text + "`", text: text},
			{source: "**so bold**", text: "so bold"},
			{source: "_slanted_,", text: "slanted,"},
		}).Draw(t, "word"))
	}
	return s
}

func fenced(t *rapid.T) sample {
	language := rapid.SampledFrom([]string{"", "go", "sh", "json", "markdown", "mermaid"}).Draw(t, "language")
	lines := rapid.SliceOfN(rapid.OneOf(tricky, rapid.SampledFrom([]string{"", "\t*a* `b`", "# c", "- d", `\# e`})), 1, 4).Draw(t, "code")
	code := strings.Join(lines, "\n")
	return sample{source: "```" + language + "\n" + code + "\n```", text: language + code}
}

func document(t *rapid.T, depth int) sample {
	s := phrase(t)
	for range rapid.IntRange(0, 3).Draw(t, "blocks") {
		var next sample
		switch kind := rapid.SampledFrom([]string{"text", "heading", "fence", "item", "number", "quote"}).Draw(t, "kind"); {
		case kind == "text" || depth == 0:
			next = phrase(t).plus("\n", phrase(t))
		case kind == "heading":
			next = phrase(t).within("### ", "")
		case kind == "fence":
			next = fenced(t)
		case kind == "item":
			next = document(t, depth-1).within("- ", "  ")
		case kind == "number":
			next = document(t, depth-1).within("42) ", "    ")
			next.text = "42)" + next.text
		default:
			next = document(t, depth-1).within("> ", "> ")
		}
		s = s.plus("\n\n", next)
	}
	return s
}

// bare returns lines without their styles and the strokes that we draw.
func bare(lines []string) string {
	return strings.NewReplacer("│", "", "•", "", "»", "", "─", "", "┼", "").Replace(ansi.Strip(strings.Join(lines, "\n")))
}

func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }

// ourStyle allows a weight, a slant, an underline and a colour. It does not allow concealment.
var ourStyle = regexp.MustCompile(`\x1b\[(?:(?:[0134]|38;5;\d+);?)*m`)

type failer interface {
	Fatalf(format string, args ...any)
}

func fitsAndIsInert(t failer, lines []string, width int) {
	for _, line := range lines {
		if ansi.StringWidth(line) > width {
			t.Fatalf("%q is wider than %d", line, width)
		}
		text := ourStyle.ReplaceAllString(line, "")
		if strings.ContainsFunc(text, safetext.Unsafe) || strings.ContainsAny(text, "\n\t") || openStyles(line) != "" {
			t.Fatalf("%q can drive the terminal", line)
		}
	}
}

func TestEveryCharacterReachesTheScreenInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := document(t, 4)
		theme := Theme{Light: rapid.Bool().Draw(t, "light")}
		for _, width := range []int{2, 7, 36, 76, 196, rapid.IntRange(3, 120).Draw(t, "width")} {
			lines := theme.Markdown(s.source, width)
			fitsAndIsInert(t, lines, width)
			if unspaced(bare(lines)) != unspaced(s.text) {
				t.Fatalf("at %d,\n%s\nshows as\n%s", width, s.source, bare(lines))
			}
		}
	})
}

// downColumns reads lines that are set side by side, one column after another.
func downColumns(lines []string) string {
	var columns []string
	for _, line := range lines {
		for i, cell := range strings.Split(ansi.Strip(line), "│") {
			if i == len(columns) {
				columns = append(columns, "")
			}
			columns[i] += cell
		}
	}
	return unspaced(bare(columns))
}

func TestEveryCharacterOfATableReachesTheScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(2, 4).Draw(t, "columns")
		source := strings.Repeat("| H ", columns) + "|\n" + strings.Repeat("|:-:", columns) + "|\n"
		down := slices.Repeat([]string{"H"}, columns)
		across := ""
		for range rapid.IntRange(1, 3).Draw(t, "rows") {
			for i := range columns {
				cell := phrase(t)
				source += "| " + strings.ReplaceAll(cell.source, "|", `\|`) + " "
				down[i] += cell.text
				across += "H:" + cell.text
			}
			source += "|\n"
		}
		width := rapid.IntRange(2, 200).Draw(t, "width")
		lines := Theme{}.Markdown(source, width)
		fitsAndIsInert(t, lines, width)
		if downColumns(lines) != unspaced(strings.Join(down, "")) && unspaced(bare(lines)) != unspaced(across) {
			t.Fatalf("at %d,\n%s\nshows as\n%s", width, source, ansi.Strip(strings.Join(lines, "\n")))
		}
	})
}

func TestEveryCharacterOfAColumnReachesTheScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		left := phrase(t).plus("\n\n", fenced(t))
		right := phrase(t)
		v := gates.SideBySide("v", "V", "L", "R")
		v.Add("", left.source, right.source)
		width := rapid.IntRange(2, 200).Draw(t, "width")
		lines := Theme{}.View(v, width)
		fitsAndIsInert(t, lines, width)
		if downColumns(lines) != unspaced("L"+left.text+"R"+right.text) {
			t.Fatalf("at %d:\n%s", width, ansi.Strip(strings.Join(lines, "\n")))
		}
	})
}

func TestEveryCharacterOfAChangeReachesTheScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kept := phrase(t)
		fresh := kept.plus(" ", phrase(t))
		v := gates.View{Kind: gates.DiffView, Prose: true, Text: "-" + kept.source + " old\n+" + fresh.source + "\n"}
		width := rapid.IntRange(4, 120).Draw(t, "width")
		lines := Theme{}.View(v, width)
		fitsAndIsInert(t, lines, width)
		added := ""
		for _, line := range lines {
			if text, ok := strings.CutPrefix(ansi.Strip(line), addedMark); ok {
				added += strings.ReplaceAll(text, "`", "")
			}
		}
		if unspaced(added) != unspaced(fresh.text) {
			t.Fatalf("at %d,\n%s\nshows as\n%s", width, v.Text, bare(lines))
		}
	})
}

// scraps make documents that nobody would write.
var scraps = []string{
	"\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "Ж", "ы", "日本語", "🚀", "\u0301", "\ufe0f", "\u202e", "\xff", "1. ", "23) ",
	"&#27;[8m", "\x1b[8m", "\x1b]0;t\a", "<!--", "-->", "<script>", "<b title=", ">", "[x]: u \"", "\"", "[", "](u ", ")", "![",
	"`", "```", "~~~", "| a |\n|-|\n| b |", "|", "-|-", "- ", "-", "===", "> ", "# ", "#", "*", "**", "_", "~~", "\\",
}

// hidesNothing checks any text: no character is lost but a mark, and the blocks hold every line.
func hidesNothing(t failer, text string, width int) {
	lines := Theme{}.Markdown(text, width)
	fitsAndIsInert(t, lines, width)
	shown := bare(lines)
	for _, r := range text {
		isWord := unicode.IsLetter(r) && r > unicode.MaxASCII || strings.ContainsRune("1xu<[]()!\"", r)
		if isWord && strings.Count(shown, string(r)) < strings.Count(text, string(r)) {
			t.Fatalf("%q lost %q at %d: %q", text, r, width, shown)
		}
	}
	placed := ""
	for _, b := range markdownBlocks(text) {
		placed += text[b.Start:b.End] + "\n"
	}
	if unspaced(placed) != unspaced(text) {
		t.Fatalf("the blocks of %q are %q", text, placed)
	}
	if got := Readable(gates.Markdown("v", "V", text)); strings.Count(got, "Ж") != strings.Count(text, "Ж") {
		t.Fatalf("%q reads as %q", text, got)
	}
}

func TestOddMarkdownHidesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(scraps), 0, 30).Draw(t, "scraps"), "")
		hidesNothing(t, text, rapid.IntRange(2, 60).Draw(t, "width"))
	})
}

func TestEndlessNestingHidesNothing(t *testing.T) {
	hidesNothing(t, strings.Repeat("> 1. - ", 300)+"Ж\n- ы", 76)
}
