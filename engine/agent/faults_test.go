package agent

import (
	"slices"
	"testing"
)

func TestOnceWantsEachIDExactlyOnce(t *testing.T) {
	for name, c := range map[string]struct{ got, want []string }{
		"in any order": {got: []string{"R2", "R1"}},
		"none":         {want: []string{"the map leaves out R1, R2"}},
		"one twice":    {got: []string{"R1", "R2", "R1"}, want: []string{"the map lists R1 more than once"}},
		"a stranger":   {got: []string{"R1", "R9", "R9"}, want: []string{"the map leaves out R2", `the map lists "R9", which does not exist`}},
	} {
		var faults Faults
		faults.Once("the map", []string{"R1", "R2"}, c.got)
		if !slices.Equal(faults, c.want) {
			t.Errorf("%s: got %q", name, faults)
		}
	}
}
