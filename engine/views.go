package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// Diff returns a unified diff of two texts, or "" if they are the same.
func Diff(was, now string) string {
	whole := func(s string) string { return strings.TrimPrefix(strings.TrimSuffix(s, "\n")+"\n", "\n") }
	return udiff.Unified("before", "after", whole(was), whole(now))
}

// Changes returns a view of what differs between two versions of a document.
func Changes(title, was, now string) gates.View {
	return gates.View{ID: "changes", Title: title, Kind: gates.DiffView, Prose: true, Text: Diff(was, now)}
}

// withChanges adds what differs from the last round, and what was said about that.
func (r *Run) withChanges(key string, g gates.Gate) gates.Gate {
	at := viewAt(g, g.Tracks)
	if at < 0 {
		return g
	}
	last := read(r.session, func(l *ledger) gateEntry { return l.lastRound(key, g) })
	if last.answer == nil {
		return g
	}
	was := last.Gate.Views[viewAt(last.Gate, g.Tracks)]
	now := cleanView(g.Views[at])
	changes := Changes("Changes", was.Words(), now.Words())
	said := *last.answer
	if last.Gate.IsEdit(said) {
		said.Text = ""
	}
	changes.Comments = said.AsComments()
	g.Views = slices.Insert(slices.Clone(g.Views), at+1, changes)
	return g
}

// lastRound returns the latest answered gate of g's kind that showed the view which g tracks.
func (l *ledger) lastRound(key string, g gates.Gate) gateEntry {
	for _, earlier := range slices.Backward(l.gates) {
		if earlier.key == key || earlier.answer == nil {
			continue
		}
		if earlier.Gate.Kind == g.Kind && viewAt(earlier.Gate, g.Tracks) >= 0 {
			return earlier
		}
	}
	return gateEntry{}
}

func viewAt(g gates.Gate, id string) int {
	return slices.IndexFunc(g.Views, func(v gates.View) bool { return v.ID == id })
}

// commentsSection ends every summary, so that no comment is dropped.
func commentsSection(comments []gates.Comment) string {
	if len(comments) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString("\n### Your comments\n\n")
	for i, c := range comments {
		if carried := slices.Contains(comments[:i], c); !carried {
			fmt.Fprintf(&b, "- %s\n", markdown.Inline(c.Brief()))
		}
	}
	return b.String()
}

// cleanGate returns a copy of g that is safe for any front end to show.
func cleanGate(g gates.Gate) gates.Gate {
	g.ID = ""
	g.Title = safetext.Line(g.Title)
	g.Why = safetext.Line(g.Why)
	g.Views = cleanViews(g.Views)
	g.Facts = each(g.Facts, func(f gates.Fact) gates.Fact {
		f.Label = safetext.Line(f.Label)
		f.Value = safetext.Line(f.Value)
		return f
	})
	g.Choices = each(g.Choices, func(c gates.Choice) gates.Choice {
		c.Label = safetext.Line(c.Label)
		c.Next = safetext.Line(c.Next)
		c.Prompt = safetext.Line(c.Prompt)
		c.Text = safetext.Visible(c.Text)
		return c
	})
	return g
}

func cleanViews(views []gates.View) []gates.View { return each(views, cleanView) }

func cleanView(v gates.View) gates.View {
	cell := safetext.Line
	if v.Kind == gates.ColumnsView {
		cell = safetext.Visible
	}
	v.Title = safetext.Line(v.Title)
	v.Text = safetext.Visible(v.Text)
	v.Columns = each(v.Columns, safetext.Line)
	v.Rows = each(v.Rows, func(row gates.Row) gates.Row {
		return gates.Row{Cells: each(row.Cells, cell), Detail: safetext.Visible(row.Detail), Links: row.Links}
	})
	v.Pins = each(v.Pins, func(p gates.Pin) gates.Pin {
		return gates.Pin{Label: safetext.Line(p.Label), Text: safetext.Clean(p.Text), Quote: safetext.Clean(p.Quote)}
	})
	if v.Sheet != nil {
		v.Sheet = &gates.Sheet{Requirements: each(v.Sheet.Requirements, func(r gates.Requirement) gates.Requirement {
			return gates.Requirement{ID: safetext.Line(r.ID), Text: safetext.Line(r.Text), Owed: r.Owed}
		})}
	}
	v.Nodes = each(v.Nodes, func(n gates.Node) gates.Node {
		return gates.Node{
			ID:     safetext.Line(n.ID),
			Label:  safetext.Line(n.Label),
			After:  each(n.After, safetext.Line),
			Writes: each(n.Writes, safetext.Line),
		}
	})
	return v
}

// each never returns nil, so lists are [] in JSON.
func each[T, U any](items []T, change func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = change(item)
	}
	return out
}
