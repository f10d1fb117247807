package plain

import (
	"testing"

	"gatehouse/gates"
)

func TestThePromptOffersOnlyWhatTheGateTakes(t *testing.T) {
	choices := make([]gates.Choice, 9)
	for want, gate := range map[string]gates.Gate{
		"Your choice> ": {Choices: choices},
		"Your choices, with spaces between, or none> ":             {Choices: choices, Multiple: true},
		"Your choices (at most 3), with spaces between, or none> ": {Choices: choices, Multiple: true, Most: 3},
		"Your choices (2 to 8), with spaces between> ":             {Choices: choices, Multiple: true, Least: 2, Most: 8},
	} {
		if got := choicePrompt(gate); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
