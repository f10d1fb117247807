package solution

import (
	"slices"
	"testing"

	"gatehouse/internal/testkit"
)

// threeRivals returns c1 and c2, which pass the hard gates, and c3, which fails one.
func threeRivals() []candidate {
	var all []candidate
	for _, id := range []string{"c1", "c2", "c3"} {
		c := candidate{ID: id}
		c.Value = soundDesign()
		c.Value.Tests.Abstraction.Passed = id != "c3"
		all = append(all, c)
	}
	return all
}

func rankingOf(ids ...string) ranking {
	r := ranking{Argument: "The first is the simplest."}
	for i, id := range ids {
		r.Ranked = append(r.Ranked, rank{Candidate: id, Rank: i + 1})
	}
	return r
}

func TestRankingFaults(t *testing.T) {
	sound := func() ranking { return rankingOf("c2", "c1", "c3") }
	runFaultCases(t, sound, func(r *ranking) []string { return r.settle(threeRivals()) }, []faultCase[ranking]{
		{name: "sound", spoil: func(*ranking) {}},
		{
			name:  "a tie",
			spoil: func(r *ranking) { r.Ranked[1].Rank = 1 },
			want:  []string{"c1 has rank 1, but the ranks must run from 1 to 3 with no tie"},
		},
		{
			name:  "a rank skipped",
			spoil: func(r *ranking) { r.Ranked[2].Rank = 4 },
			want:  []string{"c3 has rank 4, but the ranks must run from 1 to 3 with no tie"},
		},
		{
			name:  "one ranked twice",
			spoil: func(r *ranking) { *r = rankingOf("c2", "c2", "c3") },
			want:  []string{"ranked_candidates lists c2 more than once", "ranked_candidates leaves out c1"},
		},
		{
			name:  "an invented one",
			spoil: func(r *ranking) { *r = rankingOf("c7", "c2", "c1", "c3") },
			want:  []string{`ranked_candidates lists "c7", which does not exist`},
		},
		{
			name:  "none at all",
			spoil: func(r *ranking) { r.Ranked = nil },
			want:  []string{"ranked_candidates leaves out c1, c2, c3"},
		},
		{
			name:  "no argument",
			spoil: func(r *ranking) { r.Argument = "" },
			want:  []string{"the ranking has an empty overall_argument"},
		},
		{
			name:  "a failed hard gate first",
			spoil: func(r *ranking) { *r = rankingOf("c3", "c1", "c2") },
			want:  []string{"c3 fails a hard gate, so it must rank below c1, which passes both"},
		},
		{
			name:  "a failed hard gate in the middle",
			spoil: func(r *ranking) { *r = rankingOf("c1", "c3", "c2") },
			want:  []string{"c3 fails a hard gate, so it must rank below c2, which passes both"},
		},
	})
}

func TestTheRanksGiveTheOrderAndNotTheList(t *testing.T) {
	is := testkit.T{TB: t}
	c := contest{candidates: threeRivals(), ranking: rankingOf("c2", "c1", "c3")}
	slices.Reverse(c.ranking.Ranked)
	is.Equal(len(c.ranking.settle(c.candidates)), 0)
	is.Equal(c.winner().ID, "c2")
	is.Equal(candidateIDs(c.losers()), []string{"c1", "c3"})
	is.Equal(c.summary(), "c2 > c1 > c3. The first is the simplest.")
}
