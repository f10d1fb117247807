package verify

import (
	"slices"
	"testing"
)

func TestAVoteIsHeldToAccount(t *testing.T) {
	const (
		artifact     = "Events are **kept** for\n30 days."
		wrongVerdict = "the verdict must be PASS exactly when you report no discrepancy and confirm no finding"
	)
	open := []Finding{{ID: "F1", Claim: "C2"}}
	objecting := func(v *vote, quote string) {
		v.Verdict = "DISCREPANCY"
		v.Discrepancies = []discrepancy{{Claim: "C1", Quote: quote, Issue: "Too short."}}
	}
	for name, c := range map[string]struct {
		change func(*vote)
		want   []string
	}{
		"a clean pass":                 {change: func(*vote) {}},
		"a quote in other spacing":     {change: func(v *vote) { objecting(v, `kept for\n30 days`) }},
		"an omission needs no quote":   {change: func(v *vote) { objecting(v, "") }},
		"a claim is left out":          {change: func(v *vote) { v.Claims = v.Claims[:2] }, want: []string{"claims leaves out C3"}},
		"a finding is not ruled on":    {change: func(v *vote) { v.Rulings = nil }, want: []string{"rulings leaves out F1"}},
		"a ruling has no reason":       {change: func(v *vote) { v.Rulings[0].Reason = "" }, want: []string{"the ruling on F1 has an empty reason"}},
		"a claim has no evidence":      {change: func(v *vote) { v.Claims[0].Evidence = " " }, want: []string{"claim C1 has an empty evidence"}},
		"a pass confirms a finding":    {change: func(v *vote) { v.Rulings[0].Ruling = confirmed }, want: []string{wrongVerdict}},
		"a failure that finds nothing": {change: func(v *vote) { v.Verdict = "DISCREPANCY" }, want: []string{wrongVerdict}},
		"an invented quote": {
			change: func(v *vote) { objecting(v, "kept for ever") },
			want:   []string{`the quote "kept for ever" is not in the artifact; copy its words exactly, or leave the quote empty for an omission`},
		},
		"an invented claim": {
			change: func(v *vote) {
				objecting(v, "")
				v.Discrepancies[0].Claim = "C9"
			},
			want: []string{`a discrepancy names the claim "C9", which does not exist`},
		},
		"a claim fails for no stated reason": {
			change: func(v *vote) { v.Claims[0].Holds = false },
			want:   []string{"you say that C1 does not hold, but report no discrepancy and confirm no finding for it"},
		},
		"a rubber stamp": {
			change: func(v *vote) {
				for i := range v.Claims {
					v.Claims[i].Evidence = "Looks fine."
				}
			},
			want: []string{"most claims have the very same evidence; test each, and say what you found for it"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			claims := []string{"C1", "C2", "C3"}
			v := vote{Verdict: pass, Rulings: []voteRuling{{Finding: "F1", Reason: "It is met.", Ruling: "dismissed"}}}
			for _, id := range claims {
				v.Claims = append(v.Claims, testedClaim{Claim: id, Evidence: "I read " + id, Holds: true})
			}
			c.change(&v)
			if got := v.faults(claims, open, artifact); !slices.Equal(got, c.want) {
				t.Errorf("got %q", got)
			}
		})
	}
}
