package render

import (
	"cmp"
	"html"
	"regexp"
	"strings"
	"unicode"

	"charm.land/glamour/v2"
	styles "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/safetext"
)

const maxNesting = 6

var (
	fenceMark      = regexp.MustCompile("^\\s*(?:(?:[-*+]|\\d+[.)]) +)?(`{3,}|~{3,})[\\w+#.-]{0,20}")
	itemMark       = regexp.MustCompile(`^([-*+]|\d{1,9}[.)]) +`)
	tableHead      = regexp.MustCompile(`^\|.*\n[ |:-]+\n`)
	quoteMark      = regexp.MustCompile(`(?m)^> ?`)
	sequence       = regexp.MustCompile(`\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b\[[0-9;]*m|[\x00-\x09\x0b-\x1f\x7f-\x9f]`)
	ourStyle       = regexp.MustCompile(`^\x1b\[(?:(?:38;5;\d+|[0-49]|2[2-49]|39)(?:;|m$))*m?$`)
	trailingStyles = regexp.MustCompile(`(?:\x1b\[[0-9;]*m)+$`)
)

// Markdown renders a document. No word of it is ever left out: a block that
// Glamour would show only in part, such as HTML, is shown as it was written.
func (t Theme) Markdown(text string, width int) []string {
	return t.Pen().all(markdownBlocks(text), width)
}

// A Pen draws blocks. It keeps what is costly to set up, and is not safe for concurrent use.
type Pen struct {
	Theme
	byWidth map[int]*glamour.TermRenderer
}

// Pen returns one for this theme.
func (t Theme) Pen() Pen { return Pen{Theme: t, byWidth: map[int]*glamour.TermRenderer{}} }

func markdownBlocks(text string) []Block {
	s := split(text)
	sources := s.blocks
	blocks := make([]Block, len(sources))
	for i, source := range sources {
		blocks[i] = Block{Quote: source, Start: s.starts[i], End: s.ends[i], Gap: i > 0 && apart(sources[i-1], source, 0), draw: func(p Pen, width int) []string {
			return p.block(printable(safetext.Clean(source)), width, 0)
		}}
		if level := headingLevel(source); level > 0 {
			blocks[i] = blocks[i].headed(level, source[level+1:])
		}
	}
	return blocks
}

func headingLevel(line string) int {
	level := len(line) - len(strings.TrimLeft(line, "#"))
	if level > 6 || !strings.HasPrefix(line[level:], " ") {
		return 0
	}
	return level
}

// isItem looks at the first byte before it pays for the pattern.
func isItem(line string) bool {
	return strings.IndexByte("-*+0123456789", line[0]) >= 0 && itemMark.MatchString(line)
}

// apart is false where a minor heading sits on its text, a quote under what it backs,
// or an item on the one before it.
func apart(before, block string, depth int) bool {
	minor := strings.HasPrefix(before, "###") && headingLevel(block) == 0 || block[0] == '>' && !strings.HasPrefix(before, "## ")
	return !minor && (!isItem(block) || depth == 0 && !isItem(before))
}

func (r Pen) document(text string, width, depth int) (out []string) {
	blocks := splitBlocks(text)
	for i, block := range blocks {
		if i > 0 && apart(blocks[i-1], block, depth) {
			out = append(out, "")
		}
		out = append(out, r.block(block, width, depth)...)
	}
	return out
}

// No block has more lines than this, so that a screen never waits for a huge one.
const maxBlockLines = 40

// splitBlocks cuts before each heading, each list item and each line that starts
// at the margin after a blank one.
func splitBlocks(text string) []string { return split(text).blocks }

func split(text string) splitter {
	s := splitter{text: text}
	for line := range strings.Lines(text) {
		if s.fence == "" {
			s.proseLine(line)
		} else {
			s.codeLine(line)
		}
		s.at += len(line)
		s.count++
	}
	s.cut("", "")
	return s
}

type splitter struct {
	text         string
	blocks       []string
	starts, ends []int
	// The block in hand runs from start to at, and has count lines.
	start, at, count int
	// fence holds the marks of an open fence. reopen is what the rest of a table or a
	// fence that has been cut must start with.
	fence, reopen string
	// boundary is true after a heading or a blank line.
	boundary bool
}

func (s *splitter) cut(closing, reopen string) {
	if block := strings.Trim(s.text[s.start:s.at], "\n"); strings.TrimSpace(block) != "" {
		s.blocks = append(s.blocks, s.reopen+block+closing)
		start := s.start + strings.Index(s.text[s.start:s.at], block)
		s.starts = append(s.starts, start)
		s.ends = append(s.ends, start+len(block))
	}
	s.start = s.at
	s.count = 0
	s.reopen = reopen
}

func (s *splitter) codeLine(line string) {
	bare := strings.TrimSpace(line)
	switch {
	case strings.HasPrefix(bare, s.fence) && strings.Trim(bare, s.fence[:1]) == "":
		s.fence = ""
	case s.count >= maxBlockLines:
		s.cut("\n"+s.fence, s.fence+"\n")
	}
}

func (s *splitter) proseLine(line string) {
	heading := headingLevel(line) > 0
	blank := strings.TrimSpace(line) == ""
	atMargin := !blank && !strings.HasPrefix(line, "  ")
	switch {
	case heading, isItem(line), s.boundary && atMargin:
		s.cut("", "")
	case s.count >= maxBlockLines:
		s.cut("", cmp.Or(s.reopen, tableHead.FindString(s.text[s.start:s.at])))
	}
	if strings.Contains(line, "```") || strings.Contains(line, "~~~") {
		if m := fenceMark.FindStringSubmatch(line); m != nil {
			s.fence = m[1]
		}
	}
	s.boundary = heading || blank
}

// block lays out items and quotes itself, because Glamour does not indent the
// lines that they wrap to.
func (r Pen) block(block string, width, depth int) []string {
	if m := itemMark.FindStringSubmatch(block); m != nil && depth < maxNesting && width > 12 {
		bullet := m[1] + " "
		if len(m[1]) == 1 {
			bullet = "• "
		}
		pad := strings.Repeat(" ", ansi.StringWidth(bullet))
		body := strings.ReplaceAll(block[len(m[0]):], "\n"+strings.Repeat(" ", len(m[0])), "\n")
		return indent(r.document(body, width-len(pad), depth+1), r.Muted().Render(bullet), pad)
	}
	if strings.HasPrefix(block, ">") && depth < maxNesting && width > 12 {
		bar := fg(r.accent()).Render("│ ")
		return indent(r.document(quoteMark.ReplaceAllString(block, ""), width-2, depth+1), bar, bar)
	}
	rendered, ok := r.glamour(block, width)
	if !ok || dropsWords(block, rendered) {
		if list := tableAsList(block); list != "" && depth < maxNesting {
			return r.document(list, width, depth+1)
		}
		return Wrap(block, width, lipgloss.NewStyle())
	}
	var lines []string
	for _, line := range strings.Split(rendered, "\n") {
		line = trimRight(line)
		if line != "" || len(lines) > 0 {
			lines = append(lines, fold(line, width)...)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// tableAsList spells out the rows of a table that is too wide. It returns "" for anything else.
func tableAsList(block string) (list string) {
	lines := strings.Split(block, "\n")
	if !tableHead.MatchString(block) || len(lines) < 3 {
		return ""
	}
	cells := func(line string) []string {
		line = strings.TrimSpace(strings.ReplaceAll(line, `\|`, "¦"))
		return strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	}
	head := cells(lines[0])
	for _, line := range lines[2:] {
		row := cells(line)
		row = append(row, make([]string, max(len(head)-len(row), 0))...)
		for i, name := range head {
			row[i] = strings.TrimSpace(name) + ": " + strings.TrimSpace(row[i])
		}
		list += "- " + strings.Join(row, " · ") + "\n"
	}
	return list
}

func (r Pen) glamour(block string, width int) (rendered string, ok bool) {
	defer func() {
		if recover() != nil { // odd input must not take the screen down
			delete(r.byWidth, width)
			ok = false
		}
	}()
	if !strings.ContainsAny(block, "|") {
		width = 0 // only a table needs Glamour to know the width; fold wraps the rest
	}
	if r.byWidth[width] == nil {
		g, err := glamour.NewTermRenderer(
			glamour.WithStyles(r.markdownStyle()),
			glamour.WithWordWrap(width),
			glamour.WithInlineTableLinks(true),
		)
		if err != nil {
			return "", false
		}
		r.byWidth[width] = g
	}
	rendered, err := r.byWidth[width].Render(block)
	// A second line of defence: only the styles that we ask for get through.
	return sequence.ReplaceAllStringFunc(rendered, func(s string) string {
		if ourStyle.MatchString(s) {
			return s
		}
		return ""
	}), err == nil
}

// dropsWords reports whether source has a letter more often than rendered does.
func dropsWords(source, rendered string) bool {
	count := map[rune]int{}
	for line := range strings.Lines(source) {
		for _, r := range html.UnescapeString(fenceMark.ReplaceAllString(line, "")) {
			count[r]++
		}
	}
	for _, r := range ansi.Strip(rendered) {
		count[r]--
	}
	for r, n := range count {
		if n > 0 && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return true
		}
	}
	return false
}

func (t Theme) markdownStyle() styles.StyleConfig {
	yes := new(true)
	block := func(p styles.StylePrimitive) styles.StyleBlock { return styles.StyleBlock{StylePrimitive: p} }
	major := block(styles.StylePrimitive{Color: new(t.accent())})
	code := styles.StylePrimitive{Color: new(t.pick("180", "94"))}
	return styles.StyleConfig{
		Heading: block(styles.StylePrimitive{Bold: yes}), H1: major, H2: major,
		BlockQuote:     styles.StyleBlock{Indent: new(uint(1)), IndentToken: new("│ ")},
		List:           styles.StyleList{LevelIndent: 2},
		Item:           styles.StylePrimitive{BlockPrefix: "• "},
		Enumeration:    styles.StylePrimitive{BlockPrefix: ". "},
		Task:           styles.StyleTask{Ticked: "[✓] ", Unticked: "[ ] "},
		Emph:           styles.StylePrimitive{Italic: yes},
		Strong:         styles.StylePrimitive{Bold: yes},
		Strikethrough:  styles.StylePrimitive{BlockPrefix: "~~", BlockSuffix: "~~"},
		HorizontalRule: styles.StylePrimitive{Color: new(t.muted()), Format: "────────"},
		Link:           styles.StylePrimitive{Color: new(t.muted()), Underline: yes},
		Code:           block(code),
		CodeBlock:      styles.StyleCodeBlock{StyleBlock: styles.StyleBlock{StylePrimitive: code, Indent: new(uint(2))}},
	}
}
