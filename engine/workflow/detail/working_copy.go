package detail

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/internal/typedtext"
	"gatehouse/internal/workflow/shared/typedlist"
	"gatehouse/safetext"
	"gatehouse/store/format/blueprint"
	"gatehouse/store/format/stage1"
)

// The working copy is a draft as text, with no escapes and no tables. Checkers read it, and both
// the author and the operator change it. The blueprint's file is made from it at the end.

// Its headings.
const (
	taskHeading         = "Task"
	findingsHeading     = "Research Findings"
	approachHeading     = "Approach"
	choicesHeading      = "Derived Decisions"
	partsHeading        = "Deliverable Specification"
	mappingHeading      = "Acceptance Mapping"
	integrationHeading  = "Integration Points"
	openHeading         = "Open Items"
	handoffHeading      = "Producer Handoff"
	instructionsHeading = "Instructions to the Producer"
)

// The labels of the fields in its lists.
const (
	whyLabel      = "Why"
	tracedLabel   = "Traced to"
	partLabel     = "Part"
	howLabel      = "How"
	producerLabel = "Producer"
	formatLabel   = "Format"
	fileLabel     = "File"
	folderLabel   = "Folder"
)

func (d *draft) workingCopy() string {
	text := "# " + safetext.Line(d.Title) + "\n"
	for _, s := range d.sections() {
		text += "\n## " + s.title + "\n"
		if s.body != "" {
			text += "\n" + strings.TrimRight(s.body, "\n") + "\n"
		}
	}
	return text
}

func (d *draft) sections() []section {
	var choices, mapped string
	var parts []string
	for _, c := range d.Choices {
		choices += listItem(c.Choice) + "  " + listField(whyLabel, c.Rationale) + "  " + listField(tracedLabel, c.TracedTo)
	}
	for _, p := range d.Parts {
		parts = append(parts, "### "+safetext.Line(p.Title)+"\n\n"+withBoldHeadings(p.Body))
	}
	for _, c := range d.mappedCriteria() {
		mapped += listField(c.ID, c.Text) + "  " + listField(partLabel, d.Parts[c.Part-1].Title) + "  " + listField(howLabel, c.How)
	}
	h := d.Handoff
	handoff := listField(producerLabel, h.Producer) + listField(formatLabel, h.Format) +
		listField(fileLabel, h.Filename) + listField(folderLabel, h.Directory)
	return []section{
		{title: taskHeading, body: withBoldHeadings(d.Task)},
		{title: findingsHeading, body: listOf(d.Findings)},
		{title: approachHeading, body: withBoldHeadings(d.Approach)},
		{title: choicesHeading, body: choices},
		{title: partsHeading, body: strings.Join(parts, "\n\n")},
		{title: mappingHeading, body: mapped},
		{title: integrationHeading, body: listOf(d.Integration)},
		{title: openHeading, body: listOf(d.OpenItems)},
		{title: handoffHeading, body: handoff},
		{title: instructionsHeading, body: withBoldHeadings(h.Instructions)},
	}
}

// settleForEditing is settle for a draft that must also read back from its working copy.
func (d *draft) settleForEditing(b basis) []string {
	if faults := d.settle(b); len(faults) > 0 {
		return faults
	}
	d.Task = cmp.Or(b.task, d.Task)
	read, err := readWorkingCopy(d.workingCopy(), b)
	if err != nil {
		return []string{"close each code fence in the field that opens it: " + err.Error()}
	}
	*d = read
	return nil
}

// readWorkingCopy returns the draft that a text stands for. It refuses any text that would have no place in it.
func readWorkingCopy(text string, b basis) (draft, error) {
	top, sections := splitAt(2, typedtext.Clean(text))
	title, isTitle := strings.CutPrefix(top, "# ")
	if !isTitle || strings.Contains(title, "\n") {
		return draft{}, fmt.Errorf(`the text must start with "# " and the title, and have nothing else above "## %s"`, taskHeading)
	}
	bodies, err := byHeading(sections)
	if err != nil {
		return draft{}, err
	}
	d := draft{
		Title:       strings.TrimSpace(title),
		Task:        withBoldHeadings(bodies[taskHeading]),
		Findings:    typedlist.Items(bodies[findingsHeading]),
		Approach:    bodies[approachHeading],
		Integration: typedlist.Items(bodies[integrationHeading]),
		OpenItems:   typedlist.Items(bodies[openHeading]),
	}
	d.readMapping(bodies[mappingHeading])
	err = cmp.Or(
		d.readChoices(bodies[choicesHeading], b.traces()),
		d.readParts(bodies[partsHeading]),
		d.readHandoff(bodies[handoffHeading], bodies[instructionsHeading]),
	)
	if err != nil {
		return draft{}, err
	}
	b.criteria = nil // the text's own count
	if faults := d.settle(b); len(faults) > 0 {
		return draft{}, errors.New(strings.Join(faults, "; "))
	}
	return d, nil
}

func byHeading(sections []section) (map[string]string, error) {
	var known []string
	for _, s := range new(draft).sections() {
		known = append(known, s.title)
	}
	bodies := map[string]string{}
	for _, s := range sections {
		i := slices.IndexFunc(known, func(title string) bool { return strings.EqualFold(title, s.title) })
		if i < 0 {
			return nil, fmt.Errorf(`a blueprint has no section %q; make it a "### " part under "## %s"`, s.title, partsHeading)
		}
		if _, isRepeated := bodies[known[i]]; isRepeated {
			return nil, fmt.Errorf("the section %q is there twice; make one of them", s.title)
		}
		bodies[known[i]] = s.body
	}
	return bodies, nil
}

func (d *draft) readChoices(text string, traces []string) error {
	for _, e := range typedlist.Entries(text, whyLabel, tracedLabel) {
		if !slices.Contains(traces, e.Fields[tracedLabel]) || e.Fields[whyLabel] == "" {
			return fmt.Errorf(`the decision %q needs a line "  - %s: …", and a line "  - %s: " with one of %s`,
				agent.Shorten(e.Words, 60), whyLabel, tracedLabel, strings.Join(traces, ", "))
		}
		d.Choices = append(d.Choices, ownChoice{Choice: e.Words, Rationale: e.Fields[whyLabel], TracedTo: e.Fields[tracedLabel]})
	}
	return nil
}

func (d *draft) readParts(text string) error {
	top, parts := splitAt(3, text)
	if top != "" {
		return fmt.Errorf(`%q is in no part of the deliverable; put a "### " heading above it`, agent.Shorten(top, 60))
	}
	for _, p := range parts {
		d.Parts = append(d.Parts, part{Title: p.title, Body: p.body})
	}
	return nil
}

// readMapping numbers the criteria afresh, so that one can be added or taken out anywhere.
func (d *draft) readMapping(text string) {
	for i, e := range typedlist.Entries(text, partLabel, howLabel) {
		d.Criteria = append(d.Criteria, withoutCriterionID(e.Words))
		d.Mapping = append(d.Mapping, mapping{Criterion: stage1.CriterionID(i), Part: e.Fields[partLabel], How: e.Fields[howLabel]})
	}
}

func (d *draft) readHandoff(text, instructions string) error {
	for _, e := range typedlist.Entries(text, producerLabel, formatLabel, fileLabel, folderLabel) {
		if e.Words != "" {
			return fmt.Errorf(`%q is no field of the hand-off; move it under "## %s"`, agent.Shorten(e.Words, 60), instructionsHeading)
		}
		d.Handoff = blueprint.Handoff{
			Producer: e.Fields[producerLabel], Format: e.Fields[formatLabel],
			Filename: e.Fields[fileLabel], Directory: e.Fields[folderLabel], Instructions: instructions,
		}
	}
	return nil
}
