package gates_test

import (
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// node takes the ids that it comes after with spaces between.
func node(id, after string, writes ...string) gates.Node {
	return gates.Node{ID: id, After: strings.Fields(after), Writes: writes}
}

func TestWavesAndTheCriticalPath(t *testing.T) {
	for name, c := range map[string]struct {
		plan     gates.Plan
		waves    [][]string
		critical []string
	}{
		"nothing": {},
		"no order": {
			plan:     gates.Plan{node("A", ""), node("B", "")},
			waves:    [][]string{{"A", "B"}},
			critical: []string{"A"},
		},
		"a chain that is listed backwards": {
			plan:     gates.Plan{node("C", "B"), node("B", "A"), node("A", "")},
			waves:    [][]string{{"A"}, {"B"}, {"C"}},
			critical: []string{"A", "B", "C"},
		},
		"a short way and a long way": {
			plan:     gates.Plan{node("A", ""), node("B", ""), node("C", "B"), node("D", "A C")},
			waves:    [][]string{{"A", "B"}, {"C"}, {"D"}},
			critical: []string{"B", "C", "D"},
		},
		"a dependency that does not exist": {
			plan:     gates.Plan{node("A", "Z")},
			waves:    [][]string{{"A"}},
			critical: []string{"A"},
		},
		"a cycle loses no node": {
			plan:     gates.Plan{node("A", "B"), node("B", "A")},
			waves:    [][]string{{"B"}, {"A"}},
			critical: []string{"B", "A"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			var waves [][]string
			for _, wave := range c.plan.Waves() {
				waves = append(waves, wave.IDs())
			}
			check.Equal(waves, c.waves)
			check.Equal(c.plan.CriticalPath(), c.critical)
		})
	}
}

func TestAPlansFaults(t *testing.T) {
	for name, c := range map[string]struct {
		plan gates.Plan
		want []string
	}{
		"a diamond":             {plan: gates.Plan{node("A", ""), node("B", "A"), node("C", "A"), node("D", "B C")}},
		"a repeated id":         {plan: gates.Plan{node("A", ""), node("A", "")}, want: []string{`the id "A" is used twice`}},
		"an unknown dependency": {plan: gates.Plan{node("A", "Z")}, want: []string{`A depends on "Z", which does not exist`}},
		"a node after itself":   {plan: gates.Plan{node("A", "A")}, want: []string{"the dependencies form a cycle: A → A"}},
		"a repeated dependency": {
			plan: gates.Plan{node("A", ""), node("B", "A A")},
			want: []string{"B lists A twice among its dependencies"},
		},
		"a cycle without what leads to it": {
			plan: gates.Plan{node("A", "B"), node("B", "C"), node("C", "B")},
			want: []string{"the dependencies form a cycle: B → C → B"},
		},
	} {
		t.Run(name, func(t *testing.T) { testkit.T{TB: t}.Equal(c.plan.Faults(), c.want) })
	}
}

func TestClashes(t *testing.T) {
	for name, c := range map[string]struct {
		plan gates.Plan
		want []string
	}{
		"different files":          {plan: gates.Plan{node("A", "", "x"), node("B", "", "y")}},
		"one node names it twice":  {plan: gates.Plan{node("A", "", "x", "x")}},
		"an order through another": {plan: gates.Plan{node("A", "", "x"), node("B", "A"), node("C", "B", "x")}},
		"only those with no order": {
			plan: gates.Plan{node("A", "", "x"), node("B", "A", "x"), node("C", "A", "x")},
			want: []string{"B and C write x in no set order"},
		},
		"files in the plan's order": {
			plan: gates.Plan{node("A", "", "y", "x"), node("B", "", "x", "y"), node("C", "", "y")},
			want: []string{"A, B and C write y in no set order", "A and B write x in no set order"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, clash := range c.plan.Clashes() {
				got = append(got, clash.String())
			}
			testkit.T{TB: t}.Equal(got, c.want)
		})
	}
}
