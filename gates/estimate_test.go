package gates

import "testing"

func TestAnEstimateClaimsNoMoreThanItKnows(t *testing.T) {
	for _, tt := range []struct {
		estimate    Estimate
		line, brief string
	}{
		{
			estimate: Estimate{Calls: 2, Tokens: 14_321, CostUSD: new(0.0412), Seconds: 70},
			line:     "about 2 calls · 14k tokens · $0.04 · 1 minute",
			brief:    "~2 calls, $0.04",
		},
		{
			estimate: Estimate{Calls: 1, Tokens: 4_180, Seconds: 0},
			line:     "about 1 call · 4.2k tokens · cost unknown · 5 seconds",
			brief:    "~1 call",
		},
		{
			estimate: Estimate{Calls: 1, Tokens: 900, CostUSD: new(0.0004), Seconds: 23},
			line:     "about 1 call · 900 tokens · <$0.01 · 25 seconds",
			brief:    "~1 call, <$0.01",
		},
		{
			estimate: Estimate{Calls: 19, Tokens: 647_000, CostUSD: new(0.0), Seconds: 48},
			line:     "about 19 calls · 650k tokens · $0.00 · 1 minute",
			brief:    "~19 calls, $0.00",
		},
		{
			estimate: Estimate{Calls: 38, Tokens: 1_271_000, CostUSD: new(3.47), Seconds: 790},
			line:     "about 38 calls · 1.3M tokens · $3.50 · 13 minutes",
			brief:    "~38 calls, $3.50",
		},
		{
			estimate: Estimate{Calls: 60, Tokens: 996_000, CostUSD: new(17.62), Seconds: 90},
			line:     "about 60 calls · 1.0M tokens · $18 · 2 minutes",
			brief:    "~60 calls, $18",
		},
	} {
		if got := tt.estimate.String(); got != tt.line {
			t.Errorf("got %q, want %q", got, tt.line)
		}
		if got := tt.estimate.Brief(); got != tt.brief {
			t.Errorf("got %q, want %q", got, tt.brief)
		}
	}
}
