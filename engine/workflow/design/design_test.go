package design

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const documentFile = "docs/design/rotate-secrets.md"

// A runner runs the workflow on scripted replies. Left alone they raise three issues, of
// which the writer declines I2 and the reviewer re-opens it.
type runner struct{ *testkit.Runner }

func newRunner(t *testing.T) runner {
	t.Helper()
	r := testkit.NewRunner(t, "design", Workflow)
	r.Header.Revision = Revisions(r.Model.Models()).Latest()
	return runner{r}
}

func rotation() Input {
	return Input{Description: "Rotate secrets", Out: documentFile, Window: 100_000}
}

// A scriptedReview approves, whatever else it says: only the ledger ends the rounds.
type scriptedReview struct {
	closes, reopens []string
	// A description raises one nit on the section. STEP in it stands for the step's key.
	section, description string
}

// reviews scripts the rounds whose numbers match a pattern.
func (r runner) reviews(rounds string, script scriptedReview) {
	r.Model.On("^round/"+rounds+"/review(/compacted)?$", func(c *testkit.Call) {
		rulings := []map[string]string{}
		for _, id := range script.closes {
			rulings = append(rulings, map[string]string{"issue": id, "reason": "Because.", "ruling": "closed"})
		}
		for _, id := range script.reopens {
			rulings = append(rulings, map[string]string{"issue": id, "reason": "Because.", "ruling": "open"})
		}
		issues := []map[string]string{}
		if script.description != "" {
			issues = append(issues, map[string]string{
				"section": script.section, "quote": "", "description": strings.ReplaceAll(script.description, "STEP", c.Step),
				"suggestion": "Mend it.", "severity": "nit", "same_as": "none",
			})
		}
		reply, _ := json.Marshal(map[string]any{"rulings": rulings, "issues": issues, "verdict": "approve"}) // plain data
		c.Reply = string(reply)
	})
}

func (r runner) neverSatisfied() {
	r.reviews(`\d+`, scriptedReview{section: "Overview", description: "Something new at STEP."})
}

// A printed result has the names that scripts read.
type printed struct {
	Approved bool
	Rounds   int
	Open     []int          `json:"open_by_round"`
	Severity map[string]int `json:"issues_by_severity"`
	Issues   []struct {
		Status, Ruling string
		Refused        []string
	}
}

func (p printed) statuses() []string {
	var statuses []string
	for _, i := range p.Issues {
		statuses = append(statuses, i.Status)
	}
	return statuses
}

func (r runner) finished(at testkit.Stop) printed {
	r.Helper()
	var p printed
	r.Result(r.Finish(at), &p)
	return p
}

func TestADesignApprovedInRoundOneAsksOnlyItsOpenQuestions(t *testing.T) {
	r := newRunner(t)
	r.Write(documentFile, "Somebody else's.")
	r.reviews("1", scriptedReview{})
	input := rotation()
	input.Reviewer = "You review like an auditor."
	at := r.Start(input)
	r.At(at, "open-question", "A", "B", "other", "leave", "review", "edit")

	at = r.AnswerText(at, "other", "Only through support.")
	got := r.finished(at)
	r.Equal(got.Approved, true)
	r.Equal(got.Open, []int{0})
	r.Equal(r.Model.Count("/review"), 1)
	r.Contains(r.Model.Prompt("/review"), "like an auditor")
	r.Equal(r.Read(documentFile), "Somebody else's.")
	document := r.Read("docs/design/rotate-secrets-2.md")
	r.Contains(document, "PARTLY REVIEWED after 1 round", "## Key Decisions", "### PR 4: ")
	r.Contains(document, "Only through support.", "## Open Questions\n\nNone.")
	r.Contains(at.Outcome.Summary, "Sign with both secrets", "| PR4 | Add the rotate button | PR2, PR3 |")
}

func TestAQuestionThatIsLeftOpenStaysAndCostsNoCall(t *testing.T) {
	r := newRunner(t)
	r.reviews("1", scriptedReview{})
	at := r.Answer(r.Start(rotation()), "leave")
	r.Ended(at, gates.Done, "")
	r.Equal(r.Model.Count("^answers"), 0)
	r.Contains(r.Read(documentFile), "## Open Questions\n\n- May a customer end the overlap early?")
	r.Contains(at.Outcome.Summary, "1 question left open")
}

func TestALoneNitKeepsTheReviewGoing(t *testing.T) {
	r := newRunner(t)
	r.reviews("1", scriptedReview{section: "Overview", description: "A comma is missing."})
	r.Model.Swaps("^draft$", `"depends_on":\[\]`, `"depends_on":[4]`)
	got := r.finished(r.Start(rotation()))
	r.Equal(got.Open, []int{1, 0})
	r.Equal(got.Severity, map[string]int{"critical": 0, "major": 0, "minor": 0, "nit": 1})
	r.Equal(got.statuses(), []string{"resolved"})
	r.Contains(r.Model.Prompt("draft/repair/1"), "form a cycle")

	// Each keeps its own conversation, and sees nothing of the other's.
	r.Contains(r.Model.Prompt("round/1/revise"), "Write the first draft")
	r.Equal(strings.Count(r.Model.Prompt("round/2/review"), "## Review this version"), 2)
	r.Lacks(r.Model.Prompt("round/2/review"), "Your role: writer")
}

func TestAnAcceptedWontfixIsClosedAndListed(t *testing.T) {
	r := newRunner(t)
	r.reviews("2", scriptedReview{closes: []string{"I1", "I2"}})
	r.Equal(r.finished(r.Start(rotation())).statuses(), []string{"resolved", "accepted-wontfix", "addressed"})
	r.Contains(r.Read(documentFile), "Not changed, with the writer's reason", "needs a key store")
}

func TestAReopenedWontfixIsAStalemateInAnyWording(t *testing.T) {
	for _, c := range []struct {
		name, raisedAgain string
		matchCalls        int
	}{
		{name: "by id"},
		{name: "the same words", raisedAgain: "Anybody with a database backup can forge any customer's webhooks!"},
		{name: "other words", raisedAgain: "Dumps leak the keys.", matchCalls: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			if c.raisedAgain != "" {
				r.reviews("2", scriptedReview{closes: []string{"I2"}, section: "Data Model Changes", description: c.raisedAgain})
			}
			r.Model.Swaps("/match/", `"none"`, `"I2"`)
			at := r.Start(rotation())
			r.At(at, "stalemate", "reviewer", "writer", "other", "council", "edit")
			dispute := at.Gate.Views[0]
			r.Equal(dispute.Columns, []string{"Reviewer", "Writer"})
			r.Contains(dispute.Words(), "stored as plain text", "can forge", "needs a key store")

			got := r.finished(r.Answer(at, "writer"))
			r.Equal(len(got.Issues), 3)
			r.Equal(got.Rounds, 2)
			r.Equal(r.Model.Count("/match/"), c.matchCalls)
		})
	}
}

func TestARulingCannotBeReopened(t *testing.T) {
	r := newRunner(t)
	r.reviews("3", scriptedReview{
		reopens: []string{"I2"},
		section: "Data Model Changes", description: "Anybody with a database backup can forge any customer's webhooks.",
	})
	r.Model.Swaps("^round/2/revise/1$", `"addressed"`, `"wontfix"`)
	got := r.finished(r.AnswerText(r.Start(rotation()), "other", "Encrypt only the new one."))
	r.Equal(got.Open, []int{3, 1, 0})
	r.Equal(got.statuses(), []string{"resolved", "ruled", "resolved"})
	r.Equal(len(got.Issues[1].Refused), 2)
	r.Contains(r.Model.Prompt("revise/1/repair/1"), "Encrypt only the new one.", "I2 is not open to debate")
}

func TestNeedsUserInputIsAskedBeforeTheNextReview(t *testing.T) {
	r := newRunner(t)
	const asks = `"status":"needs-user-input","options":["Encrypt now","Encrypt later"]`
	r.Model.Swaps("^round/1/revise/1$", `"status":"wontfix","options":\[\]`, asks)
	at := r.Start(rotation())
	r.At(at, "decision", "A", "B", "other", "edit")
	r.Equal(r.Model.Count("/review"), 1)
	r.Equal(r.finished(r.Answer(at, "B")).statuses(), []string{"resolved", "ruled", "resolved"})
	r.Contains(r.Model.Prompt("round/1/revise/2"), `"ruling": "Encrypt later`)
}

func TestAReviewerWhoAlwaysFindsSomethingNewLeadsToAGate(t *testing.T) {
	r := newRunner(t)
	r.neverSatisfied()
	input := rotation()
	input.Window = 6000
	at := r.Start(input)
	r.At(at, "no-progress", "continue", "steer", "stop", "edit")
	r.Contains(at.Shown(), "Open issues 1 → 1 → 1 → 1, round by round")

	at = r.AnswerText(at, "steer", "Stop polishing.")
	r.At(at, "no-progress")
	r.Contains(r.Model.Prompt("round/7/review"), "Stop polishing.")
	r.Contains(r.Model.Prompt("/review/compacted$"), "Your role: reviewer", "Your earlier turns are left out")

	at = r.Answer(at, "stop")
	r.Ended(at, gates.Stopped, "")
	r.Contains(string(at.Outcome.Result), `"approved":false`)
	r.Contains(r.Read(documentFile), "UNAPPROVED, with 1 open issue", "Something new at round/7")
}

func TestAPauseOpensAGateBeforeTheWriterAnswers(t *testing.T) {
	r := newRunner(t)
	r.Prepare = (*engine.Session).Pause
	at := r.Start(rotation())
	r.At(at, "paused", "continue", "steer", "stop", "edit")
	r.Equal(r.Model.Count("/revise"), 0)
	r.Prepare = nil
	r.At(r.Answer(at, "continue"), "stalemate")
}

func TestTheJournalOfALongReviewGrowsLinearly(t *testing.T) {
	r := newRunner(t)
	r.neverSatisfied()
	input := rotation()
	input.Window = 10_000_000
	at := r.Start(input)
	for range 5 {
		at = r.Answer(at, "continue")
	}
	records, err := store.At(r.Dir).Read(at.Session)
	r.Must(err)
	roundOf := regexp.MustCompile(`^round/\d+`).FindString
	size := map[string]int{}
	for _, record := range records {
		if record.Type == "step" {
			size[roundOf(record.Key)] += len(record.Data)
		}
	}
	early := size["round/3"]
	late := size["round/18"]
	if late == 0 || late > early*11/10 {
		t.Fatalf("round 3 took %d bytes, and round 18 took %d", early, late)
	}
}

func TestAnUnreadableReviewIsNoApproval(t *testing.T) {
	r := newRunner(t)
	r.Model.Says("/review", "Looks good to me! Status: approved.")
	at := r.Start(rotation())
	r.Ended(at, gates.Failed, "invalid_reply")
	r.Equal(r.Read(documentFile), "")

	r.Model.Mend()
	r.At(r.Resume(at), "stalemate")
	r.Equal(r.Model.Count("^draft$"), 1)
}

func TestTheLoopCanStartOnTheOperatorsDraft(t *testing.T) {
	const (
		overview   = "## Overview\n\nMy own   words.\n\n### A subheading\n"
		cyclicPlan = "## PR Plan\n\n1. **First**\n   - Dependencies: PR 2\n2. **Second**\n   - Dependencies: PRs 1-2\n"
	)
	r := newRunner(t)
	got := r.finished(r.Start(Input{Draft: "# Mine\n\n" + overview + "\n" + cyclicPlan, Out: "out/mine.md", Window: 100_000}))
	r.Equal(got.Open, []int{2, 0})
	r.Equal(r.Model.Count("^draft$"), 0)
	r.Contains(r.Read("out/mine.md"), overview, "## Key Decisions")
}

func TestASessionFollowsItsRevision(t *testing.T) {
	r := newRunner(t)
	r.neverSatisfied()
	r.Header.Revision++
	r.Ended(r.Start(rotation()), gates.Failed, "journal_too_new")

	other := revision1()
	other.maxStalled = 1
	other.minWindow = 3000
	r.Workflow = func(models llm.Models) engine.Workflow { return append(Revisions(models), other.workflow(models)).Run }
	input := rotation()
	input.Window = 3000
	at := r.Start(input)
	r.At(at, "no-progress")
	r.Contains(at.Shown(), "Open issues 1 → 1, round by round")
}
