package verify

import (
	"slices"
	"testing"
)

func TestParseRigor(t *testing.T) {
	for want, text := range map[Rigor]string{Thorough: "thorough", Standard: " Standard\n", Light: "LIGHT", Minimal: "minimal"} {
		if got, err := ParseRigor(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	const want = `"strict" is not a rigor; use thorough, standard, light or minimal`
	if _, err := ParseRigor("strict"); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestRigorCapsTheDrafts(t *testing.T) {
	for rigor, want := range map[Rigor]int{Thorough: 3, Standard: 2, Light: 1, Minimal: 1} {
		if got := rigor.Cap(); got != want {
			t.Errorf("%s allows %d", rigor, got)
		}
	}
}

// Stored sessions hold a vote for each of these seats, so the table never changes.
func TestThePanelsOfRevision1(t *testing.T) {
	routine1 := Seat{Name: "routine-1", Tier: "routine", Binding: true}
	routine2 := Seat{Name: "routine-2", Tier: "routine", Binding: true}
	routine3 := Seat{Name: "routine-3", Tier: "routine", Binding: true}
	capable := Seat{Name: "capable-1", Tier: "capable", Binding: true}
	advisory := Seat{Name: "advisory-1", Tier: "capable"}
	for _, c := range []struct {
		rigor Rigor
		class Class
		want  []Seat
	}{
		{rigor: Thorough, class: GateClass, want: []Seat{routine1, routine2, routine3, advisory}},
		{rigor: Thorough, class: CheckClass, want: []Seat{routine1, advisory}},
		{rigor: Standard, class: GateClass, want: []Seat{routine1, advisory}},
		{rigor: Standard, class: CheckClass, want: []Seat{routine1, advisory}},
		{rigor: Light, class: GateClass, want: []Seat{capable}},
		{rigor: Light, class: CheckClass, want: []Seat{capable}},
		{rigor: Minimal, class: GateClass, want: []Seat{routine1}},
		{rigor: Minimal, class: CheckClass, want: []Seat{routine1}},
	} {
		if got := c.rigor.Panel(c.class); !slices.Equal(got, c.want) {
			t.Errorf("%s, %s: got %v", c.rigor, c.class, got)
		}
	}
}
