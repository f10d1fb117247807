package clarify

import (
	"testing"

	"gatehouse/internal/testkit"
)

// wholeRun sends one section back.
func wholeRun(r *testkit.Runner) testkit.Stop {
	r.Helper()
	at := r.Until(r.Start(newIdea), "Accept the Guiding Policy")
	return r.Finish(r.AnswerText(at, "request-changes", "Be stricter."))
}

func TestModelsLookAndReplyInOneConversation(t *testing.T) {
	r := newRunner(t)
	r.Model.Reads("README.md")
	wholeRun(r)
	r.AskedWell()
	r.Equal(r.Model.Looked(), map[string]string{
		"interview":                        "4 turns",
		"drafts":                           "4 turns",
		"section/guiding-policy/1/redraft": "2 turns",
	})
}

func TestAModelThatNeedsTheStrictSchemaFinishes(t *testing.T) {
	r := newRunner(t)
	r.Model.Reads("README.md")
	r.Model.NeedsTheStrictSchema()
	wholeRun(r)
}

func TestTheSummaryNamesOnlyTheRoleThatWasRefusedTheTools(t *testing.T) {
	r := newRunner(t)
	r.Model.RefusesTools("interview")
	r.Contains(wholeRun(r).Outcome.Summary, "could not look at the repository for themselves: Finding what to ask you\n")
}

func TestRevision1LooksApartFromItsReplies(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision = 1
	wholeRun(r)
	r.Contains(r.Model.Prompt("/look/1$"), "say only: done")
	r.Equal(r.Model.Looked(), map[string]string{})
}
