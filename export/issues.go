package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/internal/recordtitle"
	"gatehouse/internal/slug"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

func (s source) issues() map[string]string {
	files := map[string]string{}
	folder := s.earlierName("issues/"+s.slugBy(slug.Of010), "issues/"+s.slug())
	for i, sl := range s.work() {
		path := func(shorten func(string) string) string {
			return fmt.Sprintf("%s/%02d-%s.md", folder, i+1, shorten(sl.ID+" "+sl.Name))
		}
		files[s.earlierName(path(slug.Of010), path(slug.Of))] = s.issue(sl)
	}
	return files
}

// issue stands by itself: it holds the whole design, with the slice's own part first.
func (s source) issue(sl design.Slice) string {
	var delivered []design.Coverage
	var checklist []string
	for _, c := range s.Coverage {
		if slices.Contains(sl.Delivers, c.ID) {
			delivered = append(delivered, c)
			checklist = append(checklist, "[ ] "+words(c))
		}
	}
	var own, others []string
	for _, d := range slices.Concat(s.Architecture, s.UX) {
		if slices.ContainsFunc(delivered, d.Meets) {
			own = append(own, spelled(d))
		} else {
			others = append(others, spelled(d))
		}
	}
	p := s.page(fmt.Sprintf("%s %s: %s", s.escape(s.Topic), sl.ID, sl.Name))
	p.Paragraph(sl.Description)
	p.Labelled("Acceptance:", sl.Acceptance)
	p.Labelled("Depends on:", cmp.Or(strings.Join(sl.DependsOn, ", "), "nothing"))
	p.List(2, "Files", sl.WriteTargets)
	p.List(2, "Requirements", checklist)
	p.List(2, "Decisions to carry out", own)
	p.List(2, "Guiding Policy", s.from("Guiding Policy"))
	p.Heading(2, "The design")
	p.Raw(s.Description)
	p.Items(others)
	s.sketches(p)
	p.List(3, recordtitle.BehaviourChanges, s.BehaviourChanges)
	p.List(3, recordtitle.FailureAndRollback, s.FailureAndRollback)
	p.List(3, recordtitle.RejectedAlternatives, s.RejectedAlternatives)
	p.List(3, recordtitle.KnownLimits, s.KnownLimits)
	p.List(3, recordtitle.TestPlan, s.TestPlan)
	p.List(2, "The operator's rulings", s.rulings())
	p.List(2, "The operator's comments", s.Comments)
	p.Paragraph(s.origin() + " Key: " + markdown.Code("gatehouse/"+s.Session+"/"+sl.ID))
	return p.File()
}
