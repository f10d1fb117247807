package models

import (
	"testing"

	"gatehouse/engine/llm"
	"gatehouse/internal/shell"
	"gatehouse/internal/testkit"
)

func TestEachRoleHasTheEffortOfTheFirstSourceThatNamesOne(t *testing.T) {
	type efforts struct{ routine, capable, routineSeat, capableSeat string }
	low := Endpoint{Effort: "low"}
	high := Endpoint{Effort: "high"}
	for name, c := range map[string]struct {
		sources Sources
		want    efforts
	}{
		"none":           {},
		"for all":        {sources: Sources{{Endpoint: low}}, want: efforts{routine: "low", capable: "low", routineSeat: "low", capableSeat: "low"}},
		"for one tier":   {sources: Sources{{Capable: high}}, want: efforts{capable: "high", capableSeat: "high"}},
		"for the checks": {sources: Sources{{Endpoint: low, Checker: high}}, want: efforts{routine: "low", capable: "low", routineSeat: "high", capableSeat: "high"}},
		"a flag for all over the config's for one": {
			sources: Sources{{Endpoint: low}, {Capable: high, Checker: high}},
			want:    efforts{routine: "low", capable: "low", routineSeat: "low", capableSeat: "low"},
		},
		"a checker of its own": {
			sources: Sources{{Checker: high}, {Checker: Endpoint{Model: "c"}}},
			want:    efforts{routineSeat: "high", capableSeat: "high"},
		},
		"variables": {
			sources: Sources{FromEnv(shell.Env{"GATEHOUSE_ROUTINE_EFFORT=low"})},
			want:    efforts{routine: "low", routineSeat: "low"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			is := testkit.T{TB: t}
			clients, err := append(c.sources, forAll(Endpoint{BaseURL: proxy})).Clients(nil)
			is.Must(err)
			of := func(m llm.Model) string { return m.(*llm.Client).Effort }
			m := clients.Models()
			is.Equal(efforts{
				routine: of(m.Routine), capable: of(m.Capable),
				routineSeat: of(m.Checking().Routine), capableSeat: of(m.Checking().Capable),
			}, c.want)
		})
	}
}

func TestAnEffortAloneNamesNoModelAndOutlivesANewChoice(t *testing.T) {
	is := testkit.T{TB: t}
	old := Choice{Checker: Endpoint{Effort: "high"}}
	is.Equal(old.NamesModels(), false)
	is.Equal(forAll(Endpoint{}).Replacing(old).Checker, old.Checker)
	is.Equal(forAll(Endpoint{Effort: "low"}).Replacing(old).Checker, Endpoint{})
}
