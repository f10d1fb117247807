package render

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestGraphs(t *testing.T) {
	node := func(id string, after ...string) gates.Node { return gates.Node{ID: id, Label: "x", After: after} }
	for name, c := range map[string]struct {
		plan  gates.Plan
		width int
		want  []string
	}{
		"nothing": {width: 60},
		"a diamond": {
			plan:  gates.Plan{node("A"), node("B", "A"), node("C", "A"), node("D", "B", "C")},
			width: 60,
			want: []string{
				"4 in 3 waves. Critical path ◆ A → B → D",
				"",
				"    Wave 1",
				"◆   A x",
				"│   Wave 2 · 2 side by side",
				"├─◆ B x · after A",
				"● │ C x · after A",
				"│ │ Wave 3",
				"◆─╯ D x · after B, C",
			},
		},
		"a dependency that follows from another has no rail": {
			plan:  gates.Plan{node("A"), node("B", "A"), node("C", "A", "B")},
			width: 60,
			want: []string{
				"3 in 3 waves. Critical path ◆ A → B → C",
				"",
				"  Wave 1",
				"◆ A x",
				"│ Wave 2",
				"◆ B x · after A",
				"│ Wave 3",
				"◆ C x · after A, B",
			},
		},
		"three rails meet": {
			plan:  gates.Plan{node("A"), node("B"), node("C"), node("D", "A", "B", "C")},
			width: 60,
			want: []string{
				"4 in 2 waves. Critical path ◆ A → D",
				"",
				"      Wave 1 · 3 side by side",
				"◆     A x",
				"│ ●   B x",
				"│ │ ● C x",
				"│ │ │ Wave 2",
				"◆─┴─╯ D x · after A, B, C",
			},
		},
		"faults and clashes come first": {
			plan: gates.Plan{
				{ID: "A", Label: "x", Writes: []string{"f"}},
				{ID: "B", Label: "x", Writes: []string{"f"}, After: []string{"Z"}},
			},
			width: 60,
			want: []string{
				"2 in 1 wave. Critical path ◆ A",
				`! B depends on "Z", which does not exist`,
				"! A and B write f in no set order",
				"",
				"  Wave 1 · 2 side by side",
				"◆ A x",
				"● B x · after Z",
			},
		},
	} {
		t.Run(name, func(t *testing.T) { shows(t, Theme{}.View(gates.Graph(c.plan), c.width), c.want...) })
	}
}

func TestRailsGiveWayToWords(t *testing.T) {
	ids := []string{"A", "B", "C", "D", "E", "F", "G", "H", "I"}
	var plan gates.Plan
	for _, id := range ids {
		plan = append(plan, gates.Node{ID: id, Label: "x"})
	}
	blocks := Blocks(gates.Graph(append(plan, gates.Node{ID: "Z", Label: "x", After: ids})), 0)
	last := blocks[len(blocks)-1]
	shows(t, Theme{}.Pen().Draw(last, 36),
		"◆─┴─┴─┴─┴─┴─┴─┴─╯ Z x · after A, B,",
		"                  C, D, E, F, G, H,",
		"                  I",
	)
	shows(t, Theme{}.Pen().Draw(last, 35),
		"◆ Z x · after A, B, C, D, E, F, G,",
		"  H, I",
	)
}

func TestASketchIsAsWideAsItsRails(t *testing.T) {
	plan := gates.Plan{
		{ID: "S1"}, {ID: "S2", After: []string{"S1"}}, {ID: "S3", After: []string{"S1"}},
		{ID: "S4", After: []string{"S3"}}, {ID: "S5", After: []string{"S3"}}, {ID: "S6", After: []string{"S1"}},
		{ID: "S-final", After: []string{"S2", "S4", "S5", "S6"}},
	}
	lines, _ := Theme{}.Sketch(plan, "S1", 60)
	check := testkit.T{TB: t}
	check.Equal(strings.Count(strings.Join(lines, ""), "●"), len(plan))
	check.Equal(ansi.StringWidth(lines[0]), 18)
}
