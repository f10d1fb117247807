package engine

import (
	"gatehouse/gates"
	"gatehouse/safetext"
)

type asideData struct {
	gates.Aside
	Usage Spend `json:"usage"`
}

// Aside has a question about the open gate answered, and keeps the reply as a side
// record. The gate stays as it is. It returns what the session has now spent.
func (s *Session) Aside(gate string, ask func(gates.Gate, []gates.Aside) (gates.Aside, gates.Usage, error)) (gates.Aside, gates.Usage, error) {
	s.mu.Lock()
	var open gateEntry
	if g := s.ledger.open(); g != nil {
		open = *g
	}
	earlier := s.ledger.asides[open.key]
	spent := s.ledger.exhausted() != ""
	s.mu.Unlock()

	switch {
	case gate == "" || open.Gate.ID != gate:
		return gates.Aside{}, gates.Usage{}, gates.Errorf("stale_answer", "this gate is not open, so nothing can be asked about it")
	case spent:
		return gates.Aside{}, gates.Usage{}, gates.Errorf("budget_spent", "the budget is spent, so no model can be asked; resume with a higher one")
	}
	aside, usage, err := ask(open.Gate, earlier)
	if err != nil {
		return aside, usage, err
	}
	aside.Reply = safetext.Clean(aside.Reply)
	err = s.append(asideRecord, open.key, asideData{Aside: aside, Usage: Spend{Purpose: "Your questions", Usage: usage}})
	return aside, s.State().Usage, err
}
