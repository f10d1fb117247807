package solution

import (
	"testing"

	"gatehouse/internal/testkit"
)

func reworkable() elaboration {
	e := soundElaboration()
	e.Design = editable()
	e.ChangeLog = []string{"The page came from c2."}
	return e
}

func TestAReworkKeepsWhatItDoesNotGive(t *testing.T) {
	lease := decision{Area: "Leases", Choice: "A minute.", Rationale: "Workers die.", Anchor: "R1", File: none}
	movedPage := decision{Area: "Page", Choice: "An API.", Rationale: "Shops script it.", Anchor: "R2", File: none}
	for _, c := range []struct {
		name   string
		rework rework
		want   func(*elaboration)
	}{
		{name: "nothing", want: func(*elaboration) {}},
		{
			name:   "a new decision goes last",
			rework: rework{Architecture: []decision{lease}},
			want:   func(e *elaboration) { e.Design.Architecture = append(e.Design.Architecture, lease) },
		},
		{
			name:   "an empty text keeps the old one",
			rework: rework{Architecture: []decision{{Area: "Outbox", Choice: "Two tables.", Anchor: "R1", File: none}}},
			want:   func(e *elaboration) { e.Design.Architecture[0].Choice = "Two tables." },
		},
		{
			name:   "a decision moves to the other list",
			rework: rework{Architecture: []decision{movedPage}},
			want: func(e *elaboration) {
				e.Design.Architecture = append(e.Design.Architecture, movedPage)
				e.Design.UX = nil
			},
		},
		{
			name:   "what is dropped leaves the map too",
			rework: rework{Dropped: []string{"page", "The table"}},
			want: func(e *elaboration) {
				e.Design.UX = nil
				e.Design.Sketches = nil
				e.Coverage[1].Decisions = nil
			},
		},
		{
			name:   "a hard gate",
			rework: rework{HardGates: []gateEdit{{Test: responsibilityTest, hardTest: hardTest{Reasoning: "The page sends."}}}},
			want:   func(e *elaboration) { e.Design.Tests.Responsibility = hardTest{Reasoning: "The page sends."} },
		},
		{
			name:   "a row that is pulled from nowhere counts as added",
			rework: rework{Coverage: []mapping{{Requirement: "R1", Decisions: []string{"Outbox"}, Status: pulled, From: none}}},
			want:   func(e *elaboration) { e.Coverage[0].Status = added },
		},
		{
			name:   "the change log carries on",
			rework: rework{ChangeLog: []string{"Nothing needed changing."}},
			want:   func(e *elaboration) { e.ChangeLog = append(e.ChangeLog, "Nothing needed changing.") },
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			base := reworkable()
			got, faults := c.rework.apply(base)
			is.Equal(len(faults), 0)
			want := reworkable()
			c.want(&want)
			is.Equal(got.work(shortList), want.work(shortList))
			is.Equal(got.ChangeLog, want.ChangeLog)
			is.Equal(base, reworkable())
		})
	}
}

func TestReworkFaults(t *testing.T) {
	faults := func(r *rework) []string {
		_, faults := r.apply(reworkable())
		return faults
	}
	runFaultCases(t, func() rework { return rework{} }, faults, []faultCase[rework]{
		{
			name:  "dropping what is not there",
			spoil: func(r *rework) { r.Dropped = []string{"Broker"} },
			want:  []string{`dropped names "Broker", which is neither the area of a decision nor the title of a sketch`},
		},
		{
			name:  "one area in both lists",
			spoil: func(r *rework) { *r = rework{Architecture: []decision{{Area: "Page"}}, UX: []decision{{Area: "Page"}}} },
			want:  []string{"the reply lists Page more than once"},
		},
		{
			name:  "two sketches with one title",
			spoil: func(r *rework) { r.Sketches = []sketch{{Title: "Job"}, {Title: "Job"}} },
			want:  []string{"sketches lists Job more than once"},
		},
	})
}

func TestDroppingANameTakesOutOnlyOnePiece(t *testing.T) {
	is := testkit.T{TB: t}
	base := reworkable()
	base.Design.Sketches[0].Title = "Page"

	made, faults := rework{Dropped: []string{"Page"}}.apply(base)
	is.Equal(len(faults), 0)
	is.Equal(len(made.Design.UX), 0)
	is.Equal(made.Design.Sketches, base.Design.Sketches)

	made, faults = rework{Dropped: []string{"sketch: Page"}}.apply(base)
	is.Equal(len(faults), 0)
	is.Equal(made.Design.UX, base.Design.UX)
	is.Equal(len(made.Design.Sketches), 0)
}
