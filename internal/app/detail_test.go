package app

import (
	"testing"

	"gatehouse/engine/workflow/detail"
	"gatehouse/engine/workflow/solve"
)

func TestTheBlueprintOfASliceHandsThatSliceToSolve(t *testing.T) {
	const document = "docs/design/retries.md"
	w := newWorld(t)
	w.Git("init")
	w.Write(document, plannedDocument)
	w.Write("notes/api-stage1.md", "## Key Decisions\n\nNone.\n")
	e := w.start(Detail{Stage1: "notes/api-stage1.md", Slice: Slice{ID: "1", Design: document}})
	var detailed detail.Input
	w.decode(w.header(e.Session).Input, &detailed)
	w.Contains(detailed.Design, "Use a table.")

	d := w.app().newDraft(w.app().Project())
	d.settings = w.settings()
	s, err := d.take(w.Context(), e.Outcome.Offers[0].Handoff)
	w.Must(err)
	w.Must(s.release(nil))
	var input solve.Input
	w.decode(w.header(s.id).Input, &input)
	w.Contains(input.Objective, "Outbox", "notes/blueprints/api.md")
	w.Contains(input.Context[0].Text, "## 5. Deliverable Specification")
}
