package tui

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/gates"
	"gatehouse/render"
)

const unsentEditsView = "unsent-edits"

// showWorkingCopy replaces the edited view, and keeps the reader's place in it.
func (g *gateScreen) showWorkingCopy() {
	views := slices.Clone(g.gate.Views)
	edited := g.editedView()
	places := map[gates.Pin]int{}
	switch {
	case g.hand.changed() && g.hand.sheet != nil:
		views = g.hand.sheet.workingViews(views)
	case g.hand.changed():
		at := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == edited.ID })
		views = slices.Replace(views, at, at+1, workingViews(edited, g.hand.text)...)
		for _, fault := range g.hand.placed {
			views[at].Pins = append(views[at].Pins, fault.pin)
			places[fault.pin] = fault.block
		}
	}
	was := g.pane.tabs[g.pane.tabNamed(edited.ID)].doc
	g.pane.chosen = true
	g.pane.show(views)
	now := g.pane.tabs[g.pane.tabNamed(edited.ID)]
	now.places = places
	if was != nil && g.hand.sheet == nil {
		g.pane.open(now)
		now.doc.cursor = min(was.cursor, now.doc.last())
		now.doc.top = min(was.top, now.doc.cursor)
		now.doc.hold = inView
	}
}

func (g *gateScreen) goToEdited() {
	g.pane.active = g.pane.tabNamed(g.hand.choice.Edits)
	g.pane.chosen = true
}

// workingViews returns the document with each edited passage marked, and then the differences alone.
func workingViews(original gates.View, text string) []gates.View {
	working := original
	working.Text = text
	working.Pins = slices.Clone(original.Pins)
	known := map[string]bool{}
	for _, block := range render.Blocks(original, 0) {
		known[block.Quote] = true
	}
	for _, block := range render.Blocks(working, 0) {
		if !known[block.Quote] {
			working.Pins = append(working.Pins, gates.Pin{Label: "Your edit, not yet sent", Quote: block.Quote})
		}
	}
	diff := udiff.Unified("before", "after", original.Text+"\n", text+"\n")
	return []gates.View{working, {ID: unsentEditsView, Title: "Your edit", Kind: gates.DiffView, Prose: true, Text: diff}}
}
