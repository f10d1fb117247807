package council

import (
	"gatehouse/internal/slug"
	"gatehouse/internal/workflow/shared/policy"
)

// revision2 looks and replies in one conversation.
func revision2() revision {
	rev := revision1()
	rev.Policy = policy.Second()
	rev.fileName = slug.Of
	rev.unresolved = "! No recommendation. This is where each member stands"
	return rev
}
