// Package stage1 owns the NAME-stage1.md format: a specialist's research, with its
// assumptions kept apart from the decisions that a person must make.
package stage1

import (
	"regexp"
	"slices"
	"strings"

	"gatehouse/store/format/markdown"
)

// A File is what the gate needs of a stage1 file.
type File struct {
	Title string `json:"title"`
	// Task and Criteria are empty unless the file states them.
	Task        string       `json:"task"`
	Criteria    []string     `json:"criteria"`
	Assumptions []Assumption `json:"assumptions"`
	Decisions   []Decision   `json:"decisions"`
	// Before and After are the other sections, on each side of the items.
	Before []Section `json:"-"`
	After  []Section `json:"-"`
}

// A Section is prose under a heading.
type Section struct{ Title, Body string }

// An Assumption has an obvious default.
type Assumption struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Default   string `json:"default"`
	Rationale string `json:"rationale"`
}

// A Decision could go several ways.
type Decision struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Tier is USER, SPEC, SILENT, UNCLASSIFIED or empty.
	Tier    string   `json:"tier"`
	Context string   `json:"context"`
	Options []Option `json:"options"`
	// Recommended is an option's id, and Recommendation the whole field.
	Recommended    string `json:"recommended"`
	Recommendation string `json:"recommendation"`
	Risk           string `json:"risk"`
}

// An Option has a letter for its id.
type Option struct {
	ID    string `json:"id"`
	Label string `json:"label"`
	Why   string `json:"why"`
}

// Option returns the option with that id, or the zero Option.
func (d Decision) Option(id string) Option {
	if i := slices.IndexFunc(d.Options, func(o Option) bool { return o.ID == id }); i >= 0 {
		return d.Options[i]
	}
	return Option{}
}

var suffix = regexp.MustCompile(`(?i)(^|[-_. ])stage-?1\.(md|markdown|txt)$`)

// Named reports whether a file is named as stage1 files are.
func Named(name string) bool { return suffix.MatchString(name) }

// Base returns NAME from NAME-stage1.md, or else the name without its extension.
func Base(name string) string {
	if base := suffix.ReplaceAllString(name, ""); base != name && base != "" {
		return base
	}
	if dot := strings.LastIndex(name, "."); dot > 0 {
		return name[:dot]
	}
	return name
}

// Text returns the file in its usual shape. Every string may be foreign text.
func (f File) Text(notice string) string {
	var p markdown.Page
	p.Heading(1, f.Title)
	p.Raw(notice)
	if f.Task != "" {
		p.Heading(2, "Task")
		p.Body(f.Task)
	}
	var criteria []string
	for i, c := range f.Criteria {
		criteria = append(criteria, CriterionID(i)+": "+c)
	}
	p.List(2, "Acceptance Criteria", criteria)
	prose := func(sections []Section) {
		for _, s := range sections {
			p.Heading(2, s.Title)
			p.Body(s.Body)
		}
	}
	prose(f.Before)
	if len(f.Assumptions) > 0 {
		p.Heading(2, "Assumptions")
	}
	for _, a := range f.Assumptions {
		p.Raw(a.text())
	}
	p.Heading(2, "Key Decisions")
	for _, d := range f.Decisions {
		p.Raw(d.text())
	}
	if len(f.Decisions) == 0 {
		p.Paragraph("None.")
	}
	prose(f.After)
	return p.File()
}

func field(label, value string) string {
	if value == "" {
		return ""
	}
	return "- **" + label + "**: " + markdown.Inline(value) + "\n"
}

func itemHeading(id, title string) string { return "### " + id + ": " + markdown.Inline(title) + "\n" }

func (a Assumption) text() string {
	return itemHeading(a.ID, a.Title) + field("Default", a.Default) + field("Rationale", a.Rationale)
}

func (d Decision) text() string {
	text := itemHeading(d.ID, d.Title)
	if d.Tier != "" {
		text += field("Tier", "["+d.Tier+"]")
	}
	text += field("Context", d.Context) + "- **Options**:\n"
	for _, o := range d.Options {
		text += "  - " + o.text(o.ID == d.Recommended) + "\n"
	}
	return text + field("Recommendation", d.Recommendation) + field("Risk if wrong", d.Risk)
}

// text falls back to a label in bold where the usual shape would be misread.
func (o Option) text(recommended bool) string {
	o.Label = markdown.Inline(o.Label)
	o.Why = markdown.Inline(o.Why)
	rest := ""
	if recommended {
		rest = " — recommended"
	}
	if o.Why != "" {
		rest += ": " + o.Why
	}
	usual := o.ID + ") " + o.Label + rest
	if read, _ := parseOption(usual); read == o {
		return usual
	}
	return "**(" + o.ID + ") " + strings.ReplaceAll(o.Label, "**", "") + "**" + rest
}
