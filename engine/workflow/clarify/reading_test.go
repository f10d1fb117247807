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
		"interview":                        "3 turns",
		"drafts":                           "1 turn",
		"section/guiding-policy/1/redraft": "1 turn",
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

func TestTheDrafterGetsWhatTheInterviewerRead(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("^interview$", `schema.sql:1-6`, `nowhere.sql:1`)
	at := r.Start(newIdea)
	r.Contains(r.Model.Prompt("^interview$"), `name="likely files"`, "parcelpost/webhooks.py", "cut after 70 lines")
	r.Contains(at.Shown(), "`parcelpost/shipments.py:17-21`", "could not find nowhere.sql:1")
	r.Finish(r.AnswerText(r.Until(at, "section"), "request-changes", "Shorter."))
	for _, step := range []string{"^drafts$", "/redraft$"} {
		r.Contains(r.Model.Prompt(step), "sends each event", "21:         webhooks.send(")
	}
}

func TestWithNoRepositoryNothingIsSaidOfTheCode(t *testing.T) {
	r := newRunner(t)
	input := newIdea
	input.NoRepo = true
	at := r.Start(input)
	r.Equal(viewIDs(at.Gate), []string{"question"})
	r.Finish(at)
	r.Lacks(r.Model.Prompt("^drafts$"), "what the code shows")
}

func TestAQuestionHasARecommendationAndCosts(t *testing.T) {
	r := newRunner(t)
	r.Model.Swaps("^interview$", `"cost":"[^"]*"`, `"cost":""`)
	at := r.Start(newIdea)
	r.Contains(r.Model.Prompt("interview/repair/1"), "has an empty cost")
	r.Equal(at.Gate.Choices[0].Label, "They are kept, and sent when the pause ends. (recommended)")
	r.Contains(at.Gate.Choices[1].Next, "Only a flag")
	r.Contains(at.Shown(), "\n   - Cost: Only a flag", "Why the first is recommended")
	r.Finish(at)
	r.Lacks(r.Read(newFile), "recommended")
}
