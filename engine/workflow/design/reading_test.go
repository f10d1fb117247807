package design

import (
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
)

func wholeRun(r runner) testkit.Stop {
	r.Helper()
	return r.Finish(r.Start(rotation()))
}

func TestModelsLookAndReplyInOneConversation(t *testing.T) {
	r := newRunner(t)
	r.Model.Reads("README.md")
	wholeRun(r)
	r.AskedWell()
	r.Equal(r.Model.Looked(), map[string]string{
		"survey":           "4 turns",
		"draft":            "4 turns",
		"round/1/review":   "4 turns",
		"round/1/revise/1": "2 turns",
		"round/2/review":   "2 turns",
		"round/2/revise/1": "2 turns",
		"round/3/review":   "2 turns",
		"answers":          "2 turns",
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
	r.Model.RefusesTools("draft")
	r.Contains(wholeRun(r).Outcome.Summary, "could not look at the repository for themselves: Writer: first draft\n")
}

func TestRevision1LooksApartFromItsReplies(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision = 1
	wholeRun(r)
	r.Contains(r.Model.Prompt("/look/1$"), "say only: done")
	r.Equal(r.Model.Looked(), map[string]string{})
}

func TestAConversationFitsTodaysWindowWithAllThatIsRead(t *testing.T) {
	const window = 16_000
	r := newRunner(t)
	r.Workflow = func(models llm.Models) engine.Workflow {
		models.Window = window
		return Workflow(models)
	}
	r.Write("long.txt", strings.Repeat("A line of some length, as code has them.\n", 3000))
	r.Model.Reads("long.txt")
	r.neverSatisfied()
	at := r.Start(rotation())
	for range 3 {
		at = r.Answer(at, "continue")
	}
	r.At(at, "no-progress")
	r.Contains(r.Model.Prompt("/revise/1/compacted$"), "Rotate secrets", "# Your role: writer")
	for _, c := range r.Model.Made("") {
		if tokens := llm.EstimateTokens(len(c.Prompt()) + len(c.Offered)); tokens > window*2/3 {
			t.Errorf("%s took %d tokens", c.Step, tokens)
		}
		if strings.HasSuffix(c.Step, "/turn/2") {
			r.Contains(c.Prompt(), "\n100: A line") // the earlier rounds left room to read
		}
	}
}
