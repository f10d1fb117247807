package solution

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// slicesView is the id of the view of the plan.
const slicesView = "slices"

func (p plan) view() gates.View {
	if !p.Needed {
		return gates.Markdown(slicesView, "Slices", "## No slicing is needed\n\n"+markdown.Inline(p.Rationale))
	}
	return p.table()
}

func (p plan) table() gates.View {
	v := gates.View{
		ID:      slicesView,
		Title:   "Slices",
		Kind:    gates.TableView,
		Columns: []string{"ID", "Name", "Depends on", "Model", "Type", "Slicing idea"},
	}
	for i, s := range p.Slices {
		v.Rows = append(v.Rows, s.row(p.existingBefore(i)))
	}
	return v
}

var sliceMention = regexp.MustCompile(`\bS(\d+|-final)\b`)

// pinnedToRows puts a finding whose quote is in no row on the first slice that it names. A
// checker quotes the plan as JSON, which the table does not show.
func pinnedToRows(pins []gates.Pin, table gates.View) []gates.Pin {
	shown := gates.Letters(table.Words())
	for i, pin := range pins {
		if pin.Quote != "" && strings.Contains(shown, gates.Letters(pin.Quote)) {
			continue
		}
		id := sliceMention.FindString(pin.Text + " " + pin.Quote)
		if at := slices.IndexFunc(table.Rows, func(row gates.Row) bool { return row.Cells[0] == id }); at >= 0 {
			pins[i].Quote = strings.Join(table.Rows[at].Cells[:2], " · ")
		}
	}
	return pins
}

// row tells the write targets that exist from those that the slice creates.
func (s slice) row(existing []string) gates.Row {
	after := cmp.Or(strings.Join(s.DependsOn, ", "), "—")
	kind := "build"
	if s.verifies() {
		kind = "verify"
	}
	var edits, creates []string
	for _, target := range s.WriteTargets {
		if slices.Contains(existing, target) {
			edits = append(edits, markdown.Code(target))
		} else {
			creates = append(creates, markdown.Code(target))
		}
	}
	var detail markdown.Page
	detail.Paragraph(s.Description)
	detail.Labelled("Acceptance:", s.Acceptance)
	detail.Labelled("Delivers:", strings.Join(s.Delivers, ", "))
	detail.Labelled("Writes existing:", strings.Join(edits, ", "))
	detail.Labelled("Writes new:", strings.Join(creates, ", "))
	detail.Labelled("Needs the more capable model:", s.Justification)
	if s.Cohesion != byHand {
		detail.Labelled("Belongs together:", s.Cohesion)
		detail.Labelled("Changes when:", s.Reason)
		detail.Labelled("Size:", s.Fit)
	}
	detail.Raw(designfile.List(designfile.Entries([]string{
		"Name: " + s.Name, "Depends on: " + after, "Model: " + words(s.Agent), "Type: " + kind, "Slicing idea: " + words(s.Idea),
	})))
	return gates.Row{
		Cells:  []string{s.ID, s.Name, after, words(s.Agent), kind, words(s.Idea)},
		Detail: detail.String(),
		Links:  []gates.Link{{View: "trace", Row: s.ID}},
	}
}

func (p plan) reasoningView() gates.View {
	var out markdown.Page
	out.Heading(2, "Why it is sliced")
	out.Paragraph(p.Rationale)
	for i, a := range p.assessors {
		if a.failed() {
			out.Heading(2, fmt.Sprintf("Plan %d was left out", i+1))
			out.Paragraph(a.Failure)
			continue
		}
		out.Heading(2, fmt.Sprintf("Plan %d · %s · by %s", i+1, gates.Count(len(a.Value.Slices), "slice"), a.Model))
		out.Paragraph(a.Value.Notes)
	}
	out.List(2, "Where the plans differed", p.Disagreements)
	out.List(2, "Assumptions", p.Assumptions)
	return gates.Markdown("reasoning", "Reasoning", out.String())
}
