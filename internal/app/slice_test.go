package app

import (
	"strings"
	"testing"

	"gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

func TestAHandOffCarriesTheAcceptanceAndTheSectionsOfAFormatThatItKnows(t *testing.T) {
	const name = "Thoughts/outbox_DESIGN.md"
	w := newWorld(t)
	text := design.File{Parent: thought.Base(thoughtFile) + "_THOUGHT"}.Choose("", design.Alternative{
		Format:   2,
		Session:  "00000001",
		Sketches: []design.Sketch{{Title: "The row", Code: "type OutboxRow struct{}"}},
		Rulings:  []string{"Keep a week."},
		Slices:   []design.Slice{{ID: "S1", Name: "Outbox", Description: "Rows wait.", Acceptance: "A row outlives a crash."}},
	})
	task := Detail{Slice: Slice{ID: "S1", Design: name}}

	w.Write(name, strings.Replace(text, "**Record format:** 2", "**Record format:** 3", 1))
	_, err := w.app().Start(t.Context(), task, Sight{}, w.settings())
	w.refused(err, "record_too_new", "upgrade gatehouse")

	w.Write(name, text)
	input := string(w.header(w.start(task).Session).Input)
	w.Contains(input, "Rows wait. Acceptance: A row outlives a crash.", "type OutboxRow struct{}", "Keep a week.")
}
