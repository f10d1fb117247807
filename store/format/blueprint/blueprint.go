// Package blueprint owns the nine-section blueprint: enough detail for a producer to
// build from, deciding nothing.
package blueprint

import (
	"fmt"
	"strings"

	"gatehouse/store/format/markdown"
)

// sections are numbered from 1, in this order.
var sections = []struct {
	title string
	write func(Blueprint, *markdown.Page)
}{
	{title: "Task Reference", write: Blueprint.task},
	{title: "Research Findings", write: func(b Blueprint, p *markdown.Page) { itemsOrNone(p, b.Findings) }},
	{title: "Approach", write: func(b Blueprint, p *markdown.Page) { p.Body(b.Approach) }},
	{title: "Decisions Made", write: Blueprint.decisions},
	{title: "Deliverable Specification", write: Blueprint.deliverable},
	{title: "Acceptance Mapping", write: Blueprint.mapping},
	{title: "Integration Points", write: func(b Blueprint, p *markdown.Page) { itemsOrNone(p, b.Integration) }},
	{title: "Open Items", write: func(b Blueprint, p *markdown.Page) { itemsOrNone(p, b.OpenItems) }},
	{title: "Producer Handoff", write: Blueprint.handoff},
}

// A Blueprint may hold foreign text in every string.
type Blueprint struct {
	Title, Task string
	// Notes are lines on where it came from and how it was checked.
	Notes    []string
	Scripted bool
	Criteria []Criterion
	Findings []string
	Approach string
	// Answers are the operator's, and Derived what follows from them.
	Answers  []Answer
	Comments []string
	Derived  []Derived
	Parts    []Part
	// Integration and OpenItems may be empty.
	Integration, OpenItems []string
	Handoff                Handoff
}

// A Criterion says which part of the deliverable, counted from 1, satisfies it.
type Criterion struct {
	ID, Text, How string
	Part          int
}

// An Answer is a row of the table of the operator's decisions.
type Answer struct{ ID, Title, Resolution, Source string }

// A Derived choice was made by the blueprint's author.
type Derived struct{ Choice, Rationale, TracedTo string }

// A Part is one piece of the deliverable.
type Part struct{ Title, Body string }

// A Handoff tells the producer what to make.
type Handoff struct {
	Producer     string `json:"producer" jsonschema:"who builds it, such as code-writer or technical-writer"`
	Format       string `json:"output_format"`
	Filename     string `json:"output_filename" jsonschema:"the main file; no test file"`
	Directory    string `json:"output_directory" jsonschema:"relative to the repository"`
	Instructions string `json:"instructions" jsonschema:"the order to build in, and what to verify first"`
}

// Text returns the file.
func (b Blueprint) Text() string {
	var p markdown.Page
	p.Heading(1, "Blueprint: "+b.Title)
	if b.Scripted {
		p.Raw(markdown.Scripted)
	}
	for i, s := range sections {
		p.Raw(fmt.Sprintf("## %d. %s", i+1, s.title))
		s.write(b, &p)
	}
	return p.File()
}

func itemsOrNone(p *markdown.Page, items []string) {
	if len(items) == 0 {
		p.Paragraph("None.")
		return
	}
	p.Items(items)
}

func (c Criterion) label() string { return c.ID + ": " + c.Text }

func (b Blueprint) task(p *markdown.Page) {
	var criteria []string
	for _, c := range b.Criteria {
		criteria = append(criteria, c.label())
	}
	p.Body(b.Task)
	p.List(3, "Acceptance Criteria", criteria)
	p.List(3, "Sources and Checks", b.Notes)
}

func (b Blueprint) decisions(p *markdown.Page) {
	p.Heading(3, "By the Operator")
	if len(b.Answers) == 0 {
		p.Paragraph("The research left nothing to decide.")
	} else {
		rows := [][]string{{"ID", "Decision", "Resolution", "Source"}}
		for _, a := range b.Answers {
			rows = append(rows, []string{a.ID, a.Title, a.Resolution, a.Source})
		}
		p.Table(rows...)
	}
	p.List(3, "The Operator's Comments", b.Comments)
	if len(b.Derived) > 0 {
		rows := [][]string{{"Decision", "Rationale", "Traced to"}}
		for _, d := range b.Derived {
			rows = append(rows, []string{d.Choice, d.Rationale, d.TracedTo})
		}
		p.Heading(3, "Derived")
		p.Table(rows...)
	}
}

// partTitle numbers a part, counted from 1, within the fifth section.
func (b Blueprint) partTitle(n int) string { return fmt.Sprintf("5.%d %s", n, b.Parts[n-1].Title) }

func (b Blueprint) deliverable(p *markdown.Page) {
	for i, part := range b.Parts {
		p.Heading(3, b.partTitle(i+1))
		p.Body(part.Body)
	}
}

func (b Blueprint) mapping(p *markdown.Page) {
	rows := [][]string{{"Criterion", "Blueprint section", "How addressed"}}
	for _, c := range b.Criteria {
		rows = append(rows, []string{c.label(), b.partTitle(c.Part), c.How})
	}
	p.Table(rows...)
}

func (b Blueprint) handoff(p *markdown.Page) {
	h := b.Handoff
	p.Items([]string{
		"producer: " + h.Producer,
		"output_format: " + h.Format,
		"output_filename: " + h.Filename,
		"output_directory: " + h.Directory,
	})
	p.Body(h.Instructions)
}

// Faults returns what keeps a blueprint's text from being whole.
func Faults(text string) []string {
	bodies := map[string]string{}
	for _, s := range markdown.Sections(text, markdown.Scan(text), 2) {
		bodies[markdown.Name(s.Heading.Title)] = strings.TrimSpace(s.Body)
	}
	var faults []string
	for i, s := range sections {
		if bodies[strings.ToLower(s.title)] == "" {
			faults = append(faults, fmt.Sprintf("section %d, %s, is missing or empty", i+1, s.title))
		}
	}
	return faults
}
