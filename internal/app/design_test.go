package app

import (
	"strings"
	"testing"

	"gatehouse/gates"
)

func TestACouncilsDecisionLeadsOnToADesign(t *testing.T) {
	w := newWorld(t)
	w.Git("init")
	e := w.start(Council{Outcome: []string{"A status is fresh"}, Approaches: []string{"Read from Postgres", "Keep a cache"}, Rounds: 2})
	e = w.ran(w.try(w.until(e, "council-decision"), gates.Answer{Choices: []string{"B"}, Text: "the database is busy"}))

	d := w.app().newDraft(w.app().Project())
	d.settings = w.settings()
	s, err := d.take(w.Context(), e.Outcome.Offers[0].Handoff)
	w.Must(err)
	w.Must(s.release(nil))
	e = w.finish(w.resume(s.id))
	for _, step := range []string{"^draft$", "^round/1/review$"} {
		w.Contains(w.Model.Prompt(step), "has been decided: Keep a cache", "the database is busy")
	}
	w.Equal(e.Files, []string{"docs/design/a-status-is-fresh.md"})
}

func TestADocumentThatWasEditedAfterItsReviewIsNotHandedOverAsApproved(t *testing.T) {
	const document = "docs/design/rotate.md"
	w := newWorld(t)
	w.finish(w.start(Design{Description: []string{"Rotate"}}))
	warnings := func() string {
		design, err := w.app().ReadDesign(document)
		w.Must(err)
		return strings.Join(design.Warnings, " ")
	}
	written := w.Read(document)
	w.Lacks(warnings(), "edited")

	w.Write(document, strings.NewReplacer("\n- ", "\r\n* ", " · ", " ·\r\n", "\n", "\r\n").Replace(written))
	w.Lacks(warnings(), "edited", "no Review line")

	w.Write(document, strings.Replace(written, "## PR Plan\n", "## PR Plan\n\nDrop the old table first.\n", 1))
	w.Contains(warnings(), "edited since")
}
