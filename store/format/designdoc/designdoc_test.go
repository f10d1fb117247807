package designdoc

import (
	"reflect"
	"strings"
	"testing"
)

func TestAPlanIsReadInAnyLayout(t *testing.T) {
	want := []PR{
		{Number: 1, Title: "Base", Files: []string{"a.go"}, DependsOn: []int{}},
		{Number: 2, Title: "Next", Files: []string{}, DependsOn: []int{}},
		{Number: 3, Title: "Top", Files: []string{}, DependsOn: []int{1, 2}},
	}
	for layout, body := range map[string]string{
		"our own": PlanText(want),
		"a list": "1. **PR title**: Base\n   - **Files/components affected**: `a.go`\n" +
			"   - **Dependencies on other PRs**: None (base for PR 3)\n" +
			"2. Next\n3. **Top**\n   - Dependencies: PRs 1-2 (PR 9 would help)",
		"a table": "| PR | Title | Files | Depends on |\n|---|---|---|---|\n" +
			"| PR 1 | Base | a.go | — |\n| PR 2 | Next | | none |\n| PR 3 | Top | | 1, 2 |",
	} {
		got := Document("# T\n\n## 9. PR plan\n\n" + body + "\n").PRs()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", layout, got)
		}
	}
}

func TestAnAcceptanceCheckIsReadBack(t *testing.T) {
	want := []PR{{Number: 1, Title: "Base", Files: []string{}, DependsOn: []int{}, Description: "Small.", Acceptance: "`make test` passes."}}
	for _, body := range []string{PlanText(want), "1. Base\n   - Small.\n   - Acceptance check: `make test` passes."} {
		if got := Document("## PR Plan\n\n" + body + "\n").PRs(); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", body, got)
		}
	}
}

func FuzzAChangeSparesTheOtherSections(f *testing.F) {
	f.Add("# T\n\n## Mine\n\nWords\n\n## Open Questions\n\n- Why?\n  - So\n\n## PR Plan\n\n1. One\n")
	f.Fuzz(func(t *testing.T, text string) {
		d := Document(text)
		// None of these may panic.
		d.PRs()
		d.Questions()
		d.Stamped("x")
		if s, ok := d.Section("Mine"); ok && !strings.Contains(string(d.With(KeyDecisions, "1. New")), s.Body) {
			t.Fatalf("%q was changed", s.Body)
		}
	})
}
