package clarify

import "gatehouse/internal/workflow/shared/policy"

// revision2 reads the repository once for both of its roles, and guards the operator's own text.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.findQuestions = (*session).findQuestions
	rev.interviewTurns = 3
	rev.drafterTurns = 1
	rev.guardsText = true
	return rev
}
