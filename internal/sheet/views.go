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

// Account returns, line for line, all that the operator has changed and what to beware of.
func (e *Editor) Account() string {
	var lines []string
	for _, warning := range e.Warnings() {
		lines = append(lines, "! "+warning)
	}
	changes := e.Changes()
	if len(changes) == 0 {
		return strings.Join(append(lines, "You have changed nothing yet."), "\n")
	}
	for _, c := range changes {
		lines = append(lines, c.Sentence+".")
		for _, detail := range c.Details() {
			lines = append(lines, "  "+detail)
		}
	}
	return strings.Join(lines, "\n")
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
