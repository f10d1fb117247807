package handoff

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gatehouse/internal/designtext"
	"gatehouse/store/format/designdoc"
	"gatehouse/store/format/markdown"
)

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
