package detail

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

// tierWords has none for a decision that is not classified.
var tierWords = map[string]string{tierUser: "users see it", tierSpec: "hard to undo", tierSilent: "easy to undo"}

func (s *session) researchView() gates.View {
	return gates.Markdown("research", "Research", plainResearch(s.found.Stage1))
}

var (
	analysisTitle = regexp.MustCompile(`(?i)\bECD \w+`)
	tierField     = regexp.MustCompile(`^(\W*)Tier(\W+?)\[?(USER|SPEC|SILENT)\b\]?`)
)

// plainResearch says what two terms mean, which the file keeps for other tools.
func plainResearch(text string) string {
	var b strings.Builder
	for _, line := range markdown.Scan(text) {
		words := text[line.Start:line.End]
		tier := tierField.FindStringSubmatch(words)
		switch {
		case line.Code:
		case line.Level > 0:
			words = analysisTitle.ReplaceAllString(words, "The parts, and how they work together")
		case tier != nil:
			words = tierField.ReplaceAllString(words, "${1}Impact${2}"+tierWords[tier[3]])
		}
		b.WriteString(words + "\n")
	}
	return b.String()
}

func (s *session) answersView() gates.View {
	v := gates.Table("answers", "Answers", "ID", "Item", "Answer")
	for _, r := range s.sheet.resolutions() {
		var p markdown.Page
		p.Quote(r.words())
		p.Paragraph(r.how() + ".")
		p.Labelled("In place of:", r.Instead)
		p.Labelled("The design says:", r.Against)
		v.Add(p.String(), r.ID, r.Title, r.words())
	}
	return v
}

func assumptionsView(all ...stage1.Assumption) gates.View {
	var p markdown.Page
	for _, a := range all {
		p.Heading(3, a.ID+" · "+a.Title)
		p.Raw(markdown.Quote(markdown.Inline(a.Default)))
		p.Labelled("Why:", a.Rationale)
	}
	return gates.Markdown("assumptions", "Assumptions", p.String())
}

// decisionsView gives each decision under a heading that starts with its id.
func decisionsView(id, title string, all ...stage1.Decision) gates.View {
	var p markdown.Page
	for _, d := range all {
		p.Heading(3, d.ID+" · "+d.Title)
		writeDecision(&p, d)
	}
	return gates.Markdown(id, title, p.String())
}

func triageTable(open []stage1.Decision) gates.View {
	v := gates.Table("triage", "As a table", "ID", "Decision", "Recommended", "Risk if wrong")
	for _, d := range open {
		var p markdown.Page
		writeDecision(&p, d)
		v.Add(p.String(), d.ID, titleWithTier(d), d.Option(d.Recommended).Label, d.Risk)
	}
	return v
}

func titleWithTier(d stage1.Decision) string {
	if words := tierWords[d.Tier]; words != "" {
		return d.Title + " (" + words + ")"
	}
	return d.Title
}

// writeDecision puts the advice before the options, so that a small screen shows it.
func writeDecision(p *markdown.Page, d stage1.Decision) {
	p.Paragraph(d.Context)
	p.Labelled("Recommended:", advice(d))
	p.Labelled("Risk if wrong:", cmp.Or(d.Risk, "The research does not say."))
	var options strings.Builder
	for n, o := range d.Options {
		line := o.Label + recommendedMark(d, o)
		if o.Why != "" {
			line += ": " + o.Why
		}
		fmt.Fprintf(&options, "%d. %s\n", n+1, markdown.Inline(line))
	}
	p.Raw(options.String())
}

// advice names the recommended option by its words, since a screen does not show its letter.
func advice(d stage1.Decision) string {
	label := d.Option(d.Recommended).Label
	said := recommendation(d)
	rest, startsWithLetter := strings.CutPrefix(said, d.Recommended)
	if startsWithLetter && (rest == "" || strings.ContainsAny(rest[:1], ",:.")) {
		return label + rest
	}
	return label + ". The research says: " + said
}

// backgroundViews end every gate: the acceptance criteria, and the design that the task is a slice of.
func (s *session) backgroundViews() []gates.View {
	var views []gates.View
	if criteria := s.sheet.criteria(); len(criteria) > 0 {
		views = append(views, criteriaView(criteria))
	}
	if s.input.Design != "" {
		views = append(views, gates.Markdown("design", "Design", s.input.Design))
	}
	return views
}

// workViews go with the findings about a blueprint.
func (s *session) workViews(blueprint string) []gates.View {
	return append([]gates.View{blueprintView(blueprint), s.answersView()}, s.backgroundViews()...)
}

func blueprintView(text string) gates.View { return gates.Markdown("blueprint", "Blueprint", text) }
