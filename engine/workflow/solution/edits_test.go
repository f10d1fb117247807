package solution

import (
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func editable() design {
	d := soundDesign()
	d.Description = "Events are stored.\n\nA worker\nsends them (twice, at worst)."
	d.Limits = []string{"Order is lost.", "Mail is not sent."}
	d.Sketches = []sketch{{Title: "The table", Language: "sql", Code: "id uuid,\npayload text"}}
	return d
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	for _, c := range []struct {
		name    string
		swaps   []swap
		entries []entryEdit
		want    func(*design)
	}{
		{name: "nothing", want: func(*design) {}},
		{
			name:  "words of a choice, by an area in another case",
			swaps: []swap{{In: "outbox", Old: "table", New: "queue"}},
			want:  func(d *design) { d.Architecture[0].Choice = "A queue." },
		},
		{
			name:  "words of a rationale",
			swaps: []swap{{In: "Page", Old: "ids", New: "errors"}},
			want:  func(d *design) { d.UX[0].Rationale = "It shows errors." },
		},
		{
			name:  "words that are spaced otherwise, and that look like a pattern",
			swaps: []swap{{In: "[description.2]", Old: "worker sends  them (twice,", New: "job costs $1 (once,"}},
			want:  func(d *design) { d.Description = "Events are stored.\n\nA job costs $1 (once, at worst)." },
		},
		{
			name:  "words added to an entry and to a sketch",
			swaps: []swap{{In: "known_limits.1", New: "So be it."}, {In: "The table", New: "state text"}},
			want: func(d *design) {
				d.Limits[0] = "Order is lost. So be it."
				d.Sketches[0].Code += "\nstate text"
			},
		},
		{
			name:  "a swap that empties an entry",
			swaps: []swap{{In: "known_limits.1", Old: "Order is lost."}},
			want:  func(d *design) { d.Limits = d.Limits[1:] },
		},
		{
			name:    "labels stay as they were shown",
			entries: []entryEdit{{Entry: "known_limits.1"}, {Entry: "known_limits.new", Text: "Third."}, {Entry: "known_limits.2", Text: "Second."}},
			want:    func(d *design) { d.Limits = []string{"Second.", "Third."} },
		},
		{
			name:    "a number past the end adds",
			entries: []entryEdit{{Entry: "test_plan.new", Text: "One."}, {Entry: "test_plan.1", Text: "Two."}},
			want:    func(d *design) { d.TestPlan = []string{"One.", "Two."} },
		},
		{
			name:    "a paragraph is added",
			entries: []entryEdit{{Entry: "description.new", Text: "A page lists them."}},
			want:    func(d *design) { d.Description += "\n\nA page lists them." },
		},
		{
			name:    "the notes on a test",
			entries: []entryEdit{{Entry: "evolution_test", Text: "It can grow."}},
			want:    func(d *design) { d.Tests.Evolution.Notes = "It can grow." },
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			base := editable()
			got := base
			is.Equal(len(got.edit(c.swaps, c.entries)), 0)
			want := editable()
			c.want(&want)
			is.Equal(got.labelled(), want.labelled())
			is.Equal(base, editable())
		})
	}
}

func TestEditFaults(t *testing.T) {
	for _, c := range []struct {
		name    string
		swaps   []swap
		entries []entryEdit
		want    string
	}{
		{name: "no such passage", swaps: []swap{{In: "Broker", New: "x"}}, want: "names no entry"},
		{name: "words of another passage", swaps: []swap{{In: "Page", Old: "table"}}, want: "0 times"},
		{name: "words in both the choice and the rationale", swaps: []swap{{In: "Outbox", Old: "."}}, want: "2 times"},
		{name: "no such section", entries: []entryEdit{{Entry: "risks.1", Text: "x"}}, want: `no entry has the label "risks.1"`},
		{name: "no number", entries: []entryEdit{{Entry: "known_limits", Text: "x"}}, want: "no entry has the label"},
		{name: "the number 0", entries: []entryEdit{{Entry: "known_limits.0", Text: "x"}}, want: "no entry has the label"},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			d := editable()
			is.Contains(strings.Join(d.edit(c.swaps, c.entries), "\n"), c.want)
			is.Equal(d.labelled(), editable().labelled())
		})
	}
}
