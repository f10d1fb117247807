package render

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// A change is one block of a diff, with the text that it has taken away.
type change struct {
	Block
	was string
}

// diffBlocks puts each earlier comment under the passage that it was about, and the rest on top.
func diffBlocks(v gates.View) []Block {
	changes := readDiff(v)
	if len(changes) == 0 {
		changes = []change{{Block: plainBlock("Nothing has changed.", Theme.Muted)}}
	}
	var blocks []Block
	under := map[int][]Block{}
	for _, c := range v.Comments {
		quote := gates.Letters(c.Quote)
		if quote == "" {
			blocks = append(blocks, commentBlock("you said", c.Text))
			continue
		}
		if at := slices.IndexFunc(changes, func(ch change) bool { return ch.removes(quote) }); at >= 0 {
			under[at] = append(under[at], commentBlock("you said", c.Text))
			continue
		}
		passage := ansi.Truncate(safetext.Line(c.Passage()), 60, "…")
		blocks = append(blocks, commentBlock("you said of “"+passage+"”, which is unchanged", c.Text))
	}
	changes[0].Gap = len(blocks) > 0
	for i, ch := range changes {
		blocks = append(blocks, ch.Block)
		blocks = append(blocks, under[i]...)
	}
	return blocks
}

// removes reports whether c took away a passage, or a part of it too long to match by chance.
// The passage is as gates.Letters has it.
func (c change) removes(passage string) bool {
	const byChance = 12
	old := gates.Letters(c.was)
	return strings.Contains(old, passage) || len(old) > byChance && strings.Contains(passage, old)
}

func commentBlock(label, text string) Block {
	return Block{Quote: label + ": " + text, draw: func(p Pen, width int) []string { return p.Comment(label, text, width) }}
}

// A diffReader turns the lines of a unified diff into changes.
type diffReader struct {
	prose   bool
	changes []change
	// removed and added hold a run of lines until its end, so that they can be paired.
	removed, added []string
}

func readDiff(v gates.View) []change {
	r := diffReader{prose: v.Prose}
	lines := strings.Split(strings.TrimSuffix(v.Text, "\n"), "\n")
	for len(lines) > 0 {
		if name, size := fileHeader(lines); size > 0 {
			r.file(name)
			lines = lines[size:]
			continue
		}
		r.line(lines[0])
		lines = lines[1:]
	}
	r.flush()
	return r.changes
}

// fileHeader returns how many lines open a file's first hunk, or 0 if lines do not start
// with those. name is "" unless the new side has a path as git writes it.
func fileHeader(lines []string) (name string, size int) {
	marks := []string{"--- ", "+++ ", "@@"}
	for i, mark := range marks {
		if !strings.HasPrefix(orBlank(lines, i), mark) {
			return "", 0
		}
	}
	if path, ok := strings.CutPrefix(lines[1], "+++ b/"); ok {
		return path, len(marks)
	}
	return "", len(marks)
}

func (r *diffReader) file(name string) {
	r.flush()
	if name == "" {
		return
	}
	b := plainBlock(name, Theme.Accent).headed(1, name)
	b.Gap = true
	r.add(b, "")
}

func (r *diffReader) line(line string) {
	if line == "" {
		return
	}
	mark := line[0]
	text := line[1:]
	switch {
	case strings.HasPrefix(line, "@@"):
		r.flush()
		r.add(plainBlock("  ⋯", Theme.rule), "")
	case mark == '\\': // "No newline at end of file"
	case r.prose && strings.TrimSpace(text) == "":
	case mark == '-':
		r.removed = append(r.removed, text)
	case mark == '+':
		r.added = append(r.added, text)
	default:
		r.flush()
		r.add(r.contextBlock(text), "")
	}
}

func (r *diffReader) contextBlock(text string) Block {
	level := headingLevel(text)
	if !r.prose || level == 0 {
		return lineBlock("  ", text, Theme.Muted)
	}
	title := text[level+1:]
	return lineBlock("  ", title, func(Theme) lipgloss.Style { return bold }).headed(level, title)
}

// add sets paragraphs of prose apart, except from the heading above them.
func (r *diffReader) add(b Block, was string) {
	switch {
	case len(r.changes) == 0:
		b.Gap = false
	case r.prose && r.changes[len(r.changes)-1].Level == 0:
		b.Gap = true
	}
	r.changes = append(r.changes, change{Block: b, was: was})
}

// flush ends a run of removed and added lines. A paragraph that was reworded becomes one block.
func (r *diffReader) flush() {
	for _, old := range r.removed {
		at := r.rewording(old)
		if at < 0 {
			r.add(lineBlock("- ", old, Theme.bad), old)
			continue
		}
		r.addNew(r.added[:at])
		r.add(wordBlock(old, r.added[at]), old)
		r.added = r.added[at+1:]
	}
	r.addNew(r.added)
	r.removed = nil
	r.added = nil
}

// rewording returns the index of the added paragraph that takes the place of old, or -1.
func (r *diffReader) rewording(old string) int {
	const lookAhead = 8
	if !r.prose {
		return -1
	}
	near := r.added[:min(len(r.added), lookAhead)]
	return slices.IndexFunc(near, func(fresh string) bool { return similar(old, fresh) })
}

func (r *diffReader) addNew(lines []string) {
	for _, text := range lines {
		r.add(lineBlock("+ ", text, Theme.Good), "")
	}
}

func lineBlock(mark, text string, style look) Block {
	return Block{Quote: mark + text, draw: func(p Pen, width int) []string {
		s := style(p.Theme)
		return indent(Wrap(text, width-2, s), s.Render(mark), s.Render(mark))
	}}
}
