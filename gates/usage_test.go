package gates_test

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestAddingUsages(t *testing.T) {
	priced := gates.Usage{Calls: 1, InputTokens: 10, OutputTokens: 2, CachedTokens: 4, CostUSD: new(0.25)}
	for name, c := range map[string]struct{ other, want gates.Usage }{
		"no calls keep the cost known": {want: priced},
		"known costs add up": {
			other: priced,
			want:  gates.Usage{Calls: 2, InputTokens: 20, OutputTokens: 4, CachedTokens: 8, CostUSD: new(0.5)},
		},
		"one unknown cost, estimate or script marks the sum": {
			other: gates.Usage{Calls: 1, Estimated: true, Scripted: true},
			want:  gates.Usage{Calls: 2, InputTokens: 10, OutputTokens: 2, CachedTokens: 4, Estimated: true, Scripted: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			check := testkit.T{TB: t}
			check.Equal(priced.Plus(c.other), c.want)
			check.Equal(c.other.Plus(priced), c.want)
		})
	}
}

func TestHowUsageReads(t *testing.T) {
	for want, usage := range map[string]gates.Usage{
		"0 calls · 0 tokens":                 {},
		"1 call · 999 tokens · cost unknown": {Calls: 1, InputTokens: 900, OutputTokens: 99},
		"2 calls · 1.0k tokens":              {Calls: 2, InputTokens: 1000, Scripted: true},
		"2 calls · ~41k tokens · $1.50":      {Calls: 2, InputTokens: 41_900, Estimated: true, CostUSD: new(1.5)},
		"2 calls · 1.2M tokens · $0.00":      {Calls: 2, InputTokens: 1_200_000, CostUSD: new(0.0)},
		"1 call · 10k tokens · $0.0042":      {Calls: 1, InputTokens: 10_000, CostUSD: new(0.0042)},
		"1 call · 5 tokens · $0.0001":        {Calls: 1, InputTokens: 5, CostUSD: new(0.000001)},
	} {
		if got := usage.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAmounts(t *testing.T) {
	for text, want := range map[string]float64{
		"5":           5,
		" $ 2.50 ":    2.5,
		".5":          0.5,
		"300k":        300_000,
		"1.5M tokens": 1_500_000,
		"1,000,000":   1_000_000,
		"20 Dollars":  20,
	} {
		got, ok := gates.ParseAmount(text)
		if !ok {
			t.Errorf("%q was refused", text)
		}
		if got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "$", "k", "1,50", "-1", "1e3", "5 or 6", "NaN", "3000m"} {
		if got, ok := gates.ParseAmount(text); ok {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
