package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/sheet"
	"gatehouse/internal/workflow/shared/review"
	designfile "gatehouse/store/format/design"
)

// A rivalPlan is another way to slice the same design, which the operator can read and take.
type rivalPlan struct {
	consolidation
	// id and title are its view's.
	id, title string
	// model is its author's, and notes say why that cut it so.
	model, notes string
	// edits are the operator's, if they have worked on it.
	edits []designfile.HandEdit
}

// rivalsOf returns the assessors' plans, with the one that the merged plan started from last.
func rivalsOf(all []assessor, startedFrom string) []rivalPlan {
	var rivals, preferred []rivalPlan
	for i, a := range all {
		rival := rivalPlan{
			consolidation: consolidation{Slices: a.Value.Slices, Assumptions: a.Value.Gaps, Existing: a.Value.Existing},
			id:            fmt.Sprintf("plan-%d", i+1),
			title:         fmt.Sprintf("Plan %d", i+1),
			model:         a.Model,
			notes:         a.Value.Notes,
		}
		switch {
		case a.failed():
		case a.ID == startedFrom:
			preferred = append(preferred, rival)
		default:
			rivals = append(rivals, rival)
		}
	}
	return append(rivals, preferred...)
}

// differingRivals returns those that are not the plan itself. The first is the runner-up.
func (p plan) differingRivals() []rivalPlan {
	own := p.sheet().Text()
	return slices.DeleteFunc(slices.Clone(p.rivals), func(r rivalPlan) bool { return r.sheet().Text() == own })
}

// view says above the table how the rival's cut differs from the plan's.
func (r rivalPlan) view(p plan) gates.View {
	v := plan{consolidation: r.consolidation}.table()
	v.ID = r.id
	v.Title = r.title
	for i := range v.Rows {
		v.Rows[i].Links = nil // the trace is of the plan that is to be approved
	}
	v.Text = fmt.Sprintf("Another plan, by %s. %s", r.model, r.difference(p))
	return v
}

func (r rivalPlan) difference(p plan) string {
	const mostSentences = 3
	changes := sheet.Infer(p.sheet(), r.sheet())
	recuts := slices.DeleteFunc(slices.Clone(changes), func(c sheet.Change) bool { return !c.Recuts() })
	switch {
	case len(recuts) == 0:
		return fmt.Sprintf("It has the same cut as the Slices view, and differs in %s.", gates.Count(len(changes), "detail"))
	case len(recuts) > mostSentences || !p.Needed:
		return fmt.Sprintf("It is another cut, into %s.", gates.Count(len(r.Slices), "slice"))
	}
	return "Against the Slices view: " + strings.Join(sheet.Sentences(recuts), " ")
}

func (r rivalPlan) choice() gates.Choice {
	return gates.Choice{
		ID: runnerUp, Label: "Take the runner-up plan",
		Next: fmt.Sprintf("The %s under “%s” are taken as they are and checked, and you approve them.", gates.Count(len(r.Slices), "slice"), r.title),
	}
}

// takeRivalPlan is a slicing round with no author: the runner-up is checked as it is. The
// plan that it replaces becomes the runner-up, so the operator can go back.
func (s *session) takeRivalPlan() (verdict, error) {
	old := s.plan
	rivals := old.differingRivals()
	taken := rivals[0]
	p := plan{
		assessment:    assessment{Needed: true, Rationale: old.Rationale},
		consolidation: taken.consolidation,
		assessors:     old.assessors,
		design:        old.design,
		model:         taken.model,
		rivals:        rivals[1:],
	}
	s.picks.slices = fmt.Sprintf("Took the runner-up among the slice plans, with %s.", gates.Count(len(p.Slices), "slice"))
	edits := s.withdrawSliceEdits()
	s.handEdits = append(s.handEdits, taken.edits...)
	if old.Needed {
		replaced := rivalPlan{consolidation: old.consolidation, id: "replaced-plan", title: "Replaced plan", model: old.model, edits: edits}
		p.rivals = slices.Insert(p.rivals, 0, replaced)
	} else {
		p.Rationale = taken.notes
	}
	s.ledger.Lapse(slicesPart)
	return s.slicingRound(func(key string) (plan, error) {
		check := s.slicingReview(key)
		check.Mends = 0
		return s.reviewSlices(p, check, review.Baseline{})
	})
}
