package solution

import (
	"gatehouse/engine/llm"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/thought"
)

// steps1 returns the steps that follow a verdict in revision 1.
func steps1(s *session, last verdict) []step {
	switch last {
	case started:
		return []step{s.readInput, s.discover, s.draftAfresh, s.rankCandidates, s.completeWinner}
	case reRolled:
		return []step{s.draftAfresh, s.rankCandidates, s.completeWinner}
	case changesRequested, assumptionsReplaced:
		return []step{s.draftFromRequests, s.rankCandidates, s.completeWinner}
	case designFaulted:
		return []step{s.mendDesign}
	case designChecked:
		return []step{s.writeDraft, s.approveDesign}
	case designApproved, slicesSentBack:
		return []step{s.cutSlices, s.approveSlices, s.settleAssumptions, s.finalCheck, s.recordChosen}
	case fieldsNeedWork:
		return []step{s.withdrawDraft}
	}
	return nil
}

// revision1 is the workflow of gatehouse 0.1.0.
func revision1() revision {
	return revision{
		Policy: policy.First(),
		steps:  steps1,
		stages: []string{
			discoveryStage, candidatesStage, rankingStage, coverageStage, designStage,
			slicesStage, assumptionsStage, finalStage, recordStage,
		},
		recordFormat: 1,
		variations:   variations,
		assessors:    []assessorSeat{{id: "routine-1", tier: llm.Routine}, {id: "more_capable-1", tier: llm.Capable}},
		rounds:       checkRounds{ranking: 2, coverage: 2, slicing: 2, final: 1, most: 10},
		maxConflicts: 2,
		qaEntry:      thought.Entry,
	}
}
