package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A cutter turns blocks into passages.
type cutter struct {
	title    string
	isRFC    bool
	passages []Passage
	// apart holds the passages that no later one can complete.
	apart    []Passage
	prefaces []preface
	// open holds the headings above the block in hand, the outermost first.
	open []openHeading
	// joinable is true while the next passage follows the last with no heading or rule between them.
	joinable bool
}

type openHeading struct {
	block
	// used is true once a passage keeps it.
	used   bool
	struck bool
}

// read takes blocks that the text above them frames.
func (c *cutter) read(all []block, outer frame) {
	var s stretch
	for i := 0; i < len(all); i++ {
		b := all[i]
		switch b.kind {
		case heading:
			c.openHeading(b, outer)
			c.notePreface(b, after(all, i))
			s = stretch{}
		case rule:
			c.closeHeadings(boldLevel)
			s = stretch{}
		case paragraph:
			if i > 0 && outer == (frame{}) {
				c.closeLabel(all[i-1], all[i:])
			}
			i += c.readParagraph(all, i, &s, outer)
		default:
			c.readLed(all, i, &s, outer)
		}
	}
}

// after takes the end for a rule.
func after(all []block, i int) block {
	if i+1 == len(all) {
		return block{kind: rule}
	}
	return all[i+1]
}

func (c *cutter) openHeading(b block, outer frame) {
	c.closeHeadings(b.level)
	h := openHeading{block: b, struck: outer.struck || isRetired(b.title)}
	if !h.struck {
		h.title = c.standingTitle(b)
	}
	c.open = append(c.open, h)
}

// readParagraph returns how many blocks it took after the one at i.
func (c *cutter) readParagraph(all []block, i int, s *stretch, outer frame) (taken int) {
	b := all[i]
	next := after(all, i)
	goesOnStruck := s.struck && (b.hasID() && all[i-1].kind == paragraph || connective.MatchString(strings.Trim(b.text(), "*_")))
	if isRetired(b.text()) || goesOnStruck {
		return c.readRetired(all, i, s)
	}
	lines := b.lines
	if b.takesIn(next) {
		lines = slices.Concat(b.lines, []line{{}}, next.lines)
		taken = 1
	}
	l := leadInOf(b, i)
	f := outer.with(s.leadOfProse(b, l))
	leadsParts := taken == 0 && next.hasParts() && b.endsInColon()
	if leadsParts && b.isOwnRule() {
		s.above = slices.DeleteFunc(s.above, func(earlier leadIn) bool { return earlier != s.open })
	}
	s.remember(l)
	if leadsParts && b.isOnlyLead() && !sentenceEnd.MatchString(b.text()) {
		c.readUnder(all, i, s, outer)
		return 1
	}
	c.add(passageOf(lines), place{frame: f})
	c.notePreface(b, next)
	switch {
	case next.kind != paragraph:
		s.open = leadIn{}
	case b.endsInColon() && len(l.text) <= mostEarlier:
		s.open = l
	}
	if taken > 0 && next.kind == paragraph {
		s.remember(leadInOf(next, i+1))
	}
	return taken
}

// readRetired is readParagraph for one that is struck out.
func (c *cutter) readRetired(all []block, i int, s *stretch) (taken int) {
	b := all[i]
	next := after(all, i)
	lines := b.lines
	// A paragraph with a list of its own is the new lead-in, and stands.
	if next.kind == paragraph && b.takesIn(next) && !after(all, i+1).needsLead() {
		lines = slices.Concat(b.lines, []line{{}}, next.lines)
		taken = 1
	}
	c.add(passageOf(lines), place{frame: frame{struck: true}})
	// With no colon it may be only a sentence that was withdrawn, so it takes less with it.
	isSoleLead := len(s.above) == 0 && next.needsLead() && !next.listsIDs()
	s.struck = s.struck || b.endsInColon() || isSoleLead
	return taken
}

// readUnder reads the list or table after the paragraph at i, which is a passage only if that is empty.
func (c *cutter) readUnder(all []block, i int, s *stretch, outer frame) {
	before := len(c.passages)
	c.joinable = false
	c.readLed(all, i+1, s, outer)
	if len(c.passages) == before {
		c.add(passageOf(all[i].lines), place{frame: outer})
	}
}

// readLed reads a list, a table or code, with the paragraphs above it for a lead-in.
func (c *cutter) readLed(all []block, i int, s *stretch, outer frame) {
	f := outer.with(s.lead(i))
	f.struck = f.struck || s.struck
	s.open = leadIn{}
	switch b := all[i]; b.kind {
	case list:
		c.readList(b, f)
	case table:
		c.readTable(b, f)
	default:
		c.add(passageOf(b.lines), place{frame: f})
	}
}

func (b block) hasID() bool {
	id, _ := cutID(b.text())
	return id != ""
}

func passageOf(lines []line) Passage {
	return Passage{Line: lines[0].first, End: lines[len(lines)-1].last, Text: textOf(lines)}
}

// A place is where a passage stands.
type place struct {
	frame
	// number is that of an item in a numbered list, or "".
	number string
}

// add puts a passage under the open headings.
func (c *cutter) add(p Passage, at place) {
	if Letters(p.Text) == "" {
		return
	}
	isStruck := at.struck || p.Row == "" && isRetired(p.Text) || slices.ContainsFunc(c.open, func(h openHeading) bool { return h.struck })
	if isStruck {
		p.Aside = StruckOut
	} else {
		p.Text = c.withoutStruck(p)
	}
	if Letters(p.Text) == "" || !isStruck && c.join(p) {
		return
	}
	if id, rest := cutID(p.Text); p.Row == "" && Letters(rest) != "" {
		p.ID = id
		p.Text = rest
	}
	var lead frame
	for _, before := range c.prefaces {
		lead = lead.with(before.text)
	}
	p.Lead = lead.with(at.lead).lead
	part := ""
	for i, h := range c.open {
		c.open[i].used = true
		title := plainHeading(h.title)
		p.Under = append(p.Under, title)
		part = cmp.Or(headingID(title), part)
	}
	p.Binding = !isStruck && (p.ID != "" || p.binds())
	p.ID = cmp.Or(p.ID, itemID(part, at.number))
	p.Under = c.underTitle(p.Under)
	c.passages = append(c.passages, p)
	c.joinable = p.Aside == "" && p.Row == ""
}

// join adds a passage to the last one, if it completes that.
func (c *cutter) join(p Passage) bool {
	if !c.joinable {
		return false
	}
	last := &c.passages[len(c.passages)-1]
	if !completes(last.Text, p.Text) {
		return false
	}
	lastLine := last.Text[strings.LastIndex(last.Text, "\n")+1:]
	if listMarker.MatchString(lastLine) {
		last.Text += "\n" // or the step would read as part of that item
	}
	last.Text += "\n" + p.Text
	last.End = p.End
	last.Binding = last.Binding || last.binds()
	return true
}

// closeHeadings ends those of a level and below. One with nothing under it is a passage, since
// a heading may be all that a requirement has.
func (c *cutter) closeHeadings(level int) {
	for last := len(c.open) - 1; last >= 0 && c.open[last].level >= level; last-- {
		h := c.open[last]
		c.open = c.open[:last]
		if !h.used {
			p := passageOf(h.lines)
			p.Text = h.title
			c.joinable = false
			c.add(p, place{frame: frame{struck: h.struck}})
		}
	}
	c.prefaces = slices.DeleteFunc(c.prefaces, func(p preface) bool { return p.level > level })
	c.joinable = false
}

var templateNote = regexp.MustCompile(`\s*\*\((?:mandatory|optional|include if [^)]*)\)\*`)

// plainHeading drops a heading's emphasis, and the note that spec-kit's template leaves in it.
func plainHeading(title string) string {
	title = templateNote.ReplaceAllString(title, "")
	return strings.TrimRight(strings.ReplaceAll(title, "**", ""), ": ")
}
