package solution

import (
	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/store/format/markdown"
)

// An answeredPlan is the last that the operator saw of the slices, which the next round is compared with.
type answeredPlan struct {
	answer gates.Answer
	// plan is the one that they answered about, with any edits that they made to it.
	plan  sheet.Plan
	edits []sheet.Change
}

func (a answeredPlan) exists() bool { return a.answer.Choice() != "" }

// changesView says in sentences what has become of the plan, and what the operator said of it.
func (a answeredPlan) changesView(now plan) gates.View {
	var p markdown.Page
	if len(a.edits) > 0 {
		p.Heading(2, "You changed")
		writeChanges(&p, a.edits)
	}
	others := sheet.Infer(a.plan, now.sheet())
	switch {
	case len(others) > 0 && len(a.edits) > 0:
		p.Heading(2, "A model then changed")
	case len(others) > 0:
		p.Heading(2, "Since the last round")
	case len(a.edits) == 0:
		p.Paragraph("Nothing has changed.")
	}
	writeChanges(&p, others)
	if !now.Needed && len(a.edits)+len(others) > 0 {
		p.Paragraph("No slices are left, so the design is built in one piece.")
	}

	said := a.answer
	if said.Choice() == edit {
		said.Text = ""
	}
	if feedback := said.Feedback(); feedback != "" {
		p.Heading(2, "You said")
		p.Quote(feedback)
	}
	view := gates.Markdown("changes", "Changes", p.String())
	view.Comments = said.AsComments()
	return view
}

func writeChanges(p *markdown.Page, changes []sheet.Change) {
	for _, c := range changes {
		p.Paragraph(c.Sentence + ".")
		p.Items(c.Details())
	}
}
