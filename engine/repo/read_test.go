package repo

import (
	"fmt"
	"strings"
	"testing"
)

func TestARangeSaysHowLongItsFileIs(t *testing.T) {
	v := project(t, map[string]string{"a": "one\ntwo\nthree\n", "empty": ""})
	for _, c := range []struct {
		name        string
		from, to    int
		want, fault string
	}{
		{name: "a", want: "1: one\n2: two\n3: three\n"},
		{name: "a", from: 2, to: 2, want: "2: two\n[the file has 3 lines]\n"},
		{name: "a", from: 3, to: 90, want: "3: three\n[the file has 3 lines]\n"},
		{name: "a", from: 4, fault: "has only 3 lines"},
		{name: "a", from: 3, to: 2, fault: "ends before it starts"},
		{name: "empty", want: "[the file is empty]\n"},
	} {
		got, err := v.ReadRange(t.Context(), c.name, c.from, c.to, MaxResult)
		if got != c.want || !strings.Contains(fmt.Sprint(err), c.fault) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestWhatARangeCutsCanBeRead(t *testing.T) {
	v := project(t, map[string]string{"a": strings.Repeat(strings.Repeat("x", 3000)+" end\n", 3)})
	must := answered(t)
	contains(t, must(v.ReadRange(t.Context(), "a", 1, 0, 1000)), "1: xxx", "read it alone", "the file has 3 lines; read from line 2")
	contains(t, must(v.ReadRange(t.Context(), "a", 1, 1, 4000)), "x end\n")
}
