package spec

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// No list of words can tell a lead-in in every language, so position does. Too much of one costs
// a few tokens, and too little can turn a prohibition into a demand.

// Each item repeats its lead-in, so these bound it, in bytes.
const (
	// mostLead is for the nearest paragraph. A longer one is one passage with its list.
	mostLead = 1000
	// mostEarlier is for all those before it.
	mostEarlier = 300
)

// A frame is what a block takes from the text above it.
type frame struct {
	lead   string
	struck bool
}

func (f frame) with(lead string) frame {
	f.lead = strings.TrimSpace(f.lead + " " + lead)
	return f
}

// A leadIn is a paragraph, as the blocks below it quote it.
type leadIn struct {
	id, text string
	// at is its index among the blocks.
	at int
}

var (
	endsInColon = regexp.MustCompile(`[:：](?:[*_~]|</\w+>)*$`)
	endsInWord  = regexp.MustCompile(`[\pL\pN][*_]*$`)
	sentenceEnd = regexp.MustCompile(`[.!?]["')*_]*\s+|[。！？]`)
	connective  = regexp.MustCompile(`(?i)^(?:or|nor|and|also|and also|likewise):$`)
)

func leadInOf(b block, at int) leadIn {
	kept, _ := cutStruck(b.text())
	id, text := cutID(oneLine(kept))
	if endsInWord.MatchString(text) {
		text += ":"
	}
	return leadIn{id: id, text: text, at: at}
}

func (b block) endsInColon() bool { return endsInColon.MatchString(b.text()) }

func (b block) hasParts() bool { return b.kind == list || b.kind == table && len(b.lines) > tableHead }

// needsLead is true for what is no sentence of its own.
func (b block) needsLead() bool { return b.kind == list || b.kind == table || b.kind == code }

// isOnlyLead is true if a paragraph has nothing that calls for a passage of its own.
func (b block) isOnlyLead() bool {
	_, struck := cutStruck(b.text())
	return !b.hasID() && struck == "" && !unclear.MatchString(b.text())
}

// isOwnRule is true for a lead-in with its own "must", which ends the hold of an earlier one.
func (b block) isOwnRule() bool { return b.endsInColon() && bindingWords.MatchString(b.text()) }

// takesIn reports whether a paragraph and the next block are one passage.
func (b block) takesIn(next block) bool {
	switch {
	case next.kind == heading, next.kind == rule, next.listsIDs():
		return false
	case next.kind == paragraph:
		return b.endsInColon() && !next.endsInColon() && !next.hasID()
	case len(b.text()) > mostLead:
		return true
	}
	return b.endsInColon() && (b.hasID() || !next.hasParts())
}

// A stretch holds the paragraphs since the last heading or rule.
type stretch struct {
	above []leadIn
	// open ended in a colon, and only paragraphs have followed it.
	open leadIn
	// struck is true from a lead-in that is struck out to the next paragraph that is not.
	struck bool
}

func (s *stretch) remember(l leadIn) {
	// One numbered requirement does not introduce the parts of another.
	if l.id != "" {
		s.above = slices.DeleteFunc(s.above, func(earlier leadIn) bool { return earlier.id != "" })
	}
	const mostKept = 20
	s.above = append(s.above[max(0, len(s.above)-mostKept):], l)
	s.struck = false
}

// lead quotes the paragraphs above the block at an index. "…" stands for what lies between two.
func (s *stretch) lead(at int) string {
	text := ""
	room := mostEarlier
	for _, l := range slices.Backward(s.above) {
		switch {
		case text == "" && (l.at+1 == at || len(l.text) <= mostLead):
			text = l.text
		case len(l.text) > room:
			continue
		case l.at+1 == at:
			text = l.text + " " + text
			room -= len(l.text)
		default:
			text = l.text + " … " + text
			room -= len(l.text)
		}
		at = l.at
	}
	return text
}

// leadOfProse is for a paragraph. One as short as "Or:" says nothing without those above it.
func (s *stretch) leadOfProse(b block, l leadIn) string {
	const mostRunes = 20
	if l.id != "" && !strings.HasPrefix(l.id, s.open.id) {
		s.open = leadIn{}
	}
	followsProse := len(s.above) > 0 && s.above[len(s.above)-1].at+1 == l.at
	if !followsProse && l.id == "" && b.endsInColon() && utf8.RuneCountInString(l.text) <= mostRunes {
		return s.lead(l.at)
	}
	return s.open.text
}

// A preface is a lead-in that a heading follows. It holds for the headings of that level.
type preface struct {
	text  string
	level int
}

// notePreface takes a block and the one after it.
func (c *cutter) notePreface(b, next block) {
	if next.kind != heading || !b.endsInColon() || isRetired(b.text()) || len(b.text()) > mostEarlier {
		return
	}
	isInside := len(c.open) == 0 || next.level > c.open[len(c.open)-1].level || next.level == boldLevel
	if isInside {
		c.prefaces = slices.DeleteFunc(c.prefaces, func(p preface) bool { return p.level == next.level })
		c.prefaces = append(c.prefaces, preface{text: leadInOf(b, 0).text, level: next.level})
	}
}

// closeLabel ends a label such as "**Acceptance criteria:**" at the prose after its last list, or at another rule.
func (c *cutter) closeLabel(before block, rest []block) {
	last := len(c.open) - 1
	if last < 0 || before.kind != list || !endsInColon.MatchString(c.open[last].title) {
		return
	}
	for _, b := range rest {
		if b.kind == heading || b.kind == rule || b.kind == paragraph && b.isOwnRule() {
			break
		}
		if b.needsLead() || b.endsInColon() {
			return
		}
	}
	c.closeHeadings(boldLevel)
}

var (
	wholeSentence = regexp.MustCompile(`(?s)^\p{Lu}.*\.$`)
	pointsOn      = regexp.MustCompile(`(?i)\b(?:these|following|follows?|below|next)\b`)
	pointsBack    = regexp.MustCompile(`(?i)\b(?:this|these|those|such|above|then)\b|^(?:they|their|that|and|or|but|otherwise)\b`)
	opensWithIt   = regexp.MustCompile(`^Its? `)
)

// StandsWithout reports whether a passage can be read without its lead-in, which is the other
// passage. That takes a whole sentence, under prose that introduces nothing. An "It" needs a heading to refer to.
func (p Passage) StandsWithout(other Passage) bool {
	isOnlyProse := !other.Binding && !endsInColon.MatchString(other.Text) && !pointsOn.MatchString(other.Text)
	dangles := pointsBack.MatchString(p.Text) || opensWithIt.MatchString(p.Text) && len(p.Under) == 0
	return isOnlyProse && wholeSentence.MatchString(p.Text) && !dangles && Letters(p.Lead) == Letters(other.Text)
}

// StandsWithoutTitle reports whether a passage that has only the title above it can be read without that.
func (p Passage) StandsWithoutTitle(title string) bool {
	dangles := pointsBack.MatchString(p.Text) || opensWithIt.MatchString(p.Text)
	return slices.Equal(p.Under, []string{title}) && !negation.MatchString(title) && p.Lead == "" && wholeSentence.MatchString(p.Text) && !dangles
}

// HasOwnRule reports whether a passage says "must" or the like, whatever its lead-in says.
func (p Passage) HasOwnRule() bool { return bindingWords.MatchString(p.Text) }
