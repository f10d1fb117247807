package gates

import (
	"fmt"
	"math"
	"strings"
)

// An Estimate is about what some work will spend.
type Estimate struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
	// CostUSD is nil unless the price of every model is known.
	CostUSD *float64 `json:"cost_usd"`
	Seconds int      `json:"seconds"`
}

// String returns a line such as "about 2 calls · 14k tokens · $0.04 · 1 minute".
func (e Estimate) String() string {
	cost := "cost unknown"
	if e.CostUSD != nil {
		cost = roughDollars(*e.CostUSD)
	}
	parts := []string{Count(e.Calls, "call"), Tokens(twoFigures(e.Tokens)) + " tokens", cost, roughTime(e.Seconds)}
	return "about " + strings.Join(parts, " · ")
}

// Brief is for the end of a choice's own line, such as "~2 calls, $0.04". It leaves out
// a cost that is not known.
func (e Estimate) Brief() string {
	calls := "~" + Count(e.Calls, "call")
	if e.CostUSD == nil {
		return calls
	}
	return calls + ", " + roughDollars(*e.CostUSD)
}

// Figure returns the one number of an estimate that matters most: dollars if they are known, or else calls.
func (e Estimate) Figure() string {
	if e.CostUSD == nil {
		return e.Brief()
	}
	return "~" + roughDollars(*e.CostUSD)
}

// twoFigures rounds a count, so that it claims no more than an estimate knows.
func twoFigures(n int) int {
	unit := 1
	for n/unit >= 100 {
		unit *= 10
	}
	return (n + unit/2) / unit * unit
}

func roughDollars(usd float64) string {
	switch {
	case usd > 0 && usd < 0.01:
		return "<$0.01"
	case usd >= 10:
		return fmt.Sprintf("$%d", twoFigures(int(math.Round(usd))))
	case usd >= 1:
		return Dollars(math.Round(usd*10) / 10)
	}
	return Dollars(usd)
}

func roughTime(seconds int) string {
	const step = 5
	if seconds < 48 {
		return Count(max((seconds+step/2)/step*step, step), "second")
	}
	return Count((seconds+30)/60, "minute")
}
