package engine

import (
	"fmt"

	"gatehouse/gates"
)

// A Spend is what was paid for one purpose.
type Spend struct {
	Purpose string `json:"purpose"`
	gates.Usage
}

// Spending lists a session's calls in order.
type Spending []Spend

// ByPurpose returns one sum for each purpose, in order of first use.
func (all Spending) ByPurpose() Spending {
	sums := Spending{}
	at := map[string]int{}
	for _, s := range all {
		i, seen := at[s.Purpose]
		if !seen {
			i = len(sums)
			at[s.Purpose] = i
			sums = append(sums, Spend{Purpose: s.Purpose})
		}
		sums[i].Usage = sums[i].Plus(s.Usage)
	}
	return sums
}

func (all Spending) view() gates.View {
	view := gates.View{ID: "spending", Title: "Spent so far", Kind: gates.TableView, Columns: []string{"Purpose", "Calls", "Tokens", "Cost"}}
	for _, s := range all.ByPurpose() {
		view.Rows = append(view.Rows, gates.Row{
			Cells: []string{s.Purpose, fmt.Sprint(s.Calls), gates.Tokens(s.Tokens()), s.Cost()},
			Detail: fmt.Sprintf("%s: %s in, of which %s cached, and %s out.",
				s.Purpose, gates.Tokens(s.InputTokens), gates.Tokens(s.CachedTokens), gates.Tokens(s.OutputTokens)),
		})
	}
	return view
}

// SpentOn returns all that the session has paid for a purpose. It differs in
// replay, so use it only within a step or for the ending.
func (r *Run) SpentOn(purpose string) gates.Usage {
	for _, s := range read(r.session, func(l *ledger) Spending { return l.spending.ByPurpose() }) {
		if s.Purpose == purpose {
			return s.Usage
		}
	}
	return gates.Usage{}
}
