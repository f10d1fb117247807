package verify

import (
	"strings"

	"gatehouse/engine/llm"
)

// Panel returns the checkers for a class of check in revision 1 of the workflows in
// 0.1.0. Stored sessions hold a vote for each of these seats, so another panel belongs
// in another function.
func (r Rigor) Panel(class Class) []Seat {
	routine := func(name string) Seat { return Seat{Name: name, Tier: llm.Routine, Binding: true} }
	advisory := Seat{Name: "advisory-1", Tier: llm.Capable}
	switch {
	case r == Light:
		return []Seat{{Name: "capable-1", Tier: llm.Capable, Binding: true}}
	case r == Minimal:
		return []Seat{routine("routine-1")}
	case r == Thorough && class == GateClass:
		return []Seat{routine("routine-1"), routine("routine-2"), routine("routine-3"), advisory}
	}
	return []Seat{routine("routine-1"), advisory}
}

// Checkers says who sat on the panel, as the files of revision 1 have it. A screen takes who.
func (r Report) Checkers() string {
	var groups []string
	if g := r.group(true); g.count > 0 {
		groups = append(groups, g.called("binding "+string(g.tier)+" checker"))
	}
	if g := r.group(false); g.count > 0 {
		groups = append(groups, g.called("advisory "+string(g.tier)+" checker"))
	}
	if r.OwnKind {
		return strings.Join(groups, " and ") + " (a model checked its own kind)"
	}
	return strings.Join(groups, " and ")
}
