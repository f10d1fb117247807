package detail

import (
	"strings"

	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store"
	"gatehouse/store/format/decisions"
)

// revision1 is the workflow of gatehouse 0.1.0.
func revision1() revision {
	return revision{
		Policy:           policy.First(),
		steps:            (*session).detail,
		triageFrom:       8,
		checkedBlueprint: (*session).checkedBlueprint1,
		checkCosts:       (*session).checkCosts1,
		readAnswers:      decisions.Parse,
		digest:           digestOfWords,
		words:            words1,
	}
}

// digestOfWords ignores spacing, so that an editor's tidying is no change.
func digestOfWords(text string) string {
	return store.Digest(strings.Join(strings.Fields(text), " "))
}
