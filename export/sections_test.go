package export_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"gatehouse/export"
	"gatehouse/store/format/design"
)

func extendedProject(t *testing.T) *project {
	p := newProject(t)
	p.design.Format = 2
	p.design.Sketches = []design.Sketch{{Title: "The row", Language: "yaml", Code: "# <id>\n- id: 1"}}
	p.design.BehaviourChanges = []string{"Sending is later."}
	p.design.FailureAndRollback = []string{"Drop the table."}
	p.design.RejectedAlternatives = []string{"A broker is too much."}
	p.design.KnownLimits = []string{"No ordering."}
	p.design.TestPlan = []string{"Kill the worker."}
	p.design.Rulings = []string{"Keep a week."}
	p.design.Findings = []design.Entry{{Text: "A race was mended."}}
	p.design.Slices[0].Acceptance = "A row outlives a crash."
	p.design.Slices[2].Acceptance = "All tests pass."
	return p
}

func joined(files map[string]string) string {
	return strings.Join(slices.Collect(maps.Values(files)), "\n")
}

func TestEachFormatCarriesWhatRecordFormat2Adds(t *testing.T) {
	const fenced = "The row\n\n  ```yaml\n  # <id>\n  - id: 1\n  ```\n"
	common := []string{
		"Sending is later.", "Drop the table.", "A broker is too much.", "No ordering.", "Kill the worker.", "Keep a week.",
		"A row outlives a crash.", "All tests pass.",
	}
	p := extendedProject(t)
	for format, own := range map[string][]string{
		"adr":      {fenced, "* Neutral, because existing behaviour changes: Sending"},
		"speckit":  {fenced, "**Independent Test**: A row outlives", "### Edge Cases\n\n- Drop"},
		"openspec": {fenced, "- [ ] 1.2 Verify its acceptance: A row", "## Migration Plan\n\n- Drop"},
		"issues":   {fenced, "**Acceptance:** A row"},
		"json":     {`"language": "yaml"`, `"acceptance": "A row`, "A race was mended."},
	} {
		text := joined(p.export(format))
		for _, want := range slices.Concat(common, own) {
			if !strings.Contains(text, want) {
				t.Errorf("%s lacks %q:\n%s", format, want, text)
			}
		}
	}
}

func TestEmptySectionsAddNothingToAnExport(t *testing.T) {
	p := newProject(t)
	for _, format := range export.Formats {
		p.design.Format = 1
		want := p.export(format)
		p.design.Format = 2
		p.Equal(p.export(format), want)
	}
}
