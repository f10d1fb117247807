package clarify

import (
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/thought"
)

// revision1 is the workflow as version 0.1.0 had it.
func revision1() revision {
	return revision{
		Policy: policy.First(),
		steps:  (*session).clarify,
		// If the format gains, loses or moves a section, this must keep the old list.
		sections:      thought.Sections,
		questions:     5,
		findQuestions: (*session).firstFindQuestions,
	}
}
