package detail

import "gatehouse/internal/workflow/shared/policy"

// revision2 looks and replies in one conversation, and lets the blueprint's reviser look too.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.reviserTurns = 2
	rev.words = wording{source: resolution.how, checkLines: checkLines, tally: tally.String, answered: "Every question is answered"}
	return rev
}
