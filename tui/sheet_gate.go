package tui

import (
	"slices"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
)

// This file joins the table of slices to its gate.

// equipSheet gives the hand a table, if the gate's edit is of slices. It goes back to a field
// that was half typed, or to the table if there are edits in it.
func (g *gateScreen) equipSheet(u gates.Unsent) {
	view := g.editedView()
	if view.Sheet == nil {
		return
	}
	plan, err := sheet.Open(g.hand.choice.Text, *view.Sheet)
	if err != nil {
		return // it can still be edited as text
	}
	plan.Check = g.hand.check
	b := &sheetBench{plan: plan, choice: g.hand.choice, env: g.env}
	g.hand.sheet = b
	resumed := plan.Resume(u) == nil
	b.selectRow(0)
	if u.Sheet != nil {
		b.setAside = slices.Clone(u.Sheet.Refused)
	}
	if resumed && u.Sheet != nil && u.Sheet.Typing != nil && u.Sheet.Typing.Field != "" {
		b.resumeTyping(*u.Sheet.Typing)
		g.reading = true
		g.hand.bench = b
	}
}

// openSheet starts at the slice that the reader is on. A working copy with faults has no table.
func (g *gateScreen) openSheet() {
	b := g.hand.sheet
	if err := b.plan.Replace(g.hand.text); err != nil {
		g.form.problem = err.Error()
		g.tell("! Your text has a fault. ctrl+o opens it again; u undoes it.")
		return
	}
	b.said = ""
	b.selectRow(b.row())
	if t := g.pane.tab(); t.ID == g.hand.choice.Edits && t.isTable() {
		b.selectRow(b.plan.Plan().Index(rowName(t.Rows[t.row])))
	}
	g.goToEdited()
	g.hand.bench = b
}

// working returns an editor that holds a text, and no history.
func (b *sheetBench) working(text string) (*sheet.Editor, error) {
	e := &sheet.Editor{Ground: b.plan.Ground}
	return e, e.Replace(text)
}

// tidied returns the gate's own text for one that means the same.
func (b *sheetBench) tidied(text string) string {
	if e, err := b.working(text); err == nil && len(e.Changes()) == 0 {
		return b.choice.Text
	}
	return text
}

// workingViews returns the gate's views with the edited plan in place of its own. The graph
// follows it too.
func (b *sheetBench) workingViews(views []gates.View, text string) []gates.View {
	at := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == b.choice.Edits })
	e, err := b.working(text)
	if err != nil {
		faulty := gates.View{ID: unsentEditsView, Title: "Your edit", Kind: gates.TextView, Text: "! " + err.Error() + "\n\n" + text}
		return slices.Insert(views, at+1, faulty)
	}
	table := e.Plan().Table(views[at].ID, views[at].Title)
	table.Pins = views[at].Pins
	if len(table.Rows) > 0 {
		table.Text = "With your edits, which are not yet sent."
	}
	rest := slices.DeleteFunc(slices.Clone(views[at+1:]), func(v gates.View) bool { return v.Kind == gates.GraphView })
	return slices.Concat(views[:at], []gates.View{table}, unsentSheetViews(e), rest)
}
