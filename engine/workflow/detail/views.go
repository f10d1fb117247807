package detail

import (
	"cmp"

	"gatehouse/gates"
	"gatehouse/store/format/blueprint"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

var tierWords = map[string]string{
	tierUser:         "visible to users",
	tierSpec:         "internal, and hard to undo",
	tierSilent:       "internal, and easy to undo",
	tierUnclassified: "not classified",
}

func (s *session) researchView() gates.View {
	return gates.Markdown("research", "Research", s.found.Stage1)
}

func (s *session) answersView() gates.View {
	v := gates.Table("answers", "Answers", "ID", "Item", "Answer")
	for _, r := range s.sheet.resolutions() {
		var p markdown.Page
		p.Quote(r.words())
		p.Paragraph(r.source() + ".")
		p.Labelled("In place of:", r.Instead)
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

func triageView(open []stage1.Decision) gates.View {
	v := gates.Table("triage", "Decisions", "ID", "Decision", "Recommended", "Risk if wrong")
	v.Text = "USER: users see it. SPEC: hard to undo. SILENT: easy to undo."
	for _, d := range open {
		var p markdown.Page
		writeDecision(&p, d)
		p.Labelled("Tier:", tierWords[d.Tier])
		recommended := d.Recommended + ": " + d.Option(d.Recommended).Label
		v.Add(p.String(), d.ID, titleWithTier(d), recommended, d.Risk)
	}
	return v
}

func titleWithTier(d stage1.Decision) string {
	if d.Tier == "" {
		return d.Title
	}
	return d.Title + " [" + d.Tier + "]"
}

func decisionView(d stage1.Decision) gates.View {
	var p markdown.Page
	p.Heading(3, d.ID+" · "+d.Title)
	writeDecision(&p, d)
	return gates.Markdown("decision", "Decision", p.String())
}

// writeDecision puts the advice before the options, so that a small screen shows it.
func writeDecision(p *markdown.Page, d stage1.Decision) {
	p.Paragraph(d.Context)
	p.Labelled("Recommended:", recommendation(d))
	p.Labelled("Risk if wrong:", cmp.Or(d.Risk, "The research does not say."))
	var options []string
	for _, o := range d.Options {
		line := "**" + o.ID + "** " + o.Label + recommendedMark(d, o)
		if o.Why != "" {
			line += ": " + o.Why
		}
		options = append(options, line)
	}
	p.Items(options)
}

func blueprintView(b blueprint.Blueprint) gates.View {
	return gates.Markdown("blueprint", "Blueprint", b.Text())
}
