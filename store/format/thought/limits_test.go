package thought

import (
	"fmt"
	"strings"
	"testing"
)

func TestOurOwnAdditionsNeverTakeAFileOverALimit(t *testing.T) {
	const base = "# Discovery\n\n## Guiding Policy\nBe kind.\n\n## Desired Outcome\nIt works.\n\n" +
		"## Desired Solution\nBuild it.\n\n## Metrics\nOMTM: uptime\n\n## Scope\n"
	const baseRequirements = 4
	for name, c := range map[string]struct{ full, more string }{
		"requirements": {full: base + strings.Repeat("- A rule\n", MostRequirements-baseRequirements), more: "- A rule\n"},
		"size":         {full: base + strings.Repeat("x", maxSize-len(base)-1) + "\n", more: strings.Repeat("x", 2*markupRoom) + "\n"},
	} {
		var entries []string
		for i := range 200 {
			entries = append(entries, Entry(fmt.Sprintf("Is it %d?", i), "Yes.", "2026-01-02", "1a2b3c4d"))
		}
		text, err := AddPointer(c.full, "a_DESIGN")
		if err == nil {
			text, err = AppendQA(text, entries)
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Parse(name, text); err != nil {
			t.Error(err)
		}
		grown := strings.Replace(text, "## Scope\n", "## Scope\n"+c.more, 1)
		if _, err := Parse(name, grown); err == nil || !strings.Contains(err.Error(), "split the topic") {
			t.Errorf("%s: more of the operator's own text gave %v", name, err)
		}
	}
}
