package app

import (
	"encoding/json"
	"strings"
	"testing"

	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

func TestWhichSliceComesNext(t *testing.T) {
	order := gates.Plan{
		{ID: "S1"},
		{ID: "S2", After: []string{"S1", "S3"}},
		{ID: "S3"},
		{ID: "S-final", After: []string{"S2"}},
	}
	for built, want := range map[string]string{"S1": "S3", "S2": "S-final", "S-final": "", "": ""} {
		if next, _ := nextSlice(order, built); next.ID != want {
			t.Errorf("after %q: got %q, want %q", built, next.ID, want)
		}
	}
}

func TestASolveOfASliceGetsItsCheckItsWarningsAndTheNextSlice(t *testing.T) {
	const name = "Thoughts/the outbox_DESIGN.md"
	w := newWorld(t)
	w.Write(name, design.File{Parent: thought.Base(thoughtFile) + "_THOUGHT"}.Choose("", design.Alternative{
		Format:  2,
		Session: "00000001",
		Slices: []design.Slice{
			{ID: "S1", Name: "Outbox", Description: "Rows wait.", WriteTargets: []string{"outbox.py"}},
			{ID: "S2", Name: "Retries", Description: "Rows go again.", Acceptance: "A row is sent 2*3 times.", DependsOn: []string{"S1"}},
			{ID: "S3", Name: "Clean-up.", Description: "Rows go.", DependsOn: []string{"S2"}},
		},
	}))
	w.CommitAll()
	session := w.start(Solve{Slice: Slice{ID: "S2", Design: name}, Limit: DefaultLimit}).Session
	var input solve.Input
	w.Must(json.Unmarshal(w.header(session).Input, &input))
	w.Equal(input.Acceptance, "A row is sent 2*3 times.")
	w.Contains(strings.Join(input.SliceWarnings, " "), "outbox.py")
	w.Equal(input.NextSlice, "S3 (Clean-up)")
	w.Equal(input.NextCommand, "gatehouse solve '"+name+"' --slice S3")
}
