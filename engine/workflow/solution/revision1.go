package solution

import (
	"gatehouse/engine/llm"
	"gatehouse/engine/workflow/internal/policy"
	"gatehouse/store/format/thought"
)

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

// revision1 is the workflow of gatehouse 0.1.0.
func revision1() revision {
	return revision{
		Policy: policy.First(),
		steps:  steps1,
		stages: []string{
			discoveryStage, candidatesStage, rankingStage, coverageStage, designStage,
			slicesStage, assumptionsStage, finalStage, recordStage,
		},
		variations:   variations1,
		assessors:    []assessorSeat{{id: "routine-1", tier: llm.Routine}, {id: "more_capable-1", tier: llm.Capable}},
		rounds:       checkRounds{ranking: 2, coverage: 2, slicing: 2, final: 1, most: 10},
		maxConflicts: 2,
		qaEntry:      thought.Entry,
	}
}

var variations1 = []variation{
	{Name: "fewest parts", Brief: "Use as few moving parts as the requirements allow. Make every new component, table or process earn its place."},
	{Name: "failure first", Brief: "Start from what goes wrong: crashes, partial work, overload and bad input. Shape the design so that recovery is its ordinary path."},
	{Name: "reuse", Brief: "Build from what the material says already exists. Prefer extending a familiar mechanism to introducing a better one."},
	{Name: "people in control", Brief: "Keep people in charge of whatever matters: visible state, deliberate actions, and automation that can be stopped and undone."},
	{Name: "in sequence", Brief: "Prefer a plain sequence of steps that one person can follow and debug. Allow background work only where a requirement demands it."},
	{Name: "data first", Brief: "Settle the data and its invariants first, so that wrong states cannot be stored. Let behaviour follow from them."},
	{Name: "built to change", Brief: "Name the two likeliest future changes, and draw the boundaries so that each touches one part. Build neither of them."},
	{Name: "from the user inward", Brief: "Begin with what the user sees and does, the awkward cases included, and add only the machinery that this needs."},
	{Name: "safe to roll out", Brief: "Make it shippable in small steps beside the current behaviour, each of which can be taken back."},
	{Name: "easy to run", Brief: "Design for whoever is on call: few things to configure, faults that announce themselves, and obvious repairs."},
	{Name: "metric first", Brief: "Work backwards from the one metric that matters. Spend complexity only where it moves that number."},
	{Name: "least privilege", Brief: "Give each part the least access and the least data that it needs, and make every trust boundary explicit."},
	{Name: "easy to test", Brief: "Keep decisions apart from effects, so that each rule can be tested quickly and without real services."},
	{Name: "lean on resources", Brief: "Spend the least compute, storage and network that meets the requirements, and say what grows with use."},
	{Name: "loosely coupled", Brief: "Let parts fail and change on their own, behind narrow contracts that run one way."},
	{Name: "against the obvious", Brief: "Find the approach that most engineers would take first, then make the best design that meets the requirements in a different way."},
}
