package handoff

import (
	"cmp"
	"path/filepath"
	"regexp"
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

// A chapter is a heading with the lines under it. The lines before the first heading have no title.
type chapter struct {
	title string
	lines document
}

func (doc document) chapters(level int) []chapter {
	all := []chapter{{}}
	for _, l := range doc {
		if l.Level > 0 && l.Level <= level {
			all = append(all, chapter{title: l.Title})
			continue
		}
		last := &all[len(all)-1]
		last.lines = append(last.lines, l)
	}
	return all
}

// section moves the chapter's own headings down, to below those of a brief.
func (c chapter) section() section {
	const deepest = 6
	var lines []string
	for _, l := range c.lines {
		if l.Level > 0 {
			l.Text = strings.Repeat("#", min(l.Level+1, deepest)) + " " + l.Title
		}
		lines = append(lines, l.Text)
	}
	return section{title: cmp.Or(c.title, "Opening"), text: strings.Join(lines, "\n")}
}

var (
	purposeTitle      = regexp.MustCompile(`^(?:overview|summary|background|motivation|problem|context|goals?|requirements)\b`)
	leftOutTitle      = regexp.MustCompile(`^(?:non ?goals?|out of scope|rejected alternatives)\b`)
	alternativesTitle = regexp.MustCompile(`^(?:considered )?alternatives\b`)
	rulingTitle       = regexp.MustCompile(`\b(?:rulings?|answers?|comments?|hand|operator)\b`)
	testTitle         = regexp.MustCompile(`^(?:test|verification)`)
	nonGoalsLabel     = regexp.MustCompile(`(?i)^[#*_\s]*(?:non.?goals?|out of scope)[*_:\s]*$`)
)

// tell drops nothing but the other PRs' details, because a document does not say which of its parts each PR needs.
func (doc planned) tell(d Design, _ Slice) telling {
	var t telling
	var why, rulings, findings, decisions, questions, tests, rest []section
	for _, c := range doc.lines.chapters(2) {
		name := markdown.Name(c.title)
		switch {
		case designdoc.Same(c.title, designdoc.PRPlan) && len(d.Slices) > 0 && !doc.planHasNotes:
		case designdoc.Same(c.title, designdoc.KeyDecisions):
			decisions = append(decisions, c.section())
		case designdoc.Same(c.title, designdoc.OpenQuestions):
			questions = append(questions, c.section())
		case designdoc.Same(c.title, designtext.Record):
			ruled, found := c.reviewRecord()
			rulings = append(rulings, ruled...)
			findings = append(findings, found...)
		case designdoc.Same(c.title, designtext.EarlierRecord): // its rulings hold, and its findings are about another version
			ruled, _ := c.reviewRecord()
			rulings = append(rulings, ruled...)
		case alternativesTitle.MatchString(name):
			weighed := c.section()
			weighed.lead = "The design weighed these. One that it says was chosen is in scope."
			t.outOfScope = append(t.outOfScope, weighed)
		case leftOutTitle.MatchString(name):
			t.outOfScope = append(t.outOfScope, c.section())
		case purposeTitle.MatchString(name):
			goals, nonGoals := c.cutAtNonGoals()
			why = append(why, goals.section())
			t.outOfScope = append(t.outOfScope, nonGoals.section())
		case testTitle.MatchString(name):
			tests = append(tests, c.section())
		default:
			rest = append(rest, c.section())
		}
	}
	t.bearing = []section{
		{title: "Why", under: why},
		{title: "The operator's rulings, comments and edits", lead: rulingsLead, under: rulings},
		{title: "Decisions to carry out", lead: "The document does not say which PR each bears on, so all are here.", text: texts(decisions)},
		{title: "Test plan", lead: "This is for the whole design. Take what applies.", text: texts(tests)},
		{title: "Open questions", lead: "If one that has no answer bears on this work, ask, and do not guess.", text: texts(questions)},
		{title: "What the review left", under: findings},
	}
	t.rest = []section{{
		title: "Included in case it bears on this work",
		lead:  "This is the rest of the document. It holds for every PR.",
		under: rest,
	}}
	return t
}

// texts joins sections that need no headings, and leaves out one that only says "None."
func texts(all []section) string {
	var bodies []string
	for _, s := range all {
		body := strings.Trim(s.text, "\n")
		if markdown.Name(body) != "none" {
			bodies = append(bodies, body)
		}
	}
	return paragraphs(bodies...)
}

// reviewRecord tells what the operator said from what the reviewer did.
func (c chapter) reviewRecord() (rulings, findings []section) {
	for _, part := range c.lines.chapters(3) {
		switch {
		case part.title == designtext.ReplacedHeading: // the design no longer says this
		case rulingTitle.MatchString(markdown.Name(part.title)):
			rulings = append(rulings, part.section())
		default:
			findings = append(findings, part.section())
		}
	}
	return rulings, findings
}

// cutAtNonGoals takes them out of a chapter such as "Goals and Non-Goals". Under a heading they
// end with its section, and under a label at the next heading or label.
func (c chapter) cutAtNonGoals() (goals, nonGoals chapter) {
	start := slices.IndexFunc(c.lines, func(l markdown.Line) bool { return !l.Code && nonGoalsLabel.MatchString(l.Text) })
	if start < 0 {
		return c, chapter{}
	}
	after := c.lines[start+1:]
	level := c.lines[start].Level
	end := slices.IndexFunc(after, func(l markdown.Line) bool {
		if level > 0 {
			return l.Level > 0 && l.Level <= level
		}
		return l.Level > 0 || !l.Code && boldLabel.MatchString(l.Text)
	})
	if end < 0 {
		end = len(after)
	}
	goals = chapter{title: c.title, lines: slices.Concat(c.lines[:start], after[end:])}
	return goals, chapter{title: "Non-Goals", lines: after[:end]}
}

var boldLabel = regexp.MustCompile(`^\*\*[^*]+\*\*:?$`)
