package solution

import (
	"testing"

	"gatehouse/internal/testkit"
)

func soundPlan() consolidation {
	c := soundChain()
	c.first.Acceptance = "One event arrives."
	return consolidation{Slices: []slice{c.first, c.second, c.closing}, Assumptions: []string{"Load is low."}}
}

func TestARecutOrdersTheSlicesAndClosesThePlan(t *testing.T) {
	for _, c := range []struct {
		name  string
		recut recut
		// want holds the ids before the closing slice.
		want []string
	}{
		{name: "nothing", want: []string{"S1", "S2"}},
		{name: "new ones go by their numbers", recut: recut{Slices: []slice{soundSlice("S10"), soundSlice("S3")}}, want: []string{"S1", "S2", "S3", "S10"}},
		{name: "one is dropped", recut: recut{Dropped: []string{"S2"}}, want: []string{"S1"}},
		{name: "the closing one is dropped", recut: recut{Dropped: []string{closingID}}, want: []string{"S1", "S2"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			base := soundPlan()
			got := c.recut.apply(base).Slices
			is.Equal(names(got), append(c.want, closingID))
			is.Equal(got[len(got)-1].DependsOn, c.want)
			is.Equal(len(settleSlices(&got, shortList)), 0)
			is.Equal(base, soundPlan())
		})
	}
}

func TestAChangedSliceKeepsTheTextsThatItLeavesEmpty(t *testing.T) {
	is := testkit.T{TB: t}
	given := slice{ID: "S1", Name: "Another part", Type: "implementation", Agent: "routine", Delivers: []string{"R2"}, WriteTargets: []string{"a.py"}}
	got := recut{Slices: []slice{given}, Assumptions: []string{"", "Shops have ids."}}.apply(soundPlan())

	want := soundPlan().Slices[0]
	want.Name = given.Name
	want.Delivers = given.Delivers
	want.WriteTargets = given.WriteTargets
	is.Equal(got.Slices[:2], []slice{want, soundPlan().Slices[1]})
	is.Equal(got.Assumptions, []string{"Load is low.", "Shops have ids."})
}

func TestAPlanThatBuildsNothingHasNoClosingSlice(t *testing.T) {
	got := recut{Dropped: []string{"S1", "S2"}}.apply(soundPlan())
	testkit.T{TB: t}.Equal(len(got.Slices), 0)
}

func TestWithNoRepositoryOnlyWholeFileNamesAreTargets(t *testing.T) {
	for target, want := range map[string]string{
		"./a/b.py":       "",
		"locales/*.json": "no repository is on show",
		"migrations/":    "that is a folder",
	} {
		t.Run(target, func(t *testing.T) {
			is := testkit.T{TB: t}
			sl := slice{ID: "S1", WriteTargets: []string{target}}
			faults := new(session).realTargets(&sl)
			if want == "" {
				is.Equal(len(faults), 0)
				is.Equal(sl.WriteTargets, []string{"a/b.py"})
				return
			}
			is.Equal(len(faults), 1)
			is.Contains(faults[0], want)
		})
	}
}

func TestARecutCanTakeOutAnAssumptionThatItWasShown(t *testing.T) {
	is := testkit.T{TB: t}
	base := soundPlan()
	is.Contains(plan{assessment: assessment{Needed: true}, consolidation: base}.lines(), "[plan_assumptions.1] Load is low.")
	made := recut{Dropped: []string{"plan_assumptions.1"}, Assumptions: []string{"Load is high."}}.apply(base)
	is.Equal(made.Assumptions, []string{"Load is high."})
}
