package verify

import (
	"fmt"
	"strings"

	"gatehouse/engine/llm"
)

// Rigor is the dial that sets how many models draft and check.
type Rigor string

// The settings of the dial.
const (
	Thorough Rigor = "thorough"
	Standard Rigor = "standard"
	Light    Rigor = "light"
	Minimal  Rigor = "minimal"
)

// ParseRigor ignores case and outer spaces.
func ParseRigor(s string) (Rigor, error) {
	switch r := Rigor(strings.ToLower(strings.TrimSpace(s))); r {
	case Thorough, Standard, Light, Minimal:
		return r, nil
	}
	return "", fmt.Errorf("%q is not a rigor; use thorough, standard, light or minimal", s)
}

// Cap returns how many rival drafts the dial allows.
func (r Rigor) Cap() int {
	switch r {
	case Thorough:
		return 3
	case Standard:
		return 2
	}
	return 1
}

// A Class says how much rests on a check.
type Class string

// A check guards a step on the way, and a gate guards the durable record.
const (
	CheckClass Class = "check"
	GateClass  Class = "gate"
)

// A Seat is one checker's place on a panel. Only binding seats can block.
type Seat struct {
	Name    string   `json:"name"`
	Tier    llm.Tier `json:"tier"`
	Binding bool     `json:"binding"`
}

func seatLabel(panel []Seat, i int) string {
	switch {
	case !panel[i].Binding:
		return "Second opinion"
	case len(panel) > 2:
		return fmt.Sprintf("Checker %d", i+1)
	}
	return "Checker"
}
