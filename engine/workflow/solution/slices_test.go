package solution

import (
	"slices"
	"testing"

	"gatehouse/internal/testkit"
)

func soundSlice(id string, after ...string) slice {
	return slice{
		ID: id, Name: "A part", Description: "It works.", Type: "implementation", Reason: "The rules change.",
		Agent: "routine", Fit: "It is small.", DependsOn: after, Delivers: []string{"R1"}, WriteTargets: []string{"worker.py"},
	}
}

// A chain is three slices, each of which comes after the one before.
type chain struct{ first, second, closing slice }

func soundChain() chain {
	c := chain{first: soundSlice("S1"), second: soundSlice("S2", "S1"), closing: soundSlice("S-final", "S2")}
	c.closing.Type = verification
	return c
}

func (c *chain) faults() []string {
	return settleSlices(&[]slice{c.first, c.second, c.closing}, shortList)
}

func TestSliceFaults(t *testing.T) {
	runFaultCases(t, soundChain, (*chain).faults, []faultCase[chain]{
		{name: "sound", spoil: func(*chain) {}},
		{
			name:  "a bare slice",
			spoil: func(c *chain) { c.first = slice{ID: "S1"} },
			want: []string{
				"slice S1 has an empty name", "slice S1 has an empty description",
				"slice S1 has an empty single_reason_for_change", "slice S1 has an empty context_fit_assessment",
			},
		},
		{
			name:  "a malformed id",
			spoil: func(c *chain) { c.second.ID = "S02" },
			want: []string{
				"slice S02 is not last, so its id must be like S1 and its type implementation",
				`S-final depends on "S2", which does not exist`,
			},
		},
		{
			name:  "a verification that is not last",
			spoil: func(c *chain) { c.first.Type = verification },
			want:  []string{"slice S1 is not last, so its id must be like S1 and its type implementation"},
		},
		{
			name:  "a closing slice that builds",
			spoil: func(c *chain) { c.closing.Type = "implementation" },
			want:  []string{"the last slice must have the id S-final and the type implementation_verification"},
		},
		{
			name:  "a closing slice by another id",
			spoil: func(c *chain) { c.closing.ID = "S3" },
			want:  []string{"the last slice must have the id S-final and the type implementation_verification"},
		},
		{
			name:  "a slice that nothing verifies",
			spoil: func(c *chain) { c.closing.DependsOn = []string{"S1"} },
			want:  []string{"S-final must come after every slice, but does not depend on S2"},
		},
		{
			name:  "a cycle",
			spoil: func(c *chain) { c.first.DependsOn = []string{"S2"} },
			want:  []string{"the dependencies form a cycle: S1 → S2 → S1"},
		},
		{
			name:  "the stronger model for no reason",
			spoil: func(c *chain) { c.first.Agent = moreCapable },
			want:  []string{"slice S1 asks for more_capable, but agent_justification gives no reason"},
		},
		{
			name:  "an invented requirement",
			spoil: func(c *chain) { c.first.Delivers = []string{"R1", "R4"} },
			want:  []string{`slice S1 delivers "R4", which is not the id of a requirement`},
		},
		{
			name:  "a target that climbs out",
			spoil: func(c *chain) { c.first.WriteTargets = []string{"a/../../b"} },
			want: []string{
				`slice S1 has the write target "a/../../b", which is not a path inside the repository, relative to its top and with forward slashes`,
			},
		},
		{
			name:  "a target in .git",
			spoil: func(c *chain) { c.first.WriteTargets = []string{"./.git/config"} },
			want:  []string{`slice S1 has the write target "./.git/config", which is in a folder that no slice may write`},
		},
	})
}

func TestAPlanHoldsOneToTwoHundredSlicesThatBuild(t *testing.T) {
	for name, all := range map[string][]slice{
		"none":               nil,
		"only a closing one": {soundChain().closing},
		"too many":           slices.Repeat([]slice{soundSlice("S1")}, 201),
	} {
		t.Run(name, func(t *testing.T) {
			testkit.T{TB: t}.Equal([]string(settleSlices(&all, shortList)), []string{"slices must hold 1 to 200 slices that implement something"})
		})
	}
}

func TestSettlingTidiesSlicesAndAddsTheClosingOne(t *testing.T) {
	is := testkit.T{TB: t}
	untidy := soundSlice("S1")
	untidy.Justification = "A routine slice needs none."
	untidy.WriteTargets = []string{"./jobs//worker.py"}
	all := []slice{untidy, soundSlice("S2")}
	is.Equal(len(settleSlices(&all, shortList)), 0)
	is.Equal(len(all), 3)

	tidied := all[0]
	is.Equal(tidied.Justification, "")
	is.Equal(tidied.WriteTargets, []string{"jobs/worker.py"})
	closing := all[2]
	is.Equal(closing.ID, "S-final")
	is.Equal(closing.Type, "implementation_verification")
	is.Equal(closing.DependsOn, []string{"S1", "S2"})
}
