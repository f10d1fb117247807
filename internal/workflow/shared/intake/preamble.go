package intake

import (
	"slices"

	"gatehouse/internal/spec"
)

// withoutPreamble is for the usual issue: a title, a paragraph on what is wrong, and then a list of
// wishes. Each wish would repeat both, which the file has under Idea and Problem already.
func (im *importer) withoutPreamble(s sorting) *importer {
	var stories []spec.Passage
	for i, p := range im.doc.Passages {
		if s.placings[i].to == problem {
			stories = append(stories, p)
		}
	}
	if len(stories) == 0 {
		return im
	}
	lean := *im
	lean.doc.Passages = slices.Clone(im.doc.Passages)
	for i := range lean.doc.Passages {
		p := &lean.doc.Passages[i]
		if !p.HasOwnRule() && !s.placings[i].to.saysIfWanted() {
			continue
		}
		if slices.ContainsFunc(stories, p.StandsWithout) {
			p.Lead = ""
		}
		if p.StandsWithoutTitle(im.doc.Title) {
			p.Under = nil
		}
	}
	return &lean
}

// saysIfWanted is false for a section of rules, whose items may be either wanted or forbidden.
func (p place) saysIfWanted() bool {
	return slices.Contains([]place{problem, solution, outcome, inScope, outOfScope}, p)
}
