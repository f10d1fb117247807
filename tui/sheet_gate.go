package tui

import (
	"cmp"
	"slices"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/internal/texteditor"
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
	g.hand.hold(sheetVersions{table: b})
	b.selectRow(0)
	if u.Sheet != nil {
		b.setAside = slices.Clone(u.Sheet.Refused)
	}
	if resumed && u.Sheet != nil && u.Sheet.Typing != nil && u.Sheet.Typing.Field != "" {
		b.resumeTyping(*u.Sheet.Typing)
		b.typing.then = u.Sheet.Then
		g.reading = true
		g.hand.bench = b
	}
}

// openSheet starts at the slice that the reader is on. A working copy with faults has no table.
func (g *gateScreen) openSheet() {
	b := g.hand.sheet
	if err := b.plan.Fault(); err != nil {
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

// sheetVersions gives the hand the table's own history.
type sheetVersions struct{ table *sheetBench }

func (v sheetVersions) Text() string { return v.table.text() }

func (v sheetVersions) Set(text string) {
	if !texteditor.Same(text, v.Text()) {
		v.table.plan.Take(text)
	}
}

func (v sheetVersions) Undo() bool { return v.table.plan.Undo() == nil }

func (v sheetVersions) Redo() bool { return v.table.plan.Redo() == nil }

func (v sheetVersions) Keep(u gates.Unsent) gates.Unsent {
	b := v.table
	u = b.plan.Keep(u)
	if len(b.setAside) > 0 {
		u.Sheet = cmp.Or(u.Sheet, &gates.SheetWork{})
		u.Sheet.Refused = slices.Clone(b.setAside)
	}
	return u
}

// workingViews returns the gate's views with the edited plan in place of its own. The graph
// follows it too.
func (b *sheetBench) workingViews(views []gates.View) []gates.View {
	at := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == b.choice.Edits })
	e := b.plan
	if err := e.Fault(); err != nil {
		faulty := gates.View{ID: unsentEditsView, Title: "Your edit", Kind: gates.TextView, Text: "! " + err.Error() + "\n\n" + e.Text()}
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
