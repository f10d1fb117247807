package design

import "gatehouse/store/format/markdown"

// The headings of the sections that record format 2 adds.
const (
	SketchesTitle             = "Data and Interfaces"
	BehaviourChangesTitle     = "Changes to Existing Behaviour"
	FailureAndRollbackTitle   = "Failure and Rollback"
	RejectedAlternativesTitle = "Rejected Alternatives"
	KnownLimitsTitle          = "Known Limits"
	TestPlanTitle             = "Test Plan"
	RulingsTitle              = "Operator's Rulings"

	findingsTitle = "Findings"
)

// A listSection is a heading, and the field that holds the plain list under it.
type listSection struct {
	title string
	items *[]string
}

// listSections are in the order of the file.
func (a *Alternative) listSections() []listSection {
	return []listSection{
		{title: BehaviourChangesTitle, items: &a.BehaviourChanges},
		{title: FailureAndRollbackTitle, items: &a.FailureAndRollback},
		{title: RejectedAlternativesTitle, items: &a.RejectedAlternatives},
		{title: KnownLimitsTitle, items: &a.KnownLimits},
		{title: TestPlanTitle, items: &a.TestPlan},
		{title: RulingsTitle, items: &a.Rulings},
	}
}

// extendedParts returns those of format 2's sections on the design itself that are not empty.
func (a Alternative) extendedParts() string {
	if !a.extended() {
		return ""
	}
	text := ""
	if len(a.Sketches) > 0 {
		text += part(SketchesTitle, SketchList(a.Sketches))
	}
	for _, s := range a.listSections() {
		if len(*s.items) > 0 {
			text += part(s.title, List(Entries(*s.items)))
		}
	}
	return text
}

// readExtended reads the lines under a heading, if that is one of format 2's.
func (a *Alternative) readExtended(title string, lines []markdown.Line) {
	if !a.extended() {
		return
	}
	name := markdown.Name(title)
	switch name {
	case markdown.Name(SketchesTitle):
		a.Sketches = readSketches(lines)
	case markdown.Name(findingsTitle):
		a.Findings = readList(lines)
	}
	for _, s := range a.listSections() {
		if name == markdown.Name(s.title) {
			*s.items = texts(readList(lines))
		}
	}
}
