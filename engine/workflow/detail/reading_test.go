package detail

import (
	"strings"
	"testing"

	"gatehouse/engine/verify"
	"gatehouse/internal/testkit"
)

func onTask() Input {
	input := onStage1()
	input.Task = "Retry webhooks"
	return input
}

// wholeRun has the blueprint revised once.
func wholeRun(r runner) testkit.Stop {
	r.Helper()
	if r.Header.Revision == 1 {
		r.Model.Objects("check/1/checker/routine-1", "C1", "It ignores an answer.")
	}
	return r.Finish(r.Start(onTask()))
}

func TestModelsLookAndReplyInOneConversation(t *testing.T) {
	r := newRunner(t)
	r.Model.Reads("README.md")
	wholeRun(r)
	r.AskedWell()
	r.Equal(r.Model.Looked(), map[string]string{
		"stage1/study":                   "4 turns",
		"blueprint/draft":                "2 turns",
		"blueprint/check/1/checker/code": "3 turns",
		"blueprint/check/1/revise":       "1 turn",
		"blueprint/check/2/checker/code": "1 turn",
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
	r.Model.RefusesTools("blueprint/draft")
	r.Contains(wholeRun(r).Outcome.Summary, "could not look at the repository for themselves: Blueprint by the code-architect\n")
}

func TestRevision1LooksApartFromItsReplies(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision = 1
	wholeRun(r)
	r.Contains(r.Model.Prompt("/look/1$"), "say only: done")
	r.Equal(r.Model.Looked(), map[string]string{})
}

func TestTheBlueprintNamesACheckerThatCouldNotLook(t *testing.T) {
	r := newRunner(t)
	r.Model.RefusesTools("blueprint/check/1/checker/code")
	wholeRun(r)
	r.Contains(r.Read(blueprintFile), "could not look for themselves: Blueprint: ")
}

func TestTheRigorSetsHowLongAModelMayLook(t *testing.T) {
	r := newRunner(t)
	input := onTask()
	input.Rigor = verify.Thorough
	r.Start(input)
	r.Equal(r.Model.Looked(), map[string]string{"stage1/study": "6 turns"})
}

func TestATrueSourceInAnotherSpellingNeedsNoRepair(t *testing.T) {
	for _, source := range []string{"parcelpost/shipments.py:20-21", "shipments.py:3, 21 and README.md#L1", "schema.sql", "None"} {
		t.Run(source, func(t *testing.T) {
			r := newRunner(t)
			r.Model.Swaps("^stage1/study$", `parcelpost/shipments.py:21`, source)
			r.At(r.Start(onTask()), "assumptions")
			r.Equal(r.Model.Count("/repair/"), 0)
		})
	}
}

func TestTheResearchIsTheOneReadingAndItsLinesArePassedOn(t *testing.T) {
	r := newRunner(t)
	r.Write("AGENTS.md", "Never add a dependency.\n")
	wholeRun(r)
	r.Contains(r.Model.Prompt("^stage1/study$"), "likely files", "Never add a dependency.", "Name the traps", "cut after 70 lines")
	r.Contains(r.Read(stage1File), "## Traps\n\n- set_status ignores")
	r.Equal(r.Model.Count("^survey"), 0)
	for _, call := range r.Model.Made("^blueprint/") {
		r.Contains(call.Prompt(), "== parcelpost/shipments.py:21\n21:         webhooks.send(")
	}
}

func TestTheLinesThatAnotherToolsResearchCitesArePassedOnToo(t *testing.T) {
	r := newRunner(t)
	r.Write(stage1File, strings.Replace(researchText(0, 1), "There is none yet.", "See parcelpost/webhooks.py:12 and `gone.py:3`.", 1))
	r.Finish(r.Start(onStage1()))
	r.Contains(r.Model.Prompt("^blueprint/draft$"), "12: def sign(secret, body):")
}
