package design

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

// ledgerOf returns issues I1, I2 and so on, with these statuses.
func ledgerOf(statuses ...string) ledger {
	var l ledger
	for n, status := range statuses {
		l.add(issue{Severity: "minor", Section: "Overview"}, 1)
		l[n].Status = status
	}
	return l
}

func TestWhatTheReviewerDoesToEachStatus(t *testing.T) {
	for _, c := range []struct {
		was, closed, reopened string
		refused               []string
	}{
		{was: "open", closed: "resolved", reopened: "open"},
		{was: "addressed", closed: "resolved", reopened: "open"},
		{was: "resolved", closed: "resolved", reopened: "open"},
		{was: "wontfix", closed: "accepted-wontfix", reopened: "disputed"},
		{was: "accepted-wontfix", closed: "accepted-wontfix", reopened: "disputed"},
		{was: "disputed", closed: "disputed", reopened: "disputed"},
		{was: "ordered", closed: "ordered", reopened: "ordered", refused: []string{"It stands."}},
		{was: "ruled", closed: "ruled", reopened: "ruled", refused: []string{"It stands."}},
	} {
		t.Run(c.was, func(t *testing.T) {
			is := testkit.T{TB: t}
			closed := issue{Status: c.was}
			closed.close("It is gone.")
			is.Equal(closed.Status, c.closed)

			reopened := issue{Status: c.was}
			reopened.reopen("It stands.")
			is.Equal(reopened.Status, c.reopened)
			is.Equal(reopened.Refused, c.refused)
		})
	}
}

func TestWhatTheWritersAnswerDoes(t *testing.T) {
	for _, c := range []struct {
		name       string
		issue      issue
		says, want string
	}{
		{name: "mends", issue: issue{Status: "open"}, says: "addressed", want: "addressed"},
		{name: "declines", issue: issue{Status: "open"}, says: "wontfix", want: "wontfix"},
		{name: "asks", issue: issue{Status: "open"}, says: "needs-user-input", want: "needs-user-input"},
		{name: "carries out a ruling", issue: issue{Status: "ordered"}, says: "addressed", want: "ruled"},
		{name: "mends what code found", issue: issue{Status: "open", ByCode: true}, says: "addressed", want: "resolved"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.issue.answer(response{Status: c.says}, 1)
			testkit.T{TB: t}.Equal(c.issue.Status, c.want)
		})
	}
}

func TestWhatTheOperatorsRulingDoes(t *testing.T) {
	for _, c := range []struct {
		choice, text, via   string
		status, ruling, err string
	}{
		{choice: "reviewer", status: "ordered", ruling: "The reviewer is right. Encrypt it."},
		{choice: "writer", via: "headless", status: "ruled", ruling: "The writer is right, and the passage stays. (headless answer)"},
		{choice: "other", text: "Hash it.", status: "ordered", ruling: "Hash it."},
		{choice: "council", status: "disputed", err: "journal_diverged"},
		{choice: "retired", status: "disputed", err: "journal_diverged"},
	} {
		t.Run(c.choice, func(t *testing.T) {
			is := testkit.T{TB: t}
			i := issue{Status: "disputed", Suggestion: "Encrypt it."}
			err := rule(&i, gates.Answer{Choices: []string{c.choice}, Text: c.text, Via: c.via})
			is.Equal(codeOf(err), c.err)
			is.Equal(i.Status, c.status)
			is.Equal(i.Ruling, c.ruling)
		})
	}
}

func codeOf(err error) string {
	if err == nil {
		return ""
	}
	return gates.AsError(err, "an error with no code").Code
}

func TestALetterStandsForItsOptionAndNothingElseDoes(t *testing.T) {
	for _, c := range []struct{ choice, want, err string }{
		{choice: "A", want: "Now"},
		{choice: "B", want: "Later"},
		{choice: "other", want: "Never"},
		{choice: "C", err: "journal_diverged"},
		{choice: "Approve", err: "journal_diverged"},
		{choice: "", err: "journal_diverged"},
	} {
		t.Run(c.choice, func(t *testing.T) {
			is := testkit.T{TB: t}
			got, err := said(gates.Answer{Choices: []string{c.choice}, Text: "Never"}, []string{"Now", "Later"})
			is.Equal(codeOf(err), c.err)
			is.Equal(got, c.want)
		})
	}
}

func TestTheLedgerPicksItsIssues(t *testing.T) {
	l := ledgerOf("resolved", "ordered", "addressed", "wontfix", "open", "ruled", "disputed", "accepted-wontfix", "needs-user-input")
	l.get("I3").answeredIn = 1
	l.get("I4").answeredIn = 2
	l.get("I8").Section = "Rollout"
	for _, c := range []struct {
		name string
		got  ledger
		want string
	}{
		{name: "for the writer", got: l.toWrite(), want: "I2 I5"},
		{name: "answered since round 1", got: l.answeredSince(1), want: "I3 I4"},
		{name: "answered since round 2", got: l.answeredSince(2), want: "I4"},
		{name: "contested in one section", got: l.contested("Overview"), want: "I4 I6 I7"},
		{name: "contested in another", got: l.contested("Rollout"), want: "I8"},
		{name: "for the table", got: l.waitingFirst(), want: "I2 I5 I7 I9 I1 I3 I4 I6 I8"},
	} {
		t.Run(c.name, func(t *testing.T) { testkit.T{TB: t}.Equal(strings.Join(c.got.ids(), " "), c.want) })
	}
}

func TestTheTableMarksTheIssuesThatWait(t *testing.T) {
	s := session{ledger: ledgerOf("ruled", "disputed", "wontfix", "open")}
	var rows []string
	for _, row := range s.ledgerViews()[0].Rows {
		rows = append(rows, strings.Join(row.Cells, "|"))
	}
	testkit.T{TB: t}.Equal(rows, []string{
		"I2|minor|! in dispute|Overview|",
		"I4|minor|! open|Overview|",
		"I1|minor|ruled by you|Overview|",
		"I3|minor|declined|Overview|",
	})
}

func TestATallyPutsTheGravestFirst(t *testing.T) {
	for severities, want := range map[string]string{
		"":                       "0 issues",
		"minor":                  "1 issue: 1 minor",
		"nit major nit critical": "4 issues: 1 critical, 1 major, 2 nit",
	} {
		var l ledger
		for severity := range strings.FieldsSeq(severities) {
			l.add(issue{Severity: severity}, 1)
		}
		testkit.T{TB: t}.Equal(l.tally(), want)
	}
}

func TestARecapKeepsTheLatestFortyIssues(t *testing.T) {
	is := testkit.T{TB: t}
	l := ledgerOf(strings.Fields(strings.Repeat("resolved ", 40) + "ruled")...)
	l.get("I41").Response = "No."
	l.get("I41").Ruling = "Leave it."
	is.Lacks(l.recap(), "I1 (")
	is.Contains(l.recap(), "I2 (minor, Overview, resolved): \n", "I41 (minor, Overview, ruled):  Writer: No. Ruling: Leave it.")
}

func TestWhenTwoDescriptionsAreOneIssue(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{a: "Fix it!", b: "fix   IT", want: true},
		{a: "Backups leak every secret", b: "Every secret: backups leak it", want: true},
		{a: "Backups leak every secret", b: "Dumps leak every secret", want: true},
		{a: "Backups leak every secret", b: "Dumps expose every secret"},
		{a: "Backups leak", b: "Backups leak because nobody encrypts them"},
		{a: "Fix it", b: "Do it"},
	} {
		t.Run(c.b, func(t *testing.T) {
			is := testkit.T{TB: t}
			is.Equal(revision1().alike(c.a, c.b), c.want)
			is.Equal(revision1().alike(c.b, c.a), c.want)
		})
	}
}

func TestOnlyANewLowIsProgress(t *testing.T) {
	for _, c := range []struct {
		open    []int
		stalled int
		trend   string
	}{
		{open: []int{4}, trend: "4"},
		{open: []int{4, 3, 2}, trend: "4 → 3 → 2"},
		{open: []int{2, 2, 2, 2}, stalled: 3, trend: "2 → 2 → 2 → 2"},
		{open: []int{2, 5, 4, 3}, stalled: 3, trend: "2 → 5 → 4 → 3"},
		{open: []int{2, 5, 1, 1}, stalled: 1, trend: "2 → 5 → 1 → 1"},
		{
			open: []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6}, stalled: 11,
			trend: "1 → 2 → 3 → 4 → 5 → 6 → 7 → 8 → 9 → 8 → 7 → 6",
		},
		{
			open: []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 8, 7, 6, 5}, stalled: 12,
			trend: "… → 3 → 4 → 5 → 6 → 7 → 8 → 9 → 8 → 7 → 6 → 5",
		},
	} {
		t.Run(fmt.Sprint(c.open), func(t *testing.T) {
			is := testkit.T{TB: t}
			var p progress
			for _, n := range c.open {
				p.add(n)
			}
			is.Equal(p.stalled, c.stalled)
			is.Equal(p.trend(), c.trend)
		})
	}
}

func TestACouncilsResultIsPutBesideTheStalemate(t *testing.T) {
	const (
		writers = `"Leave the design as it is. It is safe."`
		opening = `{"approaches": ["Encrypt", ` + writers + `], `
	)
	for _, c := range []struct {
		name, result, fact string
		// marked is the label that says what the operator decided there, and against counts the others that warn.
		marked  string
		against int
	}{
		{name: "cut short", result: "", fact: "made no recommendation (session c1)"},
		{name: "undecided", result: opening + `"recommendation": "B", "decision": null}`, fact: "sides with the writer (session c1)"},
		{
			name:   "decided against the advice",
			result: opening + `"recommendation": "A", "decision": {"choice": "B", "approach": ` + writers + `, "record": "0001.md"}}`,
			fact:   "sides with the reviewer (session c1)", marked: "The writer (as you decided there)", against: 2,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			g := afterCouncil(gates.Gate{}, engine.Delegated{Session: "c1", Outcome: gates.Outcome{Result: []byte(c.result)}}, encryption())
			is.Equal(testkit.ChoiceIDs(&g), []string{"reviewer", "writer", "other"})
			is.Equal(g.Facts, []gates.Fact{{Label: "Council", Value: c.fact}})
			marked := ""
			against := 0
			for _, choice := range g.Choices {
				if strings.Contains(choice.Label, "as you decided") {
					marked += choice.Label
				}
				against += strings.Count(choice.Next, "It goes against your decision in 0001.md")
			}
			is.Equal(marked, c.marked)
			is.Equal(against, c.against)
		})
	}
}

func TestAnIssueThatWaitsIsPinnedBesideItsPassage(t *testing.T) {
	s := session{doc: "# Rotation\n\n## Overview\n\nSign with **both** secrets.\n"}
	for _, i := range []issue{
		{Section: "Overview", Quote: "with both secrets", Description: "Receivers reject it."},
		{Section: "Overview", Quote: "words that have gone", Description: "It is vague."},
		{Section: wholeDocument, Description: "It has no roll-out."},
		{Section: "Overview", Quote: "Sign", Description: "It was wrong."},
	} {
		i.Severity = "major"
		s.ledger.add(i, 1)
	}
	s.ledger.get("I4").close("It is mended.")
	testkit.T{TB: t}.Equal(s.documentView(s.doc).Pins, []gates.Pin{
		{Label: "I1 · major · open", Text: "Receivers reject it.", Quote: "with both secrets"},
		{Label: "I2 · major · open", Text: "It is vague.", Quote: "Overview"},
		{Label: "I3 · major · open", Text: "It has no roll-out."},
	})
}
