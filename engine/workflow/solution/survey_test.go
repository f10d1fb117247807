package solution

import (
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
)

func TestTheSurveysCitationsAreConfirmedOrMarked(t *testing.T) {
	s := newSample(t, repository)
	s.Write(".env", "KEPT BACK")
	s.Model.Swaps("^survey$", `"schema.sql:1-6"`, `"./schema.sql:1-6","kafka/queue.py:3","schema.sql:9000",".env:1"`)
	at := s.start()
	s.At(at, "design-approval")
	s.Equal(s.Model.Count("/repair/"), 0)

	const marked = "`schema.sql:1-6` (! The program could not find kafka/queue.py:3, schema.sql:9000, .env:1.)"
	s.Contains(s.view(at, "survey"), marked)
	for _, step := range []string{"/candidate/c1", "/elaborate", "/checker/"} {
		s.Contains(s.given(step, "survey"), marked)
		s.Contains(s.given(step, "cited lines"), "== schema.sql:1-6\n1: CREATE TABLE endpoints", "== parcelpost/shipments.py:12-21\n")
		s.Lacks(s.given(step, "cited lines"), "kafka", "CREATE TABLE shipments")
	}
	s.Lacks(s.Model.Sent(), "KEPT BACK")
}

func TestTheSurveyorIsGivenTheProjectsRules(t *testing.T) {
	s := newSample(t, repository)
	s.Write("AGENTS.md", "Every table needs a migration.\n")
	s.Write("CLAUDE.md", "Every table needs a migration.\n")
	s.Write("CONTRIBUTING.md", "Every change needs a test.\n")
	s.start()
	s.Contains(s.given("^survey$", "rules in AGENTS.md"), "Every table needs a migration.")
	s.Contains(s.given("^survey$", "rules in CONTRIBUTING.md"), "Every change needs a test.")
	s.Equal(s.given("^survey$", "rules in CLAUDE.md"), "")
}

func TestTheSurveyIsMadeOnceForAllRounds(t *testing.T) {
	s := newSample(t, repository)
	s.At(s.Answer(s.start(), "re-roll"), "design-approval")
	s.Equal(s.Model.Count("^survey$"), 1)
	s.Contains(s.given("design/2/candidate/c1", "survey"), "No table holds events.")
}

func TestWithNoRepositoryTheSurveyorsClaimsAreDropped(t *testing.T) {
	s := newSample(t, openQuestion)
	at := s.start()
	s.At(at, "assumptions")
	s.Lacks(at.Shown(), "No table holds events.", "A carrier's scan calls")
	s.Answer(at, "accept-all")
	s.Equal(s.given("/candidate/c1", "survey"), "")
}

func TestAPromptThatWouldNotFitTheWindowDropsTheCitedLinesAndTheList(t *testing.T) {
	s := newSample(t, rivals, repository)
	s.Workflow = func(models llm.Models) engine.Workflow {
		models.Window = 12_000
		return Workflow(models)
	}
	s.At(s.start(), "design-approval")
	s.Contains(s.Model.Prompt("/candidate/c1"), `name="cited lines"`, `name="repository"`)
	s.Lacks(s.Model.Prompt("/elaborate"), `name="cited lines"`, `name="repository"`)
	s.Contains(s.Model.Prompt("/elaborate"), `name="survey"`, "left out, to fit your window", "None of the lines that it cites")
}
