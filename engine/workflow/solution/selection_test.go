package solution

import (
	"strings"
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/internal/testkit"
)

func TestTwoReadingsMakeOneRanking(t *testing.T) {
	for _, c := range []struct {
		name, forward, backward, capable string
		want, argument                   string
		closeCall                        bool
	}{
		{name: "they agree", forward: "c2 c1 c3", backward: "c2 c1 c3", capable: "c1", want: "c2 c1 c3", argument: "forward"},
		{name: "they differ below the winner", forward: "c1 c2 c3 c4", backward: "c1 c3 c4 c2", want: "c1 c3 c2 c4", argument: "forward"},
		{name: "the better sum is backward's", forward: "c1 c2 c3", backward: "c2 c3 c1", capable: "c1", want: "c2 c1 c3", argument: "backward", closeCall: true},
		{name: "the better sum is forward's", forward: "c1 c3 c2", backward: "c2 c1 c3", capable: "c2", want: "c1 c2 c3", argument: "forward", closeCall: true},
		{name: "a tie, and backward's is capable", forward: "c1 c2", backward: "c2 c1", capable: "c2", want: "c2 c1", argument: "backward", closeCall: true},
		{name: "a tie, and forward's is capable", forward: "c1 c2", backward: "c2 c1", capable: "c1", want: "c1 c2", argument: "forward", closeCall: true},
		{name: "a tie within one tier", forward: "c1 c2", backward: "c2 c1", want: "c1 c2", argument: "forward", closeCall: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			is := testkit.T{TB: t}
			forward := rankingOf(strings.Fields(c.forward)...)
			forward.Argument = "forward"
			backward := rankingOf(strings.Fields(c.backward)...)
			backward.Argument = "backward"
			var all []candidate
			for _, id := range forward.order() {
				rival := candidate{ID: id, Tier: llm.Routine}
				if id == c.capable {
					rival.Tier = llm.Capable
				}
				all = append(all, rival)
			}
			got, closeCall := reconcile(forward, backward, all)
			want := rankingOf(strings.Fields(c.want)...)
			is.Equal(got.order(), want.order())
			is.Equal(got.Argument, c.argument)
			is.Equal(closeCall, c.closeCall)
			is.Equal(len(got.settle(all)), 0)
		})
	}
}

func TestWhatEitherReadingFoundWorthTakingIsKeptOnce(t *testing.T) {
	forward := rankingOf("c1", "c2")
	forward.Ranked[1].WorthTaking = []string{"the id", "the page"}
	backward := rankingOf("c1", "c2")
	backward.Ranked[1].WorthTaking = []string{"the id", "the page", "the view"}
	got, _ := reconcile(forward, backward, threeRivals())
	testkit.T{TB: t}.Equal(got.Ranked[1].WorthTaking, []string{"the id", "the page", "the view"})
}

var otherWinner = strings.NewReplacer(`"rank":1`, `"rank":2`, `"rank":2`, `"rank":1`)

func prefersTheOther(c *testkit.Call) { c.Reply = otherWinner.Replace(c.Reply) }

func TestTheSelectorReadsTheCandidatesInBothOrders(t *testing.T) {
	s := newSample(t, rivals)
	at := s.start()
	s.Equal(strings.HasPrefix(s.given("/selector/forward", "candidates"), "# Candidate c1\n"), true)
	s.Equal(strings.HasPrefix(s.given("/selector/backward", "candidates"), "# Candidate c2\n"), true)
	s.Contains(s.given("/elaborate", "selector's notes"), "c1 has: A stable event id, in a header.")
	s.Contains(s.given("/elaborate", "candidates"), "# Candidate c1\n", "# Candidate c2\n")
	s.Lacks(at.Shown(), "close call")
}

func TestReadingsThatDisagreeAreShownAsACloseCall(t *testing.T) {
	s := newSample(t, rivals)
	s.Model.On("/selector/forward", prefersTheOther)
	at := s.start()
	s.Contains(at.Shown(), "Ranking a close call")
	got := s.finish(at)
	s.Equal(got.Chosen, "c2")
	s.Equal(got.Totals.CloseCall, true)
	s.Contains(s.Read(designFile), "c2 > c1. "+closeCallWords)
}

func TestIdenticalCandidatesAreNotRanked(t *testing.T) {
	s := newSample(t)
	s.input.Routine = 3
	s.Model.Says("/candidate/c2", "{}") // the script gives c1 and c3 one design
	s.Model.Swaps("/candidate/c3", "Twenty threads shared", "Twenty  threads shared")
	s.Equal(s.finish(s.start()).Chosen, "c1")
	s.Equal(s.Model.Count("/selector|/ranking/"), 0)
	s.Contains(s.Read(designFile), "the candidates were identical")
}

func TestATwinIsLeftOutOfTheRanking(t *testing.T) {
	s := newSample(t, rivals)
	s.input.Routine = 2
	s.At(s.start(), "design-approval")
	s.Contains(s.given("/selector/forward", "candidates"), "# Candidate c1\n", "# Candidate c2\n")
	s.Lacks(s.given("/selector/forward", "candidates"), "# Candidate c3\n")
}

func TestWhenTheCheckChangesTheWinnerTheNewOneIsCompleted(t *testing.T) {
	s := newSample(t, rivals)
	s.Model.On("/selector/", prefersTheOther)
	s.objects("/ranking/check/1/", objection{issue: "The pool lets one customer delay all.", about: rankingPart})
	at := s.start()
	s.At(at, "design-approval")
	s.Contains(s.view(at, "design"), "Fair sending")
	s.Lacks(s.view(at, "design"), "Thread pool")
	s.Equal(s.finish(at).Chosen, "c2")
}

func TestTheRecordKeepsTheRivalsThatReallyDiffered(t *testing.T) {
	s := newSample(t, rivals)
	s.changes("design/2/candidate/c1", swap{In: "Leases", Old: "60 seconds", New: "90 seconds"})
	s.Finish(s.AnswerText(s.start(), "request-changes", "Partition the table."))
	s.Equal(s.Model.Count("design/2/selector/"), 2)
	s.Contains(s.Read(designFile), "one background loop keeps sending")
}
