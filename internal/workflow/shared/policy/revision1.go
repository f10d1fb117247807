package policy

import (
	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/store/format/thought"
)

// First returns the policy of revision 1 of the workflows in 0.1.0. Before changing what
// one of these functions returns, keep its old form and point this at that.
func First() Policy {
	return Policy{
		Agent:    agent.FirstPolicy(),
		Panel:    verify.Rigor.Panel,
		Thoughts: Thoughts{Parse: thought.Parse, Body: thought.Body, Lacks: thought.Lacks},
	}
}
