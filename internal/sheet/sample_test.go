package sheet

import (
	"strings"
	"testing"

	"gatehouse/gates"
)

func sample() Plan {
	return Plan{
		{ID: "S1", Name: "Store", Description: "It is stored.", Acceptance: "A row is there.", Delivers: []string{"R1"}, Writes: []string{"db.sql"}},
		{ID: "S2", Name: "Retry", Description: "It is retried.", Acceptance: "A third try.", After: []string{"S1"}, Delivers: []string{"R2"}, Writes: []string{"work.py"}},
		{ID: "S3", Name: "Page", Description: "It is listed.", Acceptance: "A list shows.", After: []string{"S2"}, Delivers: []string{"R3"}, Writes: []string{"page.py"}},
		{ID: "S4", Name: "Sweep", Description: "It is deleted.", Acceptance: "It is gone.", After: []string{"S1"}, Delivers: []string{"R1"}, Writes: []string{"sweep.py"}},
		{ID: "S5", Name: "Turns", Description: "They take turns.", Acceptance: "None waits.", After: []string{"S2"}, Capable: true, Delivers: []string{"R4"}, Writes: []string{"work.py", "fair.py"}},
	}.settled(nil)
}

func open(t testing.TB, p Plan) *Editor {
	t.Helper()
	var sheet gates.Sheet
	for _, id := range []string{"R1", "R2", "R3", "R4", "R5"} {
		sheet.Requirements = append(sheet.Requirements, gates.Requirement{ID: id, Owed: p.Delivers(id)})
	}
	e, err := Open(p.Text(), sheet)
	must(t, err)
	return e
}

// shape gives each slice that builds with its dependencies, as in "S1 S2<S1".
func shape(p Plan) string {
	var parts []string
	for _, s := range p.Building() {
		parts = append(parts, strings.Join(append([]string{s.ID}, s.After...), "<"))
	}
	return strings.Join(parts, " ")
}

func said(changes []Change) string { return strings.Join(Sentences(changes), " ") }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func refused(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one that says %q", err, words)
	}
}

func errorOf(_ string, err error) error { return err }
