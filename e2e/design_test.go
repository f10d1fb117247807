package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

const documentFile = "docs/design/rotate-secrets.md"

func (w *world) design(flags ...string) outcome {
	w.Helper()
	return w.begin(append([]string{"design", "Rotate secrets"}, flags...)...)
}

// reviews scripts a round with rulings such as "I1 open", and at most one new issue.
func reviews(s *testkit.Service, round, section, description string, rulings ...string) {
	var ruled []string
	for _, r := range rulings {
		id, ruling, _ := strings.Cut(r, " ")
		ruled = append(ruled, fmt.Sprintf(`{"issue":%q,"reason":"Because.","ruling":%q}`, id, ruling))
	}
	s.On("^round/"+round+"/review(/compacted)?$", func(c *testkit.Call) {
		issue := ""
		if description != "" {
			issue = fmt.Sprintf(`{"section":%q,"quote":"","description":%q,"suggestion":"Mend it.","severity":"nit","same_as":"none"}`, section, strings.ReplaceAll(description, "STEP", c.Step))
		}
		c.Reply = `{"rulings":[` + strings.Join(ruled, ",") + `],"issues":[` + issue + `],"verdict":"approve"}`
	})
}

type designResult struct {
	Approved bool
	Rounds   int
	Open     []int          `json:"open_by_round"`
	Severity map[string]int `json:"issues_by_severity"`
	Issues   []struct {
		Status  string
		Refused []string
	}
}

func (w *world) designed(o outcome) (r designResult) {
	w.Helper()
	w.result(w.finish(o), &r)
	return r
}

func TestADesignApprovedInRoundOneAsksOnlyItsOpenQuestions(t *testing.T) {
	w := newWorld(t)
	w.Write(documentFile, "Somebody else's.")
	w.Write(".gatehouse.d/personas/design-doc-reviewer.md", "You review like an auditor.")
	reviews(w.Model, "1", "", "")
	o := w.design()
	w.at(o, "open-question", "A", "B", "other", "leave")
	o = w.answer(o, "other", "--text", "Only through support.")
	w.Equal(w.designed(o).Open, []int{0})
	w.Equal(w.Model.Count("/review"), 1)
	w.Contains(w.Model.Prompt("/review"), "like an auditor")
	w.Equal(w.Read(documentFile), "Somebody else's.")
	w.Contains(w.Read("docs/design/rotate-secrets-2.md"), "approved by the reviewer after 1 round", "## Key Decisions", "Only through support.", "## Open Questions\n\nNone.", "### PR 4: ")
	w.Contains(o.Summary, "Sign with both secrets", "| PR4 | Add the rotate button | PR2, PR3 |")
}

func TestALoneNitKeepsTheReviewGoing(t *testing.T) {
	w := newWorld(t)
	reviews(w.Model, "1", "Overview", "A comma is missing.")
	w.Model.Swaps("^draft$", `"depends_on":\[\]`, `"depends_on":[4]`)
	r := w.designed(w.design())
	w.Equal([]any{r.Open, r.Severity["nit"], r.Issues[0].Status}, []any{[]int{1, 0}, 1, "resolved"})
	w.Contains(w.Model.Prompt("draft/repair/1"), "form a cycle")
	// Each keeps its own conversation, and sees nothing of the other's.
	w.Contains(w.Model.Prompt("round/1/revise"), "Write the first draft")
	w.Equal(strings.Count(w.Model.Prompt("round/2/review"), "## Review this version"), 2)
	w.Lacks(w.Model.Prompt("round/2/review"), "Your role: writer")
}

func TestAnAcceptedWontfixIsClosedAndListed(t *testing.T) {
	w := newWorld(t)
	reviews(w.Model, "2", "", "", "I1 closed", "I2 closed")
	r := w.designed(w.design())
	w.Equal([]string{r.Issues[0].Status, r.Issues[1].Status, r.Issues[2].Status}, []string{"resolved", "accepted-wontfix", "addressed"})
	w.Contains(w.Read(documentFile), "Not changed, with the writer's reason", "needs a key store")
}

func TestAReopenedWontfixIsAStalemateInAnyWording(t *testing.T) {
	for name, words := range map[string]string{"by id": "", "the same words": "Anybody with a database backup can forge any customer's webhooks!", "other words": "Dumps leak the keys."} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			if words != "" {
				reviews(w.Model, "2", "Data Model Changes", words, "I2 closed")
			}
			w.Model.Swaps("/match/", `"none"`, `"I2"`)
			o := w.design()
			w.at(o, "stalemate", "reviewer", "writer", "other", "council")
			w.Equal(o.Gate.Views[0].Columns, []string{"Reviewer", "Writer"})
			w.Contains(o.Gate.Views[0].Words(), "stored as plain text", "can forge", "needs a key store")
			r := w.designed(w.answer(o, "writer"))
			w.Equal([]int{len(r.Issues), r.Rounds, w.Model.Count("/match/")}, []int{3, 2, strings.Count(name, "other")})
		})
	}
}

func TestARulingCannotBeReopened(t *testing.T) {
	w := newWorld(t)
	reviews(w.Model, "3", "Data Model Changes", "Anybody with a database backup can forge any customer's webhooks.", "I2 open")
	w.Model.Swaps("^round/2/revise/1$", `"addressed"`, `"wontfix"`)
	r := w.designed(w.answer(w.design(), "other", "--text", "Encrypt only the new one."))
	w.Equal([]any{r.Open, r.Issues[1].Status, len(r.Issues[1].Refused), len(r.Issues)}, []any{[]int{3, 1, 0}, "ruled", 2, 3})
	w.Contains(w.Model.Prompt("revise/1/repair/1"), "Encrypt only the new one.", "I2 is not open to debate")
}

func TestNeedsUserInputIsAskedBeforeTheNextReview(t *testing.T) {
	w := newWorld(t)
	w.Model.Swaps("^round/1/revise/1$", `"status":"wontfix","options":\[\]`, `"status":"needs-user-input","options":["Encrypt now","Encrypt later"]`)
	o := w.design()
	w.at(o, "decision", "A", "B", "other")
	w.Equal(w.Model.Count("/review"), 1)
	w.Equal(w.designed(w.answer(o, "B")).Issues[1].Status, "ruled")
	w.Contains(w.Model.Prompt("round/1/revise/2"), `"ruling": "Encrypt later`)
}

func TestAReviewerWhoAlwaysFindsSomethingNewLeadsToAGate(t *testing.T) {
	w := newWorld(t)
	reviews(w.Model, `\d+`, "Overview", "Something new at STEP.")
	o := w.design("--window", "6000")
	w.at(o, "no-progress", "continue", "steer", "stop")
	w.Contains(o.shown(), "1 → 1 → 1 → 1")
	o = w.answer(o, "steer", "--text", "Stop polishing.")
	w.at(o, "no-progress")
	w.Contains(w.Model.Prompt("round/7/review"), "Stop polishing.")
	w.Contains(w.Model.Prompt("/review/compacted$"), "Your role: reviewer", "Your earlier turns are left out")
	w.ended(w.answer(o, "stop"), 0, "stopped", "")
	w.Contains(w.Read(documentFile), "UNAPPROVED, with 1 open issue", "Something new at round/7")
}

func TestTheJournalOfALongReviewGrowsLinearly(t *testing.T) {
	w := newWorld(t)
	reviews(w.Model, `\d+`, "Overview", "Something new at STEP.")
	o := w.design("--window", "10000000")
	for range 5 {
		o = w.answer(o, "continue")
	}
	size := map[string]int{}
	lines, records := w.records(w.journal())
	for i, r := range records {
		if r.Type == "step" {
			size[regexp.MustCompile(`^round/\d+`).FindString(r.Key)] += len(lines[i])
		}
	}
	if early, late := size["round/3"], size["round/18"]; late == 0 || late > early*11/10 {
		t.Fatalf("round 3 took %d bytes, and round 18 took %d", early, late)
	}
}

func TestAnUnreadableReviewIsNoApproval(t *testing.T) {
	w := newWorld(t)
	w.Model.Says("/review", "Looks good to me! Status: approved.")
	o := w.design()
	w.ended(o, 1, "failed", "invalid_reply")
	w.Equal(w.Read(documentFile), "")
	w.Model.Mend()
	w.at(w.run("resume", o.Session), "stalemate")
	w.Equal(w.Model.Count("^draft$"), 1)
}

func TestTheLoopCanStartOnTheOperatorsDraft(t *testing.T) {
	w := newWorld(t)
	draft := "# Mine\n\n## Overview\n\nMy own   words.\n\n### A subheading\n\n## PR Plan\n\n1. **First**\n   - Dependencies: PR 2\n2. **Second**\n   - Dependencies: PRs 1-2\n"
	w.Write("draft.md", draft)
	r := w.designed(w.begin("design", "--from", "draft.md", "--out", "out/mine.md"))
	w.Equal([]any{r.Open, w.Model.Count("^draft$"), w.Read("draft.md")}, []any{[]int{2, 0}, 0, draft})
	w.Contains(w.Read("out/mine.md"), "## Overview\n\nMy own   words.\n\n### A subheading\n", "## Key Decisions")
}

func TestAStalemateGoesToACouncilAndComesBackUnanswered(t *testing.T) {
	w := newWorld(t)
	parent := w.design()
	child := w.answer(parent, "council")
	w.at(child, "council-opening")
	w.Equal([]string{child.Workflow, child.Parent, w.run("resume", parent.Session).Session}, []string{"council", parent.Session, child.Session})
	back := w.answer(w.answer(child, "start"), "A", "--text", "backups travel")
	w.at(back, "stalemate", "reviewer", "writer", "other")
	w.Equal(back.Session, parent.Session)
	w.Contains(back.shown(), "backups travel")
	w.Equal([]int{back.Usage.Calls, w.log(back.Session).Usage.Calls}, []int{w.Model.Count(""), w.Model.Count("")})
	w.Contains(back.Gate.Choices[0].Label, "as you decided there")
	w.Contains(back.Gate.Choices[1].Next, "goes against your decision in docs/decisions/0001-")
	w.Contains(w.Model.Prompt("/member/"), "Rotating a webhook signing secret")
}

func TestBadInputToDesignAndCouncilCostsNothing(t *testing.T) {
	w := newWorld(t)
	before := w.Disk()
	for words, args := range map[string][]string{
		"description is empty":  {"design", " "},
		"never overwritten":     {"design", "x", "--out", "README.md"},
		"is not a folder":       {"design", "x", "--out", "README.md/x.md"},
		"only inside":           {"design", "x", "--out", "../x.md"},
		"was given 1":           {"council", "Fast", "--approach", "Cache"},
		"the same as another":   {"council", "Fast", "--approach", "Cache", "--approach", "cache."},
		"it is a folder":        append([]string{}, append(councilArgs, "--plan", "tests")...),
		"only in a git reposit": {"solve", "Mend it"},
	} {
		o := w.begin(args...)
		w.Equal(o.exit, 2)
		w.Contains(o.Message, words)
	}
	w.Equal(w.Model.Count(""), 0)
	w.Unchanged(before)
}
