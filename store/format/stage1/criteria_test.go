package stage1

import (
	"slices"
	"testing"
)

func TestCriteriaAreReadInAnyUsualShape(t *testing.T) {
	want := []string{"It is quick", "It is safe"}
	for _, section := range []string{
		"It is done when:\n\n- [ ] AC1: It is\n  quick\n- It is safe",
		"  - It is quick\n  - It is safe",
		"### Speed\n\n1. It is quick\n\n### Safety\n\n2. It is safe",
		"AC1: It is quick\n**AC2:** It is safe",
		"It is\nquick\n\nIt is safe",
		"| ID | Criterion |\n|---|---|\n| AC1 | It is quick |\n| AC2 | It is safe |",
	} {
		f, err := Parse("x", "## Acceptance Criteria\n\n"+section+"\n\n## Key Decisions\n")
		if err != nil || !slices.Equal(f.Criteria, want) {
			t.Errorf("%q gave %q, %v", section, f.Criteria, err)
		}
	}
}

func TestCriteriaInTwoShapesAreAllRead(t *testing.T) {
	for section, want := range map[string][]string{
		"AC1: It is quick\n  - in 50 ms\nAC2: It is safe":                       {"It is quick - in 50 ms", "It is safe"},
		"### AC1: It is quick\n\n- in 50 ms\n\n### AC2 — It is safe":            {"It is quick - in 50 ms", "It is safe"},
		"| ID | Test |\n|---|---|\n| AC1 | It is quick |\n\n- It is safe":       {"It is quick", "It is safe"},
		"- It is quick\n\n| ID | Test |\n|---|---|\n| AC2 | It is safe |":       {"It is quick", "It is safe"},
		"AC1: It is quick\n\n### More\n\n- It is safe\n\nAC3: It is very cheap": {"It is quick", "It is safe", "It is very cheap"},
	} {
		f, err := Parse("x", "## Acceptance Criteria\n\n"+section+"\n\n## Key Decisions\n")
		if err != nil || !slices.Equal(f.Criteria, want) {
			t.Errorf("%q gave %q, %v", section, f.Criteria, err)
		}
	}
}

func TestATaskInTwoSectionsIsReadWhole(t *testing.T) {
	f, err := Parse("x", "## Task\n\nOne.\n\n## Key Decisions\n\n## Task\n\nTwo.\n")
	if err != nil || f.Task != "One.\n\nTwo." {
		t.Errorf("got %q, %v", f.Task, err)
	}
}
