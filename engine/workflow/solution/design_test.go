package solution

import (
	"testing"

	"gatehouse/internal/testkit"
)

// shortList has a locked requirement, one that is not locked, and one that no decision may cite.
var shortList = checklist{
	{ID: "R1", Tier: 1, Source: "Guiding Policy", Field: "guiding_policy", Text: "Lose no event."},
	{ID: "R2", Tier: 2, Source: "Scope, In", Text: "A stable event id"},
	{ID: "R3", Tier: 2, Source: "Problem", Text: "Events get lost."},
}

func soundDesign() design {
	passed := hardTest{Reasoning: "It does what it says.", Passed: true}
	return design{
		Description:  "Events are stored, and then sent.",
		Architecture: []decision{{Area: "Outbox", Choice: "A table.", Rationale: "It lasts.", Anchor: "R1", File: none}},
		UX:           []decision{{Area: "Page", Choice: "A list.", Rationale: "It shows ids.", Anchor: "R2", File: none}},
		Tests:        designTests{Abstraction: passed, Responsibility: passed},
	}
}

// A faultCase spoils a sound reply, and gives every fault that code must then find.
type faultCase[T any] struct {
	name  string
	spoil func(*T)
	want  []string
}

func runFaultCases[T any](t *testing.T, sound func() T, faults func(*T) []string, cases []faultCase[T]) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			reply := sound()
			c.spoil(&reply)
			testkit.T{TB: t}.Equal(faults(&reply), c.want)
		})
	}
}

func TestDesignFaults(t *testing.T) {
	runFaultCases(t, soundDesign, func(d *design) []string { return d.faults(shortList) }, []faultCase[design]{
		{name: "sound", spoil: func(*design) {}},
		{name: "a decision that cites nothing", spoil: func(d *design) { d.UX[0].Anchor = none }},
		{name: "a hard gate that fails", spoil: func(d *design) { d.Tests.Abstraction.Passed = false }},
		{
			name:  "a blank description",
			spoil: func(d *design) { d.Description = " \n" },
			want:  []string{"the design has an empty agreed_solution_description"},
		},
		{
			name:  "hard gates with no reasons",
			spoil: func(d *design) { d.Tests = designTests{} },
			want: []string{
				"the design has an empty abstraction_test.grounds",
				"the design has an empty responsibility_alignment_test.grounds",
			},
		},
		{
			name:  "no decision",
			spoil: func(d *design) { *d = design{Description: d.Description, Tests: d.Tests} },
			want:  []string{"the design makes no decision"},
		},
		{
			name:  "an empty assumption",
			spoil: func(d *design) { d.Assumptions = []string{"Load is low.", ""} },
			want:  []string{"assumptions holds an empty entry; use an empty list for none"},
		},
		{
			name:  "a bare decision",
			spoil: func(d *design) { d.UX[0] = decision{Area: "Page", Anchor: none} },
			want:  []string{`the decision "Page" has an empty choice`, `the decision "Page" has an empty rationale`},
		},
		{
			name:  "an anchor that does not exist",
			spoil: func(d *design) { d.UX[0].Anchor = "R4" },
			want:  []string{`the decision "Page" has the anchor "R4", which is not the id of a requirement in Discovery; give one, or none`},
		},
		{
			name:  "an anchor in the Problem",
			spoil: func(d *design) { d.UX[0].Anchor = "R3" },
			want:  []string{`the decision "Page" has the anchor "R3", which is not the id of a requirement in Discovery; give one, or none`},
		},
		{
			name:  "one area in both lists",
			spoil: func(d *design) { d.UX[0].Area = "Outbox" },
			want:  []string{`two decisions have the area "Outbox"`},
		},
	})
}

func TestConfidence(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*design)
		want   string
	}{
		{name: "all anchored", change: func(*design) {}, want: "high"},
		{name: "one assumption", change: func(d *design) { d.Assumptions = []string{"a"} }, want: "high"},
		{name: "two assumptions", change: func(d *design) { d.Assumptions = []string{"a", "b"} }, want: "medium"},
		{name: "three assumptions", change: func(d *design) { d.Assumptions = []string{"a", "b", "c"} }, want: "low"},
		{name: "half anchored", change: func(d *design) { d.UX[0].Anchor = none }, want: "medium"},
		{name: "anchored in code", change: func(d *design) { d.UX[0] = decision{Anchor: none, File: "page.py:3"} }, want: "high"},
		{
			name:   "a third anchored",
			change: func(d *design) { d.UX = []decision{{Anchor: none, File: none}, {Anchor: none, File: none}} },
			want:   "low",
		},
		{name: "a hard gate fails", change: func(d *design) { d.Tests.Responsibility.Passed = false }, want: "low"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := soundDesign()
			c.change(&d)
			testkit.T{TB: t}.Equal(d.confidence(), c.want)
		})
	}
}

func TestADecisionThatCitesNothingIsAnAssumption(t *testing.T) {
	d := soundDesign()
	d.Assumptions = []string{"Load is low."}
	d.UX[0].Anchor = none
	testkit.T{TB: t}.Equal(d.assumptions(), []string{"Load is low.", "Page: A list."})
}
