// Package designtext owns the ways to read and change a design document that somebody else may
// have written. Each change touches only the lines that it is about, and an Authorship knows
// which lines are the operator's.
package designtext

import (
	"slices"
	"strings"

	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

func sections(doc designdoc.Document) []markdown.Section {
	return markdown.Sections(string(doc), markdown.Scan(string(doc)), 2)
}

func titleOf(s markdown.Section) string { return strings.TrimSpace(s.Heading.Title) }

// named returns the sections that a title may stand for, in their order.
func named(doc designdoc.Document, title string) []markdown.Section {
	return slices.DeleteFunc(sections(doc), func(s markdown.Section) bool { return !designdoc.Same(s.Heading.Title, title) })
}

// Titled is named, but for the very title if there is one: "Design (v2)" is not "Design (v1)".
func Titled(doc designdoc.Document, title string) []markdown.Section {
	all := named(doc, title)
	exact := slices.DeleteFunc(slices.Clone(all), func(s markdown.Section) bool { return !strings.EqualFold(titleOf(s), title) })
	if len(exact) > 0 {
		return exact
	}
	return all
}

// withBody replaces all that stands under a section's heading with some blocks.
func withBody(doc designdoc.Document, s markdown.Section, blocks ...string) designdoc.Document {
	var p markdown.Page
	for _, block := range blocks {
		p.Raw(block)
	}
	head := string(doc[:s.Heading.End]) + "\n"
	return designdoc.Document(markdown.Insert(head+string(doc[s.End:]), len(head), strings.Trim(p.String(), "\n")))
}

// withNew adds a section whose title is shown as written, where designdoc would put it.
func withNew(doc designdoc.Document, title, body string) designdoc.Document {
	next := doc.With(title, body)
	s, found := next.Section(title)
	if !found {
		return next
	}
	return next[:s.Heading.Start] + designdoc.Document("## "+oneLine(title)) + next[s.Heading.End:]
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
