package solution

import (
	"fmt"
	"slices"
	"strings"
)

// A section is a list of a design's entries, under the name that labels them.
type section struct {
	name    string
	entries *[]string
}

// sections returns those of d. The description's entries are its paragraphs.
func (d *design) sections(paragraphs *[]string) []section {
	*paragraphs = strings.Split(d.Description, "\n\n")
	return []section{
		{name: "description", entries: paragraphs},
		{name: "behaviour_changes", entries: &d.Changes},
		{name: "failure_and_rollback", entries: &d.Failure},
		{name: "rejected_alternatives", entries: &d.Rejected},
		{name: "known_limits", entries: &d.Limits},
		{name: "test_plan", entries: &d.TestPlan},
		{name: "assumptions", entries: &d.Assumptions},
	}
}

// A testNote is what a design says to one of the tests that are no hard gate.
type testNote struct {
	name string
	text *string
}

func (t *designTests) notes() []testNote {
	return []testNote{
		{name: "evolution_test", text: &t.Evolution.Notes},
		{name: "communications_patterns_test", text: &t.Communications.Notes},
		{name: "data_connectedness_test", text: &t.Connectedness.Notes},
		{name: "data_variations_test", text: &t.Variations.Notes},
	}
}

// labelled returns the design as models are shown it, with a name for each piece that can be changed.
func (d design) labelled() string {
	var b strings.Builder
	var paragraphs []string
	all := d.sections(&paragraphs)
	all[0].write(&b)
	writeDecisions(&b, "architecture_decisions", d.Architecture)
	writeDecisions(&b, "ux_decisions", d.UX)
	for _, sk := range d.Sketches {
		fmt.Fprintf(&b, "\n[sketch] title: %s · language: %s\n%s\n", sk.Title, sk.Language, sk.Code)
	}
	for _, sec := range all[1:] {
		sec.write(&b)
	}
	fmt.Fprintf(&b, "\n[%s] %s: %s\n", abstractionTest, d.Tests.Abstraction.standing(), d.Tests.Abstraction.Reasoning)
	fmt.Fprintf(&b, "[%s] %s: %s\n", responsibilityTest, d.Tests.Responsibility.standing(), d.Tests.Responsibility.Reasoning)
	for _, note := range d.Tests.notes() {
		fmt.Fprintf(&b, "[%s] %s\n", note.name, *note.text)
	}
	return b.String()
}

func (sec section) write(b *strings.Builder) {
	b.WriteString("\n")
	for i, text := range *sec.entries {
		fmt.Fprintf(b, "[%s.%d] %s\n", sec.name, i+1, text)
	}
}

func writeDecisions(b *strings.Builder, name string, decisions []decision) {
	for _, dec := range decisions {
		fmt.Fprintf(b, "\n[%s] area: %s\nchoice: %s\nrationale: %s\nanchor: %s · file_anchor: %s\n",
			name, dec.Area, dec.Choice, dec.Rationale, dec.Anchor, dec.File)
	}
}

func (d design) exhibit() exhibit { return exhibit{Name: "design", Text: d.labelled()} }

// work shows the design and its coverage map.
func (e elaboration) work(list checklist) string {
	return work(e.Design.exhibit(), exhibit{Name: "coverage map", Text: e.labelledCoverage(list)})
}

// labelledCoverage returns the coverage map, and names the requirements that it lacks.
func (e elaboration) labelledCoverage(list checklist) string {
	var b strings.Builder
	missing := list.ids()
	for _, m := range e.Coverage {
		fmt.Fprintf(&b, "%s, %s: %s (decisions: %s)\n", m.Requirement, m.Status, m.How, strings.Join(m.Decisions, "; "))
		missing = slices.DeleteFunc(missing, func(id string) bool { return id == m.Requirement })
	}
	if len(missing) > 0 {
		fmt.Fprintf(&b, "Rows are missing for %s.\n", strings.Join(missing, ", "))
	}
	return b.String()
}
