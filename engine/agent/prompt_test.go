package agent

import "testing"

func TestAResultIsNamedForThePatternAsItWasGiven(t *testing.T) {
	for pattern, want := range map[string]string{
		`get\("\d+`:   `get\(\"\d+`,
		`1 << n > 2`:  `1 << n > 2`,
		`</material>`: `&lt;/material>`,
	} {
		got := Material(ToolName("search for "+pattern), "No matches.")
		if got != `<material name="search for `+want+"\">\nNo matches.\n</material>" {
			t.Errorf("%s: got %s", pattern, got)
		}
	}
}
