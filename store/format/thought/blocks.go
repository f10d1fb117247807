package thought

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gatehouse/store/format/markdown"
)

// A block is a paragraph, a list item with all under it, a table row or a piece of code.
type block struct {
	start, end int
	text       string
	// listed is true for an item, a row or code; whole blocks are not split into sentences.
	listed, whole bool
	indent        int
	// section is the level 2 heading above the block, and heading the nearest one.
	section, heading string
	// lead is the words that introduce the block's list, or its table's header.
	// Without them, "delete user data" under "Never:" would say the opposite.
	lead string
	// itemised is the document's.
	itemised bool
}

var (
	listMarker  = regexp.MustCompile(`^[\s\p{Zs}>]*((?:[-*+•]|\d+[.)])[\s\p{Zs}]+)?`)
	label       = regexp.MustCompile(`(?i)^[*_]*(?:in|out|in scope|out of scope|secondary|q|a|question|answer)\d*\s*(?:\([^)]*\))?[*_]*\s*[:：]`)
	boldOnly    = regexp.MustCompile(`^\*\*[^*.?？]+\*\*$`)
	endsInColon = regexp.MustCompile(`[:：][*_]*$`)
	tableRule   = regexp.MustCompile(`^[\s|:-]*$`)
)

// A piece is one line, without its list or quote marks.
type piece struct {
	line       markdown.Line
	text       string
	start, end int
	item, row  bool
}

func pieceOf(l markdown.Line) piece {
	m := listMarker.FindStringSubmatch(l.Text)
	marks := m[0]
	bullet := m[1]
	text := strings.TrimRightFunc(l.Text[len(marks):], unicode.IsSpace)
	start := l.Start + len(marks)
	return piece{
		line:  l,
		text:  text,
		start: start,
		end:   start + len(text),
		item:  !l.Code && bullet != "",
		row:   !l.Code && strings.HasPrefix(text, "|"),
	}
}

// A blockReader gathers lines into blocks.
type blockReader struct {
	text             string
	blocks           []block
	section, heading string
	// open is true while the next line could go on with the last block's paragraph.
	open     bool
	itemised bool
}

func (d document) blocks(lines []markdown.Line) []block {
	r := blockReader{text: d.text, itemised: d.itemised}
	for _, l := range lines {
		r.read(pieceOf(l))
	}
	return leadIn(r.blocks)
}

func (r *blockReader) read(p piece) {
	l := p.line
	switch {
	case l.Level > 0 && openEnd.MatchString(l.Title): // a question, written as a heading
		r.heading = r.section
		p.start = l.End - len(l.Title)
		r.begin(p)
	case l.Level > 0:
		r.heading = strings.TrimFunc(l.Title, notWord)
		if l.Level == 2 {
			r.section = r.heading
		}
		r.open = false
	case p.text == "":
		r.open = r.open && l.Code
	case r.continues(p):
		r.extend(p)
	default:
		r.begin(p)
	}
}

func (r *blockReader) begin(p piece) {
	r.blocks = append(r.blocks, block{
		start:    p.start,
		end:      p.end,
		text:     r.text[p.start:p.end],
		listed:   p.item || p.row || p.line.Code,
		whole:    p.row || p.line.Code || p.item && r.itemised,
		indent:   p.line.Indent(),
		section:  r.section,
		heading:  r.heading,
		itemised: r.itemised,
	})
	r.open = p.line.Level == 0 && !p.row
}

func (r *blockReader) extend(p piece) {
	last := &r.blocks[len(r.blocks)-1]
	last.end = p.end
	last.text = r.text[last.start:p.end]
	last.whole = last.whole || p.line.Code || p.item
	r.open = true
}

// continues reports whether p belongs to the last block.
func (r *blockReader) continues(p piece) bool {
	if len(r.blocks) == 0 {
		return false
	}
	last := r.blocks[len(r.blocks)-1]
	switch {
	case r.itemised && last.listed && last.heading == r.heading && p.line.Indent() > last.indent+1:
		return true
	case last.heading != r.heading, last.text == "", p.row:
		return false
	case p.line.Code: // code belongs to the sentence that introduces it
		return r.open || endsInColon.MatchString(last.text)
	case label.MatchString(p.text), omtmLine.MatchString(p.text):
		return false
	case last.listed && p.line.Indent() > last.indent+1:
		return !p.item || !last.leads()
	case !r.open, p.item, strings.HasSuffix(last.text, "```"):
		return false
	}
	return !boldQuestion.MatchString(p.text) && !endsInColon.MatchString(p.text)
}

// leads reports whether b ends in words that introduce what follows.
func (b block) leads() bool {
	if b.whole || question.MatchString(b.text) || answer.MatchString(b.text) {
		return false
	}
	return endsInColon.MatchString(b.text) || boldOnly.MatchString(b.text)
}

// introduces reports whether b ends in a lead-in to the block after it.
func (b block) introduces(next block) bool {
	return next.text != "" && b.leads() && b.encloses(next)
}

// encloses is false for an item, and a block that is indented no further than it.
func (b block) encloses(other block) bool { return !b.listed || other.indent > b.indent }

// lists reports whether other is in a list that stands under b.
func (b block) lists(other block) bool {
	return other.listed && other.heading == b.heading && b.encloses(other)
}

// leadIn moves each lead-in from a block of its own to the blocks that it introduces.
func leadIn(all []block) []block {
	var out []block
	// intro is the block whose lead-in is in force, and header is that of the table in hand.
	var intro block
	header := ""
	for i, b := range all {
		next := nextUnderHeading(all, i)
		followsIntro := i > 0 && all[i-1].start == intro.start
		if !followsIntro && !intro.lists(b) {
			intro = block{}
		}
		switch {
		case !strings.HasPrefix(b.text, "|"):
			header = ""
		case tableRule.MatchString(b.text):
			continue
		case next.text != "" && tableRule.MatchString(next.text):
			header = unmarked(b.text)
			continue
		}
		b.lead = strings.Trim(intro.lead+", "+header, ", ")
		if b.introduces(next) {
			b, intro = b.cutLeadIn()
		}
		if b.text != "" {
			out = append(out, b)
		}
	}
	return out
}

// nextUnderHeading returns the block after all[i], or the zero block if a heading comes first.
func nextUnderHeading(all []block, i int) block {
	if i+1 < len(all) && all[i+1].heading == all[i].heading {
		return all[i+1]
	}
	return block{}
}

// cutLeadIn returns b without its last sentence, and b with that sentence as the lead to pass on.
func (b block) cutLeadIn() (rest, intro block) {
	sentences := b.sentences()
	last := sentences[len(sentences)-1]

	rest = b
	rest.text = strings.TrimSpace(strings.TrimSuffix(b.text, last))
	rest.end = rest.start + len(rest.text)

	intro = b
	intro.lead = unmarked(last)
	if b.listed && b.lead != "" {
		intro.lead = b.lead + ", " + intro.lead
	}
	return rest, intro
}

func unmarked(s string) string { return strings.Join(strings.Fields(strings.Trim(s, "*_:：| ")), " ") }

var (
	sentenceEnd  = regexp.MustCompile(`[.!?]["'”’)*_~]*\s+|[。！？]\s*`)
	abbreviation = regexp.MustCompile(`(?i)(?:^|[\s(.])(?:\pL|vs|etc|cf|no|approx|incl|dr|mr|ms|mrs)$`)
)

func (b block) sentences() []string {
	if b.whole || strings.Contains(b.text, "<!--") {
		return []string{b.text}
	}
	var out []string
	start := 0
	for _, at := range sentenceEnd.FindAllStringIndex(b.text, -1) {
		stop := at[0]
		next := at[1]
		if partsSentences(b.text[start:stop], b.text[next:]) {
			out = append(out, strings.TrimSpace(b.text[start:next]))
			start = next
		}
	}
	return append(out, strings.TrimSpace(b.text[start:]))
}

// partsSentences reports whether a stop between two texts ends one sentence, ahead of another.
func partsSentences(before, after string) bool {
	first, _ := utf8.DecodeRuneInString(after)
	if after == "" || unicode.IsLower(first) {
		return false
	}
	inCode := strings.Count(before, "`")%2 == 1
	const tail = 12 // bytes, which hold any abbreviation
	return !inCode && !abbreviation.MatchString(before[max(0, len(before)-tail):])
}
