package agent

import _ "embed"

//go:embed revision1_look.md
var firstLookPrompt string

// FirstPolicy returns the policy of revision 1 of the workflows in 0.1.0. Stored sessions
// replay by its numbers, so other numbers belong in another policy.
func FirstPolicy() Policy {
	return Policy{
		Repairs: 2,
		Look:    Look{Turns: 4, ToolCalls: 16, Bytes: 32_000, Prompt: firstLookPrompt},
	}
}
