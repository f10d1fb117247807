package planreview

import "gatehouse/gates"

// ApprovedAtTerminal reports whether the last of a session's answers is an approval, which a
// person gave at a terminal to the gate with this id.
func ApprovedAtTerminal(answered []gates.Closed, gate string) bool {
	if !Decided(answered) {
		return false
	}
	last := answered[len(answered)-1].Answer
	return last.Gate == gate && last.Choice() == approve && gates.AtTerminal(last.Via)
}
