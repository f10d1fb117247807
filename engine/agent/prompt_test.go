package agent

import "testing"

func TestAResultIsNamedForThePatternAsItWasGiven(t *testing.T) {
	got := Material(ToolName(`search . for get\("\d+`), "No matches.")
	want := `<material name="search . for get\(\"\d+">` + "\nNo matches.\n</material>"
	if got != want {
		t.Errorf("got %s", got)
	}
}
