package solution

// steps1 returns the steps that follow a verdict in revision 1.
func steps1(s *session, last verdict) []step {
	switch last {
	case started:
		return []step{s.discover, s.draftAfresh, s.rankCandidates, s.completeWinner}
	case reRolled:
		return []step{s.draftAfresh, s.rankCandidates, s.completeWinner}
	case changesRequested:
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
