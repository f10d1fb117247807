package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
)

// A change is one block of a diff, with the text that it has taken away.
type change struct {
	Block
	was string
	// prose is true for a paragraph, which stands apart from its neighbours.
	prose bool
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
		passage := ansi.Truncate(oneLine(c.Passage()), 60, "…")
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
	removed, added []diffLine
	before, after  diffSide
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
	r.endHunk()
	if name == "" {
		return
	}
	b := plainBlock(name, Theme.Accent).headed(1, name)
	b.Gap = true
	r.add(change{Block: b})
}

func (r *diffReader) endHunk() {
	r.flush()
	r.before = diffSide{}
	r.after = diffSide{}
}

func (r *diffReader) line(line string) {
	if line == "" {
		return
	}
	mark := line[0]
	text := line[1:]
	switch {
	case strings.HasPrefix(line, "@@"):
		r.endHunk()
		r.add(change{Block: plainBlock("  ⋯", Theme.rule), prose: r.prose})
	case mark == '\\': // "No newline at end of file"
	case r.prose && strings.TrimSpace(text) == "":
	case mark == '-':
		r.removed = append(r.removed, r.read(&r.before, text))
	case mark == '+':
		r.added = append(r.added, r.read(&r.after, text))
	default:
		r.flush()
		r.read(&r.before, text)
		r.addLine(keptMark, r.read(&r.after, text))
	}
}

func (r *diffReader) read(side *diffSide, text string) diffLine {
	if !r.prose {
		return diffLine{text: text}
	}
	return side.line(text)
}

func (r *diffReader) addLine(mark string, line diffLine) {
	c := change{Block: lineBlock(mark, line, line.read), prose: line.prose}
	if mark == removedMark {
		c.was = line.text
	} else {
		c.Block = headedAs(c.Block, line)
	}
	r.add(c)
}

// headedAs makes b a heading if the line is one.
func headedAs(b Block, line diffLine) Block {
	if level, _ := line.heading(); level > 0 {
		return b.headed(level, words(line.read()))
	}
	return b
}

// add sets paragraphs of prose apart, except from the heading above them.
func (r *diffReader) add(c change) {
	if len(r.changes) == 0 {
		c.Gap = false
	} else if last := r.changes[len(r.changes)-1]; last.Level == 0 && (last.prose || c.prose) {
		c.Gap = true
	}
	r.changes = append(r.changes, c)
}

// flush ends a run of removed and added lines. A line that was reworded stands over its new form.
func (r *diffReader) flush() {
	for _, old := range r.removed {
		at := r.successor(old)
		if at < 0 {
			r.addLine(removedMark, old)
			continue
		}
		r.addNew(r.added[:at])
		fresh := r.added[at]
		then, now := rewordedBlocks(old, fresh)
		r.add(change{Block: then, prose: old.prose})
		r.changes = append(r.changes, change{Block: headedAs(now, fresh), was: old.text, prose: fresh.prose})
		r.added = r.added[at+1:]
	}
	r.addNew(r.added)
	r.removed = nil
	r.added = nil
}

// successor returns the index of the added line that takes the place of old, or -1.
func (r *diffReader) successor(old diffLine) int {
	const lookAhead = 8
	if !r.prose {
		return -1
	}
	near := r.added[:min(len(r.added), lookAhead)]
	was := words(old.read())
	return slices.IndexFunc(near, func(fresh diffLine) bool { return similar(was, words(fresh.read())) })
}

func (r *diffReader) addNew(lines []diffLine) {
	for _, line := range lines {
		r.addLine(addedMark, line)
	}
}
