package design

import (
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/designdoc"
)

// revision1 is the workflow of gatehouse 0.1.0.
func revision1() revision {
	return revision{
		Policy:     policy.First(),
		steps:      (*session).design,
		minWindow:  4000,
		maxStalled: 3,
		maxPRs:     200,
		alike:      shareMostWords,
		read: reader{
			decisions: designdoc.Document.Decisions,
			prs:       designdoc.Document.PRs,
			questions: designdoc.Document.Questions,
		},
		kinshipNote: "A model reviewed its own kind",
	}
}

// shareMostWords reports whether each text has three quarters of its longer words in the other.
func shareMostWords(a, b string) bool {
	if gates.Letters(a) == gates.Letters(b) {
		return true
	}
	first := longWords(a)
	second := longWords(b)
	shared := 0
	for word := range first {
		if second[word] {
			shared++
		}
	}
	return shared > 0 && 4*shared >= 3*max(len(first), len(second))
}

func longWords(text string) map[string]bool {
	set := map[string]bool{}
	for field := range strings.FieldsSeq(text) {
		if word := gates.Letters(field); len(word) > 3 {
			set[word] = true
		}
	}
	return set
}
