package design

import "gatehouse/engine/workflow/internal/policy"

// revision2 looks and replies in one conversation, and lets the writer look at every version.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.reviserAlwaysLooks = true
	rev.reviserTurns = 2
	rev.followsWindow = true
	return rev
}
