package solution

import (
	"strings"
	"testing"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/thought"
)

const (
	importedFile = testkit.SpecThought
	sortStep     = "^import/\\d+/sort$"
	firstFR      = "[FR-001] Each event MUST be stored with the change that caused it. A worker sends it."
)

func newImport(t *testing.T, features ...feature) *sample {
	t.Helper()
	s := newSample(t, features...)
	s.input.Thought = importedFile
	s.input.From = &repo.Document{Name: "spec.md", Text: testkit.Spec}
	return s
}

func TestOneAnswerTakesADocumentToItsDesign(t *testing.T) {
	s := newImport(t)
	at := s.start()
	s.At(at, "import-approval", "accept-all", "request-changes", "edit", "write-only", "carry-flagged")
	s.Equal(at.Gate.Facts, []gates.Fact{
		{Label: "Carried over", Value: "6 of 10 passages"},
		{Label: "Left out", Value: "4, 1 flagged", Warning: true},
		{Label: "Guessed", Value: "1", Warning: true},
		{Label: "Open questions", Value: "1"},
	})
	summary := s.view(at, "summary")
	s.Contains(summary, "**Line 11:** Support must rebuild", "**Guiding Policy:** Scripted guess", "Line 7: Draft, by Kim.", firstFR)
	s.Equal(strings.Index(summary, "Flagged") < strings.Index(summary, "Guessed"), true)
	s.Equal(len(s.rows(at, "passages")), 10)
	s.Equal(s.Read(importedFile), "")
	shown := s.viewOf(at, "file").Text

	at = s.Answer(at, "accept-all")
	s.Equal(s.Read(importedFile), shown+"\n")
	s.Contains(shown, "- (guessed) Scripted guess: nothing", "- OMTM: [SC-001] 99.9%", "### Out of scope\n\n- Ordering between events")
	s.At(at, "assumptions")
	s.Contains(at.Shown(), "how long? Legal to confirm")

	at = s.Until(at, "design-approval")
	s.Contains(s.Model.Prompt("/candidate/"), "[Tier 1, Desired Solution] "+firstFR, "Webhooks were added in the first year.")
	s.Lacks(s.Model.Sent(), "delete this comment")
	s.Lacks(s.Model.Prompt("/candidate/"), "Draft, by Kim.")
	s.Contains(strings.Join(s.rows(at, "coverage"), "\n"), "covered "+firstFR)

	at = s.Finish(at)
	s.Contains(at.Outcome.Summary, "The requirements of spec.md are in Thoughts/retry-webhooks")
	s.Contains(s.Read("Thoughts/retry-webhooks_DESIGN.md"), "FR-001")
	s.Equal(len(thought.OpenQuestions(s.Read(importedFile))), 0)
	s.Equal(s.Model.Count(sortStep), 1)
}

func TestAnImportSpendsAsEstimated(t *testing.T) {
	s := newImport(t, repository)
	s.TryEstimates(s.start())
}

func TestOnlyTheThoughtFileCanBeWrittenAndNoneIsReplaced(t *testing.T) {
	s := newImport(t)
	at := s.start()
	s.Write(importedFile, "Somebody else's.\n")
	at = s.Answer(at, "write-only")
	s.Ended(at, gates.Stopped, "")
	const namesake = "Thoughts/retry-webhooks-2_THOUGHT.md"
	s.Contains(at.Outcome.Message, "`gatehouse solution "+namesake+" --no-repo`")
	s.Equal(s.Read(importedFile), "Somebody else's.\n")
	s.Contains(s.Read(namesake), firstFR)
	s.Contains(string(at.Outcome.Result), `"thought":"`+namesake, `"to":"background","why":"scripted, by its heading","flagged":true`)
	s.Equal(s.Model.Count(""), 1)
}

func TestWhatIsFlaggedIsCarriedOverForNothingAndStaysSo(t *testing.T) {
	s := newImport(t)
	at := s.Answer(s.start(), "carry-flagged")
	s.At(at, "import-approval", "accept-all", "request-changes", "edit", "write-only")
	s.Equal(s.Model.Count(""), 1)
	at = s.AnswerText(at, "request-changes", "Guess better.")
	s.Contains(s.viewOf(at, "file").Text, "### Constraints\n\n- Support must rebuild", "A model would have acted")
}

func TestARequestMovesOnlyWhatTheModelNames(t *testing.T) {
	s := newImport(t)
	s.Model.Says("^import/2/sort$", `{"groups":[{"passages":["P10"],"to":"left_out","why":"as asked"}],"main_metric":"P9",
		"guesses":[{"section":"guiding_policy","text":"Add no broker.","asked_for":true}]}`)
	at := s.Give(s.start(), gates.Answer{
		Choices: []string{"request-changes"}, Text: "The policy is: add no broker.",
		Comments: []gates.Comment{{View: "summary", Quote: "Tickets about lost events halve.", Text: "Drop this."}},
	})
	s.Contains(s.Model.Prompt("^import/2/sort$"), "add no broker", "On “Tickets about lost events halve.”: Drop this.")
	s.Equal(at.Gate.Title, "Design from these requirements? · round 2")
	s.Contains(s.view(at, "summary"), "Added at your request", "**Line 31:** [SC-002]")
	s.Contains(s.viewOf(at, "file").Text, "- (added) Add no broker.", firstFR)
	s.Lacks(s.viewOf(at, "file").Text, "SC-002", "Scripted guess")
}

func TestAStandaloneImportWritesNothing(t *testing.T) {
	s := newImport(t)
	s.input.Surface = Standalone
	before := s.Files()
	at := s.start()
	s.At(at, "import-approval", "accept-all", "request-changes", "edit", "carry-flagged")
	s.Contains(string(s.Finish(at).Outcome.Result), "FR-001")
	s.Equal(s.Files(), before)
}

func TestARestartKeepsTheImportAndReadsTheEditedFile(t *testing.T) {
	s := newImport(t)
	at := s.startUntil("design-approval")
	s.Edit(importedFile, "A worker sends it.", "A cron job sends it.")
	at = s.Answer(at, "approve")
	s.Overtaken(at, "input-changed", "restart", "continue")
	at = s.Answer(at, "restart")
	s.At(at, "assumptions")
	s.Contains(at.Shown(), "A cron job sends it.")
	s.Equal(s.Finish(at).Files, []string{importedFile, "Thoughts/retry-webhooks_DESIGN.md"})
	s.Equal(s.Model.Count(sortStep), 1)
}

func TestARewindToTheImportTakesItsFileBack(t *testing.T) {
	s := newImport(t)
	first := s.start()
	s.Until(first, "design-approval")
	at := s.Rewind(first)
	s.At(at, "import-approval")
	s.Equal(s.Read(importedFile), "")
	s.Finish(s.Answer(at, "carry-flagged"))
	s.Contains(s.Read(importedFile), "### Constraints")
}
