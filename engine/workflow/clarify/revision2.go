package clarify

import "gatehouse/internal/workflow/shared/policy"

// revision2 looks and replies in one conversation, and lets the drafter look too.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.drafterLooks = true
	rev.redraftTurns = 2
	return rev
}
