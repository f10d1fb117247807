package design

import "gatehouse/internal/workflow/shared/policy"

// revision2 looks and replies in one conversation, and lets the writer look at every version.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.reviserAlwaysLooks = true
	rev.reviserTurns = 2
	rev.followsWindow = true
	rev.kinshipNote = "Reviewer and writer are of the same model family, so they may miss the same things; --checker-model names another"
	return rev
}
