package handoff

import (
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/internal/designtext"
	"gatehouse/internal/stamp"
	"gatehouse/store/format/design"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

// IsDocument reports whether a text is a design document: one with a Review line or a PR plan.
func IsDocument(text string) bool {
	if len(design.Blocks(text)) > 0 {
		return false
	}
	_, hasPlan := designdoc.Document(text).Section(designdoc.PRPlan)
	return hasPlan || stamp.Read(text).Status != stamp.Unstamped
}

// A document is the lines of a design document, without its escapes and its hidden comments.
type document []markdown.Line

// A planned document is the content of a Design.
type planned struct {
	lines document
	// planHasNotes is true if the Design's slices do not hold all that the PR Plan says.
	planHasNotes bool
}

func readDocument(from Source, text string) Design {
	text = withPlainSpaces(text)
	review := stamp.Read(text)
	d := Design{
		Source:   from,
		Topic:    strings.TrimSuffix(filepath.Base(from.Path), filepath.Ext(from.Path)),
		Session:  review.Session,
		Warnings: slices.Concat(standing(review), laterChanges(review, text)),
		noun:     "PR",
		content:  planned{lines: asWritten(text), planHasNotes: designtext.PlanHasNotes(designdoc.Document(text))},
	}
	for _, pr := range designtext.PRs(designdoc.Document(text)) {
		d.Slices = append(d.Slices, sliceOf(pr, from.Tree))
	}
	for _, fault := range d.Plan().Faults() {
		d.Warnings = append(d.Warnings, "In the PR plan, "+fault+".")
	}
	if strings.Contains(text, markdown.Scripted) {
		d.caveats = []string{scriptedCaveat}
	}
	return d
}

// withPlainSpaces takes the no-break spaces of pasted text out of the prose, where they would hide a PR's number and labels.
func withPlainSpaces(text string) string {
	lines := strings.Split(text, "\n")
	for i, l := range markdown.Scan(text) {
		if !l.Code {
			lines[i] = strings.ReplaceAll(lines[i], "\u00a0", " ")
		}
	}
	return strings.Join(lines, "\n")
}

// asWritten finds the structure first, since a line that was escaped must not become a heading.
func asWritten(text string) document {
	lines := markdown.Scan(text)
	for i, l := range lines {
		if !l.Code {
			words := strings.TrimSpace(l.Text)
			indent, _, _ := strings.Cut(l.Text, words)
			lines[i].Text = indent + unescaped(words)
			lines[i].Title = unescaped(strings.TrimSpace(l.Title))
		}
	}
	stamps := stamp.All(text)
	return slices.DeleteFunc(lines, func(l markdown.Line) bool {
		isStamp := slices.ContainsFunc(stamps, func(s stamp.Stamp) bool { return s.Start <= l.Start && l.Start < s.End })
		return isStamp || l.Text == markdown.Scripted
	})
}

// unescaped undoes the escapes of either revision's documents.
func unescaped(text string) string { return markdown.Plain(markdown.ForScreen(text)) }

func standing(review stamp.Stamp) []string {
	switch review.Status {
	case stamp.Approved:
		return nil
	case stamp.Unstamped:
		return []string{"This document has no Review line, so nothing shows that it was reviewed."}
	case stamp.PartlyReviewed:
		return []string{"Parts of this document were not reviewed. Its Review line says: " + review.Standing + "."}
	}
	return []string{"No reviewer has approved this document. Its Review line says: " + review.Standing + "."}
}

// laterChanges warns of those that the Review line does not name.
func laterChanges(review stamp.Stamp, text string) []string {
	record, _ := designdoc.Document(text).Section(designtext.Record)
	switch {
	case review.Outdated(text):
		return []string{"This document has been edited since its Review line was written, and nobody has reviewed the edits."}
	case review.Status == stamp.Approved && review.Digest == "" && strings.Contains(record.Body, "### "+designtext.AnswersHeading):
		// The line of release 0.1.0 says "approved" whatever the answers changed.
		return []string{"Answers to open questions went into this document after its review, and nobody has reviewed what they changed."}
	}
	return nil
}

func sliceOf(pr designdoc.PR, tree Tree) Slice {
	s := Slice{
		ID:          designtext.PRID(pr.Number),
		Name:        unescaped(pr.Title),
		Description: unescaped(pr.Description),
		Acceptance:  unescaped(pr.Acceptance),
	}
	for _, number := range pr.DependsOn {
		s.DependsOn = append(s.DependsOn, designtext.PRID(number))
	}
	var files []string
	for _, file := range pr.Files {
		files = append(files, markdown.Unescape(strings.ReplaceAll(file, "`", ""))) // a formatter escapes __init__.py
	}
	s.Targets, s.described = tree.targets(files)
	return s
}
