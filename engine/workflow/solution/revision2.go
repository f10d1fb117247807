package solution

import (
	"slices"

	"gatehouse/engine/verify"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/internal/workflow/shared/review"
)

// steps2 returns the steps that follow a verdict in revision 2.
func steps2(s *session, last verdict) []step {
	fromSlices := []step{s.approveSlices, s.settleAssumptions, s.reviewWhole, s.recordChosen}
	switch last {
	case started:
		return []step{s.readInput, s.importDocument, s.discover, s.surveyProject, s.askQuestions, s.draftRivals, s.completeBest}
	case reRolled:
		return []step{s.reRollRivals, s.completeBest}
	case changesRequested:
		return []step{s.reworkRivals, s.completeBest}
	case designAmended, assumptionsReplaced, designFaulted:
		return []step{s.amendDesign}
	case designEdited:
		return []step{s.editDesign}
	case runnerUpTaken:
		return []step{s.takeRunnerUp}
	case designChecked:
		return []step{s.writeDraft, s.approveDesign}
	case designApproved:
		return append([]step{s.writeEarlyAnswers, s.sliceOrAdjust}, fromSlices...)
	case slicesSentBack:
		return append([]step{s.sliceDesign}, fromSlices...)
	case slicesAmended:
		return append([]step{s.amendSlices}, fromSlices...)
	case slicesEdited:
		return append([]step{s.takeSliceEdit}, fromSlices...)
	case rivalPlanTaken:
		return append([]step{s.takeRivalPlan}, fromSlices...)
	case fieldsNeedWork:
		return []step{s.withdrawDraft}
	}
	return nil
}

// revision2 surveys the project and asks its questions before any draft. Its checkers hunt,
// and its authors change only what they must.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.steps = steps2
	rev.stages = slices.Insert(rev.stages, 1, surveyStage)
	rev.hasLedger = true
	rev.recordFormat = 2
	rev.imports = true
	rev.effort = effort2
	return rev
}

// An effort gives each kind of role its look. A role makes one call more than it has turns,
// at most, unless its reply needs repair.
type effort struct {
	survey, draft review.Look
	// revise is for whoever completes, mends or amends, and for the assessors.
	revise review.Look
	// hunt is for the seat that tries to break a design, probe for the one that tries to
	// break the slices or the whole, and recheck for any look at a change.
	hunt, probe, recheck review.Look
	// oneAssessor has one model decide whether to slice, and do it.
	oneAssessor bool
}

func effort2(rigor verify.Rigor) effort {
	look := func(turns, kilobytes int) review.Look { return review.Look{Turns: turns, Bytes: kilobytes * 1000} }
	switch rigor {
	case verify.Thorough:
		return effort{survey: look(7, 56), draft: look(3, 48), revise: look(2, 32), hunt: look(5, 48), probe: look(2, 32), recheck: look(2, 32)}
	case verify.Light, verify.Minimal:
		return effort{survey: look(3, 48), draft: look(1, 48), revise: look(1, 24), hunt: look(2, 32), oneAssessor: true}
	}
	return effort{survey: look(4, 56), draft: look(2, 28), revise: look(1, 24), hunt: look(3, 36), probe: look(1, 20), recheck: look(1, 24)}
}

func (s *session) effort() effort { return s.rev.effort(s.input.Rigor) }
