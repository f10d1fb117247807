package council

import (
	"gatehouse/internal/slug"
	"gatehouse/internal/workflow/shared/policy"
)

// revision2 starts every role from one survey, and its record says only what the debate bears out.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.fileName = slug.Of
	rev.unresolved = "! No recommendation"
	rev.standsFirst = false
	rev.surveys = true
	rev.memberTurns = 2
	rev.facilitatorTurns = 1
	rev.asksOnce = true
	rev.record = (*session).record
	rev.leadsOn = true
	return rev
}
