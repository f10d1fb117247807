package tui

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/render"
)

// This file puts a view's pins beside their passages.

const (
	pinMark = "▲"
	// wholeView is the place of a pin that is about no one passage. It is drawn above the first.
	wholeView = -1
	// A piece of a quote with fewer letters than this could be anywhere.
	leastQuoteLetters = 12
	// A passage with so many hundredths of a quote's words is the one that was misquoted.
	leastSharedWords = 70
	leastQuoteWords  = 4
)

// quoteBreak is where a quote leaves words out, or may run on into another passage.
var quoteBreak = regexp.MustCompile(`…|\.\.\.|\n|[.!?;:]\s|[。！？]`)

// pins returns the tab's pins by the row or block that they are about. A tab of prose must be open.
func (t *tab) pins() map[int][]gates.Pin {
	if t.pinned != nil || len(t.Pins) == 0 {
		return t.pinned
	}
	passages := make([]string, t.passages())
	for at := range passages {
		passages[at] = t.words(at)
	}
	index := newQuoteIndex(passages)
	t.pinned = map[int][]gates.Pin{}
	for _, pin := range t.Pins {
		at, placed := t.places[pin]
		if !placed {
			at = index.find(pin.Quote)
		}
		t.pinned[at] = append(t.pinned[at], pin)
	}
	return t.pinned
}

// pinsAt returns the pins that are drawn with a row or block.
func (t *tab) pinsAt(at int) []gates.Pin {
	if at == 0 {
		return slices.Concat(t.pins()[wholeView], t.pins()[0])
	}
	return t.pins()[at]
}

// A quoteIndex finds the passage that a model meant to quote.
type quoteIndex struct{ passages, letters []string }

func newQuoteIndex(passages []string) quoteIndex {
	index := quoteIndex{passages: passages}
	for _, passage := range passages {
		index.letters = append(index.letters, gates.Letters(passage))
	}
	return index
}

// find tries the whole quote, then its pieces from the longest, and then its words in any order.
func (index quoteIndex) find(quote string) int {
	whole := gates.Letters(quote)
	if whole == "" {
		return wholeView
	}
	if at := slices.Index(index.letters, whole); at >= 0 {
		return at
	}
	pieces := []string{whole}
	for _, piece := range quoteBreak.Split(quote, -1) {
		if letters := gates.Letters(piece); len(letters) >= leastQuoteLetters {
			pieces = append(pieces, letters)
		}
	}
	slices.SortStableFunc(pieces, func(a, b string) int { return len(b) - len(a) })
	for _, piece := range pieces {
		if at := slices.IndexFunc(index.letters, func(letters string) bool { return strings.Contains(letters, piece) }); at >= 0 {
			return at
		}
	}
	return index.likest(quote)
}

func (index quoteIndex) likest(quote string) int {
	wanted := wordSet(quote)
	if len(wanted) < leastQuoteWords {
		return wholeView
	}
	best := wholeView
	bestShare := leastSharedWords - 1
	for at, passage := range index.passages {
		shared := wordSet(passage)
		maps.DeleteFunc(shared, func(word string, _ bool) bool { return !wanted[word] })
		if share := 100 * len(shared) / len(wanted); share > bestShare {
			best = at
			bestShare = share
		}
	}
	return best
}

func wordSet(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		if letters := gates.Letters(word); letters != "" {
			words[letters] = true
		}
	}
	return words
}

// pinNotes returns what draws pins, each behind a bar. A suffix follows each label.
func pinNotes(pins []gates.Pin, suffix string) []note {
	var notes []note
	for _, pin := range pins {
		notes = append(notes, func(pen render.Pen, width int) []string { return drawPin(pen, pin, suffix, width) })
	}
	return notes
}

func drawPin(pen render.Pen, pin gates.Pin, suffix string, width int) []string {
	const bar = "▐ "
	width -= 2 // for the bar
	lines := render.Wrap(pinMark+" "+pin.Label+suffix, width, pen.Warning().Bold(true))
	for _, block := range render.Blocks(gates.Markdown("", "", pin.Text), width) {
		lines = append(lines, pen.Draw(block, width)...)
	}
	for i, line := range lines {
		lines[i] = pen.Warning().Render(bar) + line
	}
	return lines
}

func (p *pane) pinHints() []hint {
	if !slices.ContainsFunc(p.tabs, func(t *tab) bool { return len(t.Pins) > 0 }) {
		return nil
	}
	return []hint{{key: "f", does: "next " + pinMark}}
}

// showPin goes to the pin whose label starts with a name, if the prose on show has one. It becomes
// the last of its passage's pins, since it is the end of a tall passage that stays in view.
func (p *pane) showPin(name string) {
	t := p.tab()
	if t.isTable() || len(t.Pins) == 0 {
		return
	}
	p.open(t)
	for at, pins := range t.pins() {
		i := slices.IndexFunc(pins, func(pin gates.Pin) bool { return startsWithName(pin.Label, name) })
		if i < 0 {
			continue
		}
		t.jump(max(at, 0))
		if at == wholeView { // these are above the first passage, so it is their start that stays in view
			t.pinned[at] = slices.Concat(pins[i:i+1], pins[:i], pins[i+1:])
		} else {
			t.pinned[at] = slices.Concat(pins[:i], pins[i+1:], pins[i:i+1])
			t.doc.hold = atNote
			t.doc.heldNote = len(pins) - 1
		}
		t.attach(p.remarks)
		return
	}
}

// goToPin goes to a passage that has a pin, in any view, round the ends.
func (p *pane) goToPin(which seek) {
	var pinned []spot
	for i, t := range p.tabs {
		if len(t.Pins) == 0 {
			continue
		}
		p.open(t)
		for at := range t.passages() {
			if len(t.pinsAt(at)) > 0 {
				pinned = append(pinned, spot{tab: i, at: at})
			}
		}
	}
	if len(pinned) == 0 {
		p.status = "No passage here has a " + pinMark + " note."
		return
	}
	at := p.visit(pinned, which)
	if t := p.tab(); !t.isTable() && len(t.doc.notes[t.doc.cursor]) > 0 {
		t.doc.hold = atTopOrEnd
	}
	p.status = fmt.Sprintf("%s %d of %d · f next · F previous", pinMark, at+1, len(pinned))
}
