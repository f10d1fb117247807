package detail

import (
	"gatehouse/engine/verify"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/internal/workflow/shared/review"
)

// revision2 reads the repository once, holds the answers against an approved design, lets the
// operator correct the criteria, and has findings graded and mended before anybody is asked.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.Panel = review.Panel
	rev.checkedBlueprint = (*session).checkedBlueprint
	rev.checkCosts = (*session).checkCosts
	rev.surveys = true
	rev.guardsDesign = true
	rev.editsCriteria = true
	rev.givesAccount = true
	rev.words = wording{source: resolution.how, tally: tally.String, answered: "Every question is answered"}
	return rev
}

// An effort is how long each role after the research may look at the repository. They start from
// the lines that the research cites, and so need less than it did.
type effort struct{ draft, mend, hunt, recheck review.Look }

func (s *session) effort() effort {
	look := func(turns, kilobytes int) review.Look { return review.Look{Turns: turns, Bytes: kilobytes * 1000} }
	switch s.input.Rigor {
	case verify.Thorough:
		return effort{draft: look(3, 48), mend: look(2, 32), hunt: look(5, 48), recheck: look(2, 32)}
	case verify.Light, verify.Minimal:
		return effort{draft: look(1, 48), mend: look(1, 24), hunt: look(2, 32)}
	}
	return effort{draft: look(2, 36), mend: look(1, 24), hunt: look(3, 36), recheck: look(1, 24)}
}
