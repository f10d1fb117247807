package nextcommand

import (
	"testing"

	"gatehouse/engine/agent"
)

func TestACommandKeepsToTheSessionsSight(t *testing.T) {
	for want, sight := range map[string]agent.Grounding{
		"gatehouse design 'a b'":                                {},
		"gatehouse design 'a b' --no-repo":                      {NoRepo: true},
		"gatehouse design 'a b' --path src --path 'user guide'": {Paths: []string{"src", "user guide"}},
	} {
		if got := Line(sight, "design", "a b"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
