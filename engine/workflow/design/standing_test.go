package design

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/stamp"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/designdoc"
)

func (r runner) approvesAtOnce() { r.reviews("1", scriptedReview{}) }

// edit sends the open gate's document back with some words changed.
func (r runner) edit(at testkit.Stop, old, words string) testkit.Stop {
	r.Helper()
	choice, _ := at.Gate.Editing()
	r.Contains(choice.Text, old)
	return r.AnswerText(at, "edit", strings.Replace(choice.Text, old, words, 1))
}

func TestAnAnswerThatNobodyReviewedIsSaidToBeSo(t *testing.T) {
	const unreviewed = "since, and not reviewed: Ending the Overlap, Open Questions"
	r := newRunner(t)
	r.approvesAtOnce()
	at := r.AnswerText(r.Start(rotation()), "other", "Yes, and add an audit log.")
	document := r.Read(documentFile)
	r.Equal(stamp.Read(document).Status, stamp.PartlyReviewed)
	r.Contains(stamp.Read(document).Standing, unreviewed)
	r.Contains(document, "### What the review does not cover")
	r.Lacks(document+at.Outcome.Summary, "approved by the reviewer")
	r.Contains(at.Outcome.Message, "PARTLY REVIEWED")
	r.Equal(at.Outcome.Caution, true)
	r.Contains(at.Outcome.Summary, unreviewed, "gatehouse design --from "+documentFile)
	r.Contains(viewOf(at.Outcome, "Not reviewed"), "add an audit log")
	r.Contains(string(at.Outcome.Result), `"review":"partly-reviewed","not_reviewed":["Ending the Overlap","Open Questions"]`)
}

func TestRevision1ShowsWhatWasNotReviewed(t *testing.T) {
	r := newRunner(t)
	r.Header.Revision = 1
	r.approvesAtOnce()
	at := r.AnswerText(r.Start(rotation()), "other", "Yes, and add an audit log.")
	r.Contains(viewOf(at.Outcome, "Not reviewed"), "add an audit log")
}

func TestTheReviewerCanLookAtTheAnswers(t *testing.T) {
	r := newRunner(t)
	r.approvesAtOnce()
	at := r.SpendsAsEstimated(r.Start(rotation()), gates.Answer{Choices: []string{"review"}})
	r.At(at, "open-question", "A", "B", "other", "leave", "edit")
	at = r.SpendsAsEstimated(at, gates.Answer{Choices: []string{"other"}, Text: "Yes, and add an audit log."})
	r.Ended(at, gates.Done, "")
	r.Equal(stamp.Read(r.Read(documentFile)).Standing, "approved by the reviewer after 2 rounds")
	second := r.Model.Prompt("round/2/review")
	r.Contains(second, `name="change"`, "+- May a customer end the overlap early: Yes, and add an audit log.")
	r.Equal(strings.Count(second, "Public-key signatures"), 2) // the first version, and the lines around the change
	r.Equal(strings.Count(second, `name="document"`), 1)
}

func TestTheStampNamesEachLimitOfTheReview(t *testing.T) {
	for _, c := range []struct {
		name   string
		script func(runner, *Input)
		ruling string
		want   string
	}{
		{
			name: "overruled", script: func(runner, *Input) {}, ruling: "writer",
			want: "approved by the reviewer after 2 rounds; the operator overruled the reviewer on I2",
		},
		{name: "a ruling that was carried out", script: func(runner, *Input) {}, ruling: "reviewer", want: "approved by the reviewer after 3 rounds"},
		{
			name:   "no verdict",
			script: func(r runner, _ *Input) { r.reviews("2", scriptedReview{closes: []string{"I2", "I3"}}) },
			want:   "PARTLY REVIEWED after 2 rounds; the reviewer gave no verdict on the writer's answer to I1",
		},
		{
			name: "no repository", script: func(_ runner, in *Input) { in.NoRepo = true }, ruling: "reviewer",
			want: "approved by the reviewer after 3 rounds; the reviewer could not read the repository",
		},
		{
			name: "no tools", script: func(r runner, _ *Input) { r.Model.RefusesTools("round/1/review") }, ruling: "reviewer",
			want: "approved by the reviewer after 3 rounds; the reviewer could not read the repository",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRunner(t)
			input := rotation()
			c.script(r, &input)
			at := r.Start(input)
			if c.ruling != "" {
				at = r.Answer(at, c.ruling)
			}
			r.Answer(at, "leave")
			r.Equal(stamp.Read(r.Read(documentFile)).Standing, c.want)
		})
	}
}

func TestAnEditAtAStalemateIsReviewedAndNeverRetyped(t *testing.T) {
	const mine = "kept in <code>vault</code>, _always_"
	r := newRunner(t)
	at := r.Start(rotation())
	calls := r.Model.Count("")
	at = r.edit(at, "stored as plain text", mine)
	r.At(at, "stalemate")
	r.Equal(r.Model.Count(""), calls)
	r.Contains(at.Shown(), "Not reviewed yet Data Model Changes")

	at = r.SpendsAsEstimated(at, gates.Answer{Choices: []string{"writer"}})
	r.Contains(r.Model.Prompt("round/3/review"), mine)
	r.Equal(r.Model.Count("round/2/revise"), 0)
	r.Answer(at, "leave")
	r.Contains(r.Read(documentFile), mine, "### Edited by hand\n\n- Data Model Changes", "approved by the reviewer after 3 rounds")
}

func TestAnEditThatNoReviewFollowsIsSaidToBeSo(t *testing.T) {
	t.Run("at a stop", func(t *testing.T) {
		r := newRunner(t)
		r.neverSatisfied()
		at := r.Answer(r.edit(r.Start(rotation()), "the next day", "the next week"), "stop")
		r.Contains(at.Outcome.Summary, "UNAPPROVED, with 1 open issue", "Changed since, and not reviewed: Overview")
		r.Contains(at.Outcome.Summary, "gatehouse design --from ")
		r.Equal(len(at.Outcome.Offers), 0)
	})
	t.Run("at a question", func(t *testing.T) {
		r := newRunner(t)
		r.approvesAtOnce()
		at := r.edit(r.Start(rotation()), "May a customer end", "May support end")
		r.Contains(at.Gate.Views[0].Text, "May support end")
		r.Contains(r.Answer(at, "leave").Outcome.Summary, "PARTLY REVIEWED", "Changed since, and not reviewed: Open Questions")
	})
}

func TestAFaultyEditIsRefused(t *testing.T) {
	r := newRunner(t)
	at := r.Start(rotation())
	choice, _ := at.Gate.Editing()
	for want, text := range map[string]string{
		"nothing to send":  choice.Text,
		"never closes it":  choice.Text + "\n```\n",
		"no Key Decisions": string(designdoc.Document(choice.Text).Without("Key Decisions")),
		"form a cycle":     strings.Replace(choice.Text, "**Dependencies**: none", "**Dependencies**: PR 4", 1),
	} {
		s := session{revision: latest(), doc: designdoc.Document(choice.Text)}
		r.Contains(fmt.Sprint(s.checkEdit(text)), want)
		r.Equal(r.AnswerText(at, "edit", text).Untaken, true)
	}
}

func TestWhatTheOperatorSaysReachesBothRolesAfterCompaction(t *testing.T) {
	r := newRunner(t)
	r.reviews(`([3-9]|\d\d)`, scriptedReview{section: "Overview", description: "Something new at STEP."})
	input := rotation()
	input.Window = 4000
	comment := gates.Comment{View: "document", Text: "Mind the old receivers."}
	at := r.Give(r.Start(input), gates.Answer{Choices: []string{"writer"}, Comments: []gates.Comment{comment}})
	at = r.Answer(r.Answer(at, "review"), "B")
	r.At(r.AnswerText(at, "steer", "Stop polishing."), "no-progress")
	for _, step := range []string{"/review/compacted$", "/revise/1/compacted$"} {
		r.Contains(r.Model.Prompt(step), "The writer is right", "Mind the old receivers.", "Stop polishing.",
			`"answer": "No: it is one control fewer`, "Public-key signatures", `name="survey"`)
	}
}

func TestARuledIssueDoesNotComeBackUnderAnotherHeading(t *testing.T) {
	r := newRunner(t)
	r.reviews("3", scriptedReview{section: "Overview", description: "Anybody with a database backup can forge any customer's webhooks."})
	got := r.finished(r.AnswerText(r.Start(rotation()), "other", "Encrypt only the new one."))
	r.Equal(got.Open, []int{3, 1, 0})
}

func TestModelsAreShownTheTextItself(t *testing.T) {
	const text = "Shift a << b by 2*3*4 in __init__ for <T> | U."
	for _, revision := range []int{1, 2} {
		t.Run(fmt.Sprint("revision ", revision), func(t *testing.T) {
			r := newRunner(t)
			r.Header.Revision = revision
			r.Model.Swaps("^draft$", "Both secrets are stored", text+" Both secrets are stored")
			r.Model.Swaps("^round/1/review$", "Both secrets are stored as plain text", text)
			r.Model.Swaps("^round/1/review$", `U\., as the one is today\.`, "U.")
			at := r.Start(rotation())
			r.Equal(r.Model.Count("/repair/"), 0)
			r.Contains(r.Model.Prompt("^round/1/review$"), text)
			r.Contains(r.Model.Prompt("^round/1/revise/1$"), text+" Both")
			r.Contains(r.Answer(at, "council").Next.Background, text)
			r.Lacks(r.Model.Sent(), "&lt;")

			r.Finish(r.Rewind(at))
			r.Contains(r.Read(documentFile), "a &lt;< b", "&lt;T>")
		})
	}
}

func TestThePlanIsHandedOver(t *testing.T) {
	r := newRunner(t)
	r.approvesAtOnce()
	r.Model.Swaps("^draft$", `"schema.sql"`, `"the database layer"`)
	r.Model.Swaps("^draft/repair/1$", `"schema.sql"`, `"parcelpost/__init__.py"`)
	at := r.Start(rotation())
	r.Contains(r.Model.Prompt("^draft/repair/1$"), `"the database layer", which is not one path`)
	r.Contains(at.Shown(), "A carrier's scan calls") // the survey

	at = r.Answer(at, "leave")
	r.Equal(at.Outcome.Offers[0].Handoff, gates.Handoff{Workflow: "detail", File: documentFile, Slice: "PR1"})
	r.Equal(at.Outcome.Offers[1].Workflow, "solve")
	r.Contains(at.Outcome.Summary, "gatehouse detail "+documentFile+" --slice PR1")
	first := designdoc.Document(r.Read(documentFile)).PRs()[0]
	r.Equal(first.Files, []string{"parcelpost/__init__.py"})
	r.Contains(first.Acceptance, "`python3 -m unittest` passes")
}

func TestARulingForTheReviewerThatItFindsUndoneIsNoApproval(t *testing.T) {
	r := newRunner(t)
	r.reviews("3", scriptedReview{reopens: []string{"I2"}})
	at := r.Answer(r.Answer(r.Start(rotation()), "reviewer"), "leave")
	r.Equal(stamp.Read(r.Read(documentFile)).Standing, "PARTLY REVIEWED after 3 rounds; the reviewer does not find the ruling on I2 carried out")
	r.Contains(string(at.Outcome.Result), `"overruled":[],"not_carried_out":["I2"]`)
}
