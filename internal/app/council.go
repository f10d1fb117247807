package app

import (
	"cmp"
	"context"

	"gatehouse/engine/workflow/council"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/safetext"
	"gatehouse/store/format/madr"
)

// DefaultRounds is the usual Council.Rounds.
const DefaultRounds = 3

// Council has several lenses argue a fork.
type Council struct {
	// Title names the question in the record. Without one, the outcome does.
	Title      string
	Outcome    []string
	Approaches []string
	// Lenses are the seats, each a NAME or NAME=BRIEF. With none, the project's config names them.
	Lenses []string
	Rounds int
	// Plan names the file that the decision is added to. Without one it gets a record of its own.
	Plan string
}

func (Council) workflow() string { return "council" }

func takeCouncil(h gates.Handoff, _ string) Task {
	return Council{Title: h.Title, Outcome: wordsOf(h), Approaches: h.Options, Rounds: DefaultRounds}
}

func (t Council) open(_ context.Context, d *draft) (opening, error) {
	local, err := config.LoadProject(d.project.Top)
	if err != nil {
		return opening{}, err
	}
	if len(t.Lenses) == 0 {
		t.Lenses = local.Lenses
	}
	var seats []string
	for _, lens := range t.Lenses {
		seats = append(seats, d.blank(lens, "a lens"))
	}
	outcome, err := d.sentence(t.Outcome, "the outcome")
	if err != nil {
		return opening{}, err
	}
	input := &council.Input{Outcome: outcome, Lenses: council.Lenses(seats), Rounds: t.Rounds}
	input.Title = safetext.Line(d.blank(t.Title, "the title"))
	input.Delegated = d.parent != ""
	for _, approach := range t.Approaches {
		input.Approaches = append(input.Approaches, safetext.Line(d.blank(approach, "an approach")))
	}
	o := opening{title: cmp.Or(input.Title, outcome), input: input, grounding: &input.Grounding}
	if t.Plan == "" {
		return o, d.writable(madr.Folder + "/0000-new.md")
	}
	if input.Plan, err = d.place("--plan", t.Plan); err != nil {
		return opening{}, err
	}
	return o, d.writable(input.Plan)
}
