package design

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/designtext"
	"gatehouse/internal/stamp"
	"gatehouse/internal/testkit"
	"gatehouse/store/format/designdoc"
)

const ownDraft = `---
title: Mine
---
# Mine

Before any <b>section</b>.

## Overview

Keep it for 24 hours, _at most_.

### Limits

| Kind | Most |
|---|---|
| Secrets | 2 |

## Key Decisions

Agreed with Ann.

1. **Overlap.** Nobody times a deploy.

### Rejected

- A flag day.

## Open Questions

Ask support first.

- [x] Is a day enough?
- May a customer end it early?
  - Yes
  - No

<!-- Bob has views. -->

### Out of scope

- Billing
- Single sign-on

## PR Plan

### PR 1: Columns

- **Files**: schema.sql
- Owner: Ann

### Notes

Merge on a Monday.
`

func fromDraft(draft string) Input { return Input{Draft: draft, Out: documentFile, Window: 100_000} }

// writes scripts a reply of the writer's that answers I1, and its repairs too.
func (r runner) writes(step string, fields map[string]any) {
	none := []string{}
	reply := map[string]any{
		"responses":       []response{{Issue: "I1", Response: "Done.", Status: "addressed", Options: none}},
		"remove_sections": none, "sections": none, "key_decisions": none, "open_questions": none, "pr_plan": none, "summary": "Done.",
	}
	if r.Header.Revision > 1 {
		reply["edits"] = none
		reply["replaces_operators_lines"] = ""
	}
	maps.Copy(reply, fields)
	text, err := json.Marshal(reply)
	r.Must(err)
	r.Model.Says(step+`(/repair/\d+)?$`, string(text))
}

func hasEveryLine(is testkit.T, document, draft string) {
	is.Helper()
	for line := range strings.Lines(draft) {
		is.Contains(document, line)
	}
}

func viewOf(o gates.Outcome, title string) string {
	for _, v := range o.Views {
		if v.Title == title {
			return v.Text
		}
	}
	return ""
}

func TestAnsweringAQuestionTakesOutJustThatQuestion(t *testing.T) {
	r := newRunner(t)
	at := r.Start(fromDraft(ownDraft))
	r.At(at, "open-question", "A", "B", "other", "leave", "review", "edit")
	r.Contains(at.Gate.Title, "1 of 1")
	r.Equal(at.Gate.Choices[0].Label, "Yes")

	at = r.Answer(at, "A")
	r.Ended(at, gates.Done, "")
	document := r.Read(documentFile)
	questions, _ := designdoc.Document(document).Section("Open Questions")
	r.Equal(questions.Body, "Ask support first.\n\n- [x] Is a day enough?\n\n<!-- Bob has views. -->\n\n### Out of scope\n\n- Billing\n- Single sign-on")
	hasEveryLine(r.T, document, ownDraft)
	r.Contains(viewOf(at.Outcome, "Changes to your draft"), "-- May a customer end it early?")
	r.Contains(r.Model.Prompt("^survey$"), "Keep it for 24 hours")
}

func TestAnEditOfTheOperatorsWordsIsKeptInTheRecord(t *testing.T) {
	r := newRunner(t)
	r.reviews("1", scriptedReview{section: "Overview", description: "Too short."})
	r.writes("/revise/1", map[string]any{"edits": []designtext.Edit{{In: "Overview", Old: "24  hours", New: "48 hours"}}})
	at := r.Answer(r.Start(fromDraft(ownDraft)), "leave")
	r.Equal(r.Model.Count("/repair/"), 0)
	r.Contains(r.Read(documentFile), "Keep it for 48 hours, _at most_.\n\n### Limits",
		"Overview, before the writer's answer to I1:\n\n```markdown\nKeep it for 24 hours, _at most_.\n```")
	r.Contains(at.Outcome.Summary, "1 passage of yours changed")
	r.Contains(string(at.Outcome.Result), `"replaced":[{"section":"Overview","text":"Keep it for 24 hours, _at most_."`)
}

func TestAWriterThatWouldDropTheOperatorsLinesIsAskedOnce(t *testing.T) {
	for _, revision := range []int{1, 2} {
		t.Run(fmt.Sprint("revision ", revision), func(t *testing.T) {
			r := newRunner(t)
			r.Header.Revision = revision
			r.reviews("1", scriptedReview{section: "Overview", description: "Start again."})
			pr := designdoc.PR{Number: 1, Title: "All", Files: []string{}, DependsOn: []int{}, Description: "At once."}
			if revision > 1 {
				pr.Acceptance = "It runs."
			}
			r.writes("/revise/1", map[string]any{
				"sections":      []section{{Title: "Overview", Body: "All new."}},
				"key_decisions": []keyDecision{{Decision: "No overlap", Rationale: "It is simpler."}},
				"pr_plan":       []designdoc.PR{pr},
			})
			r.Finish(r.Start(fromDraft(ownDraft)))
			r.Equal(r.Model.Count("/revise/1/repair/"), 1)
			r.Contains(r.Model.Prompt("/revise/1/repair/1"), "would drop these lines")
			document := designdoc.Document(r.Read(documentFile))
			hasEveryLine(r.T, string(document), ownDraft)
			body := string(document.Without("Review Record"))
			r.Contains(body, "All new.", "No overlap", "PR 1: All", "### Out of scope\n\n- Billing")
			if revision > 1 {
				r.Contains(body, "### Limits", "Agreed with Ann.", "### Rejected", "Merge on a Monday.")
			}
		})
	}
}

func TestAWriterThatSaysWhyItReplacesTheOperatorsLinesIsNotSentBack(t *testing.T) {
	r := newRunner(t)
	r.reviews("1", scriptedReview{section: "PR Plan", description: "Make it one pull request."})
	r.writes("/revise/1", map[string]any{
		"pr_plan":                  []designdoc.PR{{Number: 1, Title: "All", Files: []string{}, DependsOn: []int{}, Description: "At once.", Acceptance: "It runs."}},
		"replaces_operators_lines": "The reviewer asked for one pull request.",
	})
	r.Finish(r.Start(fromDraft(ownDraft)))
	r.Contains(r.Model.Prompt("/revise/1$"), "say why in replaces_operators_lines")
	r.Equal(r.Model.Count("/repair/"), 0)
	document := designdoc.Document(r.Read(documentFile))
	hasEveryLine(r.T, string(document), ownDraft)
	r.Lacks(string(document.Without("Review Record")), "Owner: Ann")
}

func TestOnlyADocumentWithTheOperatorsLinesAsksWhyTheyAreReplaced(t *testing.T) {
	r := newRunner(t)
	r.Finish(r.Start(rotation()))
	r.Lacks(r.Model.Prompt("^round/1/revise/1$"), "replaces_operators_lines")
}

func TestAnEarlierReviewIsKeptAndNotClaimed(t *testing.T) {
	const old = "**Review:** approved by the reviewer after 9 rounds · 2020-01-02 · session 0123abcd\n"
	draft := strings.Replace(ownDraft, "# Mine\n\n", "# Mine\n\n"+old+"\n", 1) + "\n## Review Record\n\n- An old ruling.\n"
	for _, revision := range []int{1, 2} {
		t.Run(fmt.Sprint("revision ", revision), func(t *testing.T) {
			r := newRunner(t)
			r.Header.Revision = revision
			r.neverSatisfied()
			r.Answer(r.Start(fromDraft(draft)), "stop")
			document := r.Read(documentFile)
			r.Equal(stamp.Read(document).Status, stamp.Unapproved)
			r.Lacks(document, "\n"+old)
			r.Contains(document, "## Earlier Review Record", "> "+old, "- An old ruling.", "### Issues still open")
		})
	}
}

// randomRedraft changes a document in any of the ways that a writer can.
func randomRedraft(random *rand.Rand, doc designdoc.Document) redraft {
	titles := append(doc.Titles(), "Another")
	title := titles[random.IntN(len(titles))]
	lines := strings.Split(string(doc), "\n")
	line := strings.TrimSpace(lines[random.IntN(len(lines))])
	words := fmt.Sprintf("New <T> %d", random.Int())
	all := []redraft{
		{Edits: []designtext.Edit{{In: title, Old: line, New: words}}},
		{Edits: []designtext.Edit{{Old: line}}},
		{Edits: []designtext.Edit{{In: title, New: words}}},
		{Remove: []string{title}},
		{changes: changes{Sections: []section{{Title: title, Body: words}}}},
		{changes: changes{Decisions: []keyDecision{{Decision: words, Rationale: "So."}}}},
		{changes: changes{Questions: []designdoc.Question{{Text: words + "?", Options: []string{"Yes", "No"}}}}},
		{changes: changes{PRs: []designdoc.PR{{Number: 1, Title: words}}}},
	}
	return all[random.IntN(len(all))]
}

func FuzzNoLineOfADraftIsLost(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(ownDraft, seed)
		f.Add("Loose.\n## A\none\n```\n## B\n```\n## A\none\n## Open Questions\nWhy?\n\n| Q |\n|-|\n| How? |\n## Open questions\n### Who?\n1. Me", seed)
	}
	f.Fuzz(func(t *testing.T, draft string, seed uint64) {
		draft = string(asEdited(draft)) // as it is when it has been read
		random := rand.New(rand.NewPCG(seed, 0))
		rev := revisions()[seed%2]
		doc := designdoc.Document(draft)
		s := session{}
		s.authorship.Typed("", doc)
		for range 6 {
			next, _ := rev.write.apply(randomRedraft(random, doc), doc)
			if open := rev.read.questions(next); len(open) > 0 && random.IntN(2) == 0 {
				next = withoutAnswered(next, doc, []answered{{Question: open[random.IntN(len(open))].Text}})
			}
			s.authorship.Rewritten(doc, next, "a change")
			doc = next
		}
		written := "\n" + string(rev.write.forFile(&s.authorship, doc)) + "\n" + s.replacedPassages()
		for line := range strings.Lines(draft) {
			if strings.TrimSpace(line) != "" && !strings.Contains(written, "\n"+line) {
				t.Fatalf("%q is lost from:\n%s", line, written)
			}
		}
	})
}

func TestAnEarlierReviewLineIsRetiredHoweverItWasReformatted(t *testing.T) {
	for name, old := range map[string]string{
		"wrapped":         "**Review:** approved by the reviewer after 9 rounds ·\n2020-01-02 · session\n0123abcd",
		"no-break spaces": "**Review:** approved by the reviewer after 9 rounds\u00a0· 2020-01-02\u00a0· session 0123abcd",
		"a note after it": "**Review:** approved by the reviewer after 9 rounds · 2020-01-02 · session 0123abcd (Ann agrees)",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRunner(t)
			r.neverSatisfied()
			r.Answer(r.Start(fromDraft(strings.Replace(ownDraft, "# Mine\n\n", "# Mine\n\n"+old+"\n\n", 1))), "stop")
			document := r.Read(documentFile)
			r.Lacks(document, "\n**Review:** approved")
			r.Contains(document, "> "+strings.ReplaceAll(old, "\n", "\n> "))
		})
	}
}

func TestNoModelIsShownTheEscapesOfADocumentThatComesBackAsADraft(t *testing.T) {
	r := newRunner(t)
	r.approvesAtOnce()
	r.Start(fromDraft(strings.Replace(ownDraft, "# Mine\n\n",
		"# Mine\n\n**Review:** UNAPPROVED after 9 rounds · 2020-01-02 · session 0123abcd\n\nShift a &lt;< b.\n\n", 1)))
	r.Contains(r.Model.Prompt("^survey$"), "Shift a << b.")
	r.Lacks(r.Model.Sent(), "&lt;")
}
