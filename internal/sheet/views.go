package sheet

import (
	"cmp"
	"slices"
	"strings"

	"gatehouse/gates"
)

// Title returns the field's name as a label.
func (f Field) Title() string { return strings.ToUpper(string(f[:1])) + string(f[1:]) }

// Table returns a view of the plan that an operator has not sent yet. Its rows have no links.
func (p Plan) Table(id, title string) gates.View {
	if len(p) == 0 {
		return gates.Markdown(id, title, "There are no slices, so the work is built in one piece.")
	}
	v := gates.Table(id, title, "ID", Name.Title(), DependsOn.Title(), Model.Title())
	for _, s := range p {
		var detail strings.Builder
		for _, f := range append(Fields(), Name) {
			detail.WriteString("**" + f.Title() + ":** " + cmp.Or(s.Value(f), none) + "\n\n")
		}
		after := s.Value(DependsOn)
		if s.Closes() {
			after = "all"
		}
		v.Add(detail.String(), s.ID, s.Name, after, s.Model())
	}
	return v
}

// Outlook says in a line what order the plan has.
func (p Plan) Outlook() string {
	if len(p) == 0 {
		return "No slices: the work is built in one piece"
	}
	waves := p.Waves()
	return gates.Count(len(waves), "wave") + ": " + strings.Join(waves, " → ")
}

// Warnings says what the plan leaves undelivered, and then what is half done.
func (e *Editor) Warnings() []string {
	var all []string
	for _, r := range e.Undelivered() {
		all = append(all, "No slice delivers "+r.ID+": "+r.Text)
	}
	return append(all, e.plan.LooseEnds()...)
}

// Account returns, as markdown, what to beware of and then all that the operator has changed,
// with what follows from it.
func (e *Editor) Account() string {
	var paragraphs []string
	for _, warning := range e.Warnings() {
		paragraphs = append(paragraphs, "**!** "+warning)
	}
	changes := e.Changes()
	if len(changes) == 0 {
		paragraphs = append(paragraphs, "You have changed nothing yet.")
	}
	for _, c := range changes {
		paragraphs = append(paragraphs, c.Sentence+".")
		if details := c.Details(); len(details) > 0 {
			paragraphs = append(paragraphs, "- "+strings.Join(details, "\n- "))
		}
	}
	if follows := slices.Concat(rewirings(e.Base, e.plan), e.plan.overlaps()); len(follows) > 0 {
		paragraphs = append(paragraphs, "As a result:", "- "+strings.Join(follows, ".\n- ")+".")
	}
	return strings.Join(paragraphs, "\n\n")
}

// Deliverers returns the ids of the slices that deliver a requirement.
func (p Plan) Deliverers(id string) []string {
	var ids []string
	for _, s := range p {
		if slices.Contains(s.Delivers, id) {
			ids = append(ids, s.ID)
		}
	}
	return ids
}
