package design

import (
	"slices"

	"gatehouse/store/format/markdown"
)

// Plain returns an Alternative that Parse read, with the escapes of format 2 undone.
// Its strings are then foreign text again, fit for JSON or a screen.
func (a Alternative) Plain() Alternative {
	if !a.extended() {
		return a
	}
	a.Description = markdown.UnescapeBody(a.Description)
	unescape(&a.Ranking, &a.SlicingRationale)
	for _, items := range a.plainLists() {
		*items = changed(*items, func(text *string) { unescape(text) })
	}
	for _, entries := range []*[]Entry{&a.Verification, &a.AuditTrail, &a.Findings} {
		*entries = changed(*entries, (*Entry).unescape)
	}
	for _, decisions := range []*[]Decision{&a.Architecture, &a.UX} {
		*decisions = changed(*decisions, func(d *Decision) { unescape(&d.Area, &d.Choice, &d.Rationale, &d.Anchor, &d.Source, &d.File) })
	}
	a.Sketches = changed(a.Sketches, func(s *Sketch) { unescape(&s.Title) })
	a.HandEdits = changed(a.HandEdits, func(e *HandEdit) { unescape(&e.Where, &e.Was, &e.Now) })
	a.Coverage = changed(a.Coverage, (*Coverage).unescape)
	a.Slices = changed(a.Slices, func(s *Slice) { unescape(&s.Name, &s.Description, &s.Acceptance) })
	a.Candidates = changed(a.Candidates, func(c *Candidate) { unescape(&c.Angle, &c.Summary, &c.Strongest, &c.GivesUp) })
	a.Approvals = changed(a.Approvals, func(approval *Approval) { unescape(&approval.By) })
	return a
}

func (e *Entry) unescape() {
	unescape(&e.Text)
	e.Details = changed(e.Details, func(text *string) { unescape(text) })
}

func (c *Coverage) unescape() {
	unescape(&c.Source, &c.Text, &c.How)
	c.Decisions = changed(c.Decisions, func(area *string) { unescape(area) })
}

func unescape(texts ...*string) {
	for _, text := range texts {
		*text = markdown.Unescape(*text)
	}
}

// changed returns a changed copy, because the caller's Alternative shares the original.
func changed[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}
