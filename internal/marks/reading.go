package marks

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// A reading is what a plan names, before anything is looked up.
type reading struct {
	mentions []mention
	// proposed has each word and each path in the plan's blocks of code, and in its longer code spans.
	proposed map[string]bool
}

// A mention is one place at which a plan names something.
type mention struct {
	name
	line   int
	intent intent
}

// A reader walks a plan's blocks in order.
type reader struct {
	reading
	source, root string
	// lineStarts has the offset of each line.
	lineStarts []int
	// headings has, by level, what each heading above the block says of the names under it.
	headings [7]intent
}

// read takes absolute paths that start with root for the project's.
func read(plan, root string) reading {
	r := &reader{reading: reading{proposed: map[string]bool{}}, source: plan, root: root}
	offset := 0
	for line := range strings.Lines(plan) {
		r.lineStarts = append(r.lineStarts, offset)
		offset += len(line)
	}
	r.leaveHeadings(0)
	r.readBlocks(parse(withoutFrontMatter(plan)), unsaid)
	return r.reading
}

func (r *reader) leaveHeadings(from int) {
	for level := from; level < len(r.headings); level++ {
		r.headings[level] = unsaid
	}
}

// nearest returns the first of some intents that says anything.
func nearest(intents ...intent) intent {
	for _, said := range intents {
		if said != unsaid {
			return said
		}
	}
	return unsaid
}

// readBlocks reads the children of a node. over is what the words that lead into it say.
func (r *reader) readBlocks(parent ast.Node, over intent) {
	leadIn := unsaid
	for block := parent.FirstChild(); block != nil; block = block.NextSibling() {
		before := leadIn
		leadIn = unsaid
		switch block := block.(type) {
		case *ast.Heading:
			sentences := sentencesOf(block, r.source)
			r.leaveHeadings(block.Level)
			r.note(sentences, over)
			if block.Level > 1 { // a title such as "Add retries" says nothing of any one name
				r.headings[block.Level] = intentOver(sentences)
			}
		case *ast.Paragraph, *ast.TextBlock:
			sentences := sentencesOf(block, r.source)
			r.note(sentences, over)
			leadIn = intentOver(sentences[max(len(sentences)-1, 0):])
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			for _, line := range block.Lines().Sliced(0, block.Lines().Len()) {
				r.propose(r.source[line.Start:line.Stop])
			}
		case *tables.Table:
			r.readTable(block, nearest(before, over))
		default:
			r.readBlocks(block, nearest(before, over))
		}
	}
}

// readTable lets a column's title, and a short cell such as "Create", speak for the names in the others.
func (r *reader) readTable(table ast.Node, over intent) {
	const shortCell = 2
	var columns []intent
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells [][]sentence
		ofRow := unsaid
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			sentences := sentencesOf(cell, r.source)
			cells = append(cells, sentences)
			words := slices.Concat(sentences...)
			if row == table.FirstChild() {
				columns = append(columns, intentOver(sentences))
			} else if len(words) > 0 && (len(words) <= shortCell || words[0].lower == "new") {
				ofRow = nearest(ofRow, intentOver([]sentence{words[:1]}))
			}
		}
		for i, sentences := range cells[:min(len(cells), len(columns))] {
			r.note(sentences, nearest(ofRow, columns[i], over))
		}
	}
}

func (r *reader) note(sentences []sentence, over intent) {
	for _, heading := range slices.Backward(r.headings[:]) {
		over = nearest(over, heading)
	}
	for _, s := range sentences {
		for at, w := range s {
			named, isName := nameIn(w, r.root)
			if !isName {
				if w.isCode { // such as a declaration
					r.propose(w.text)
				}
				continue
			}
			line := sort.SearchInts(r.lineStarts, w.offset+1)
			r.mentions = append(r.mentions, mention{name: named, line: line, intent: intentOf(named, s, at, over)})
		}
	}
}

// intentOf prefers a name's own sentence to the words over it.
func intentOf(named name, s sentence, at int, over intent) intent {
	own := s.intentAt(at)
	switch {
	case named.lastLine > 0:
		return vouched
	case own != unsaid:
		return own
	case named.kind == Symbol && over == assumed: // under "Files to modify" it may be what is added to one
		return unsaid
	case over != created && s.isList():
		return doubted
	}
	return over
}

func (r *reader) propose(code string) {
	endsPath := func(c rune) bool { return !isWordRune(c) && !strings.ContainsRune("./-", c) }
	for run := range strings.FieldsFuncSeq(code, endsPath) {
		r.proposed[strings.Trim(run, "./")] = true
		for word := range strings.FieldsFuncSeq(run, func(c rune) bool { return !isWordRune(c) }) {
			r.proposed[word] = true
		}
	}
}

func isWordRune(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }
