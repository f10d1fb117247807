package review

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// Pins returns each finding as a note beside the passage that it quotes.
func (all Findings) Pins() []gates.Pin {
	var pins []gates.Pin
	for _, f := range all {
		pins = append(pins, gates.Pin{Label: f.ID + " · " + f.standing(), Text: markdown.Inline(f.Line()), Quote: f.Quote})
	}
	return pins
}

// pinnedTo puts each finding on the view that is named for its part, or else on the first.
func (all Findings) pinnedTo(work []gates.View) []gates.View {
	if len(work) == 0 {
		return nil
	}
	work = slices.Clone(work)
	for i, pin := range all.Pins() {
		at := max(0, slices.IndexFunc(work, func(v gates.View) bool { return v.ID == all[i].Part }))
		work[at].Pins = append(slices.Clip(work[at].Pins), pin)
	}
	return work
}

// quoteBreak is where a quote may skip some words, or run on into another passage.
var quoteBreak = regexp.MustCompile(`…|\.\.\.|\n`)

// truePiece returns the longest piece of a quote that the work really has, or "".
func truePiece(quote, work string) string {
	said := gates.Letters(work)
	longest := ""
	for _, piece := range quoteBreak.Split(quote, -1) {
		if len(piece) > len(longest) && strings.Contains(said, gates.Letters(piece)) {
			longest = piece
		}
	}
	return strings.TrimSpace(longest)
}
