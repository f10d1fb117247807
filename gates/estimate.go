package gates

import "strings"

// An Estimate is about what some work will spend.
type Estimate struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
	// CostUSD is nil unless the price of every model is known.
	CostUSD *float64 `json:"cost_usd"`
	Seconds int      `json:"seconds"`
}

func (e Estimate) String() string {
	parts := []string{Count(e.Calls, "call"), Tokens(e.Tokens) + " tokens"}
	if e.CostUSD != nil {
		parts = append(parts, Dollars(*e.CostUSD))
	}
	minutes := max((e.Seconds+30)/60, 1)
	return "about " + strings.Join(append(parts, Count(minutes, "minute")), " · ")
}
