package review

import (
	"cmp"
	"strings"
	"testing"

	"gatehouse/internal/testkit"
)

func TestOnlyAVoteThatCannotBeCountedIsRefused(t *testing.T) {
	const groundless = "no finding says what is wrong"
	ruled := func(id, as string) []ruling { return []ruling{{Finding: id, Reason: "I looked.", Ruling: as}} }
	for _, c := range []struct {
		name string
		vote vote
		// state is that of F1, if it is not open.
		state state
		want  string
	}{
		{name: "sound", vote: vote{Verdict: sound}},
		{name: "could not check", vote: vote{Verdict: couldNotCheck}},
		{name: "a finding with a wrong quote and place", vote: vote{Verdict: faulty, Findings: []report{{Issue: leak, Quote: "Kafka", Places: "a.py:1"}}}},
		{name: "an upheld finding", vote: vote{Verdict: faulty, Rulings: ruled("F1", stands)}},
		{name: "a known limit", vote: vote{Verdict: faulty, Rulings: ruled("F1", "known_limit")}},
		{name: "faulty with no ground", vote: vote{Verdict: faulty}, want: groundless},
		{name: "faulty though all is mended", vote: vote{Verdict: faulty, Rulings: ruled("F1", "mended")}, want: groundless},
		{name: "faulty on an invented finding", vote: vote{Verdict: faulty, Rulings: ruled("F9", stands)}, want: groundless},
		{name: "faulty on a finding that was mended", vote: vote{Verdict: faulty, Rulings: ruled("F1", stands)}, state: mended, want: groundless},
		{name: "a finding with no issue", vote: vote{Verdict: faulty, Findings: []report{{}}}, want: "empty issue"},
		{name: "a ruling with no reason", vote: vote{Verdict: sound, Rulings: []ruling{{Finding: "F1", Ruling: "mended"}}}, want: "empty reason"},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			l, _ := ledgerOf(Blocks, cmp.Or(c.state, open))
			h := &hearing{Check: Check{Ledger: l}}
			c.vote.Examined = "The page."
			faults := strings.Join(h.settleVote(&c.vote), "\n")
			is.Equal(faults == "", c.want == "")
			is.Contains(faults, c.want)
		})
	}
}

func TestAQuoteOrPlaceThatCodeCannotFindIsNeverShownAsFact(t *testing.T) {
	is := testkit.T{TB: t}
	h := &hearing{subject: Subject{Shown: "The page lists `failed` events."}}
	v := vote{Examined: "The page.", Verdict: faulty, Findings: []report{
		{Issue: leak, Quote: "lists failed events", Places: "None"},
		{Issue: leak, Quote: "lists all events", Places: "page.py:3"},
	}}
	is.Equal(len(h.settleVote(&v)), 0)
	is.Equal(v.Findings, []report{
		{Issue: leak, Quote: "lists failed events", Places: "None"},
		{Issue: leak, Places: "page.py:3", Unconfirmed: "page.py:3"},
	})
}

func TestChangesHoldsOnlyTheLinesThatDiffer(t *testing.T) {
	is := testkit.T{TB: t}
	diff := Changes("first\nsecond\nthird\n", "first\nanother\nthird\n")
	is.Contains(diff, "-second\n+another\n")
	is.Lacks(diff, "first", "third")
	is.Equal(Changes("same\n", "same\n"), "")
}

func TestAChangeIsShownSentenceBySentence(t *testing.T) {
	is := testkit.T{TB: t}
	was := "It stays. It waits 30 days. So does this.\n" + `{"id": "S1", "name": "Old", "type": "kept"}`
	now := "It stays. It waits 60 days. So does this.\n" + `{"id": "S1", "name": "New", "type": "kept"}`
	got := Changes(was, now)
	is.Contains(got, "-It waits 30 days.", "+It waits 60 days.", `-"name": "Old",`, `+"name": "New",`)
	is.Lacks(got, "stays", "kept")
}
