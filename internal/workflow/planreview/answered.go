package planreview

import "gatehouse/gates"

// Decided reports whether the last of a session's answers is a verdict. All that is then left
// to do is to record the ending, which calls no model.
func Decided(answered []gates.Closed) bool {
	if len(answered) == 0 {
		return false
	}
	last := answered[len(answered)-1]
	_, isVerdict := verdicts[last.Answer.Choice()]
	return last.Gate.Kind == gateKind && isVerdict
}

// ApprovedAtTerminal reports whether the last of a session's answers is an approval, which a
// person gave at a terminal to the gate with this id.
func ApprovedAtTerminal(answered []gates.Closed, gate string) bool {
	if !Decided(answered) {
		return false
	}
	last := answered[len(answered)-1].Answer
	return last.Gate == gate && last.Choice() == approve && gates.AtTerminal(last.Via)
}
