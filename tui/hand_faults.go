package tui

import (
	"errors"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/render"
)

// This file shows what is wrong with an edit, and how to mend it.

const (
	faultLabel = "Mend this before you send it"
	// A heading with nothing under it has no other passage to press e on.
	headingCure = " To write under this heading, press e on it, then ctrl+j."
)

// A placedFault is a fault of the working copy, with the block that it is drawn under.
type placedFault struct {
	pin     gates.Pin
	message string
	block   int
}

// placeFaults finds the passage that has each fault's line. It returns nil for faults with no
// lines, and for those of slices, whose lines are seen only in the operator's editor.
func (h *hand) placeFaults() []placedFault {
	faults, hasLines := errors.AsType[gates.LineFaults](h.fault)
	if !hasLines || h.sheet != nil {
		return nil
	}
	blocks := render.Blocks(gates.Markdown("", "", h.text), 0)
	if len(blocks) == 0 {
		return nil
	}
	var placed []placedFault
	for _, fault := range faults {
		at := render.BlockAtLine(h.text, blocks, fault.Line)
		pin := gates.Pin{Label: faultLabel, Text: fault.Message, Quote: blocks[at].Quote}
		if isHeading(blocks[at]) {
			pin.Text = strings.TrimSuffix(pin.Text, ".") + "." + headingCure
		}
		placed = append(placed, placedFault{pin: pin, message: fault.Message, block: at})
	}
	return placed
}

// showFault says why the edit cannot be sent, and names only keys that work.
func (g *gateScreen) showFault() {
	placed := g.hand.placed
	if len(placed) == 0 {
		g.form.problem = g.hand.fault.Error()
		g.tell("! Your edit is kept, but cannot be sent yet. ctrl+o opens it; u undoes it.")
		return
	}
	g.goToFault()
	g.form.problem = "Your edit cannot be sent yet: " + placed[0].message
	if len(placed) > 1 {
		g.form.problem = "Your edit cannot be sent yet: it has " + gates.Count(len(placed), "fault") + ". f goes to the next."
	}
	g.tell("! Your edit is kept. e mends it here, and ctrl+o in $EDITOR; u undoes it.")
}

// goToFault puts the cursor on the first fault, unless it is on one.
func (g *gateScreen) goToFault() {
	g.reading = true
	g.goToEdited()
	g.pane.open(g.pane.tab())
	here := g.pane.here()
	at := slices.IndexFunc(g.hand.placed, func(f placedFault) bool { return f.block == here.at })
	g.pane.goTo(spot{tab: here.tab, at: g.hand.placed[max(at, 0)].block})
	g.pane.tab().doc.hold = atTopOrEnd
}
