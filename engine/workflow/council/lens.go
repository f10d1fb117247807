package council

import (
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/safetext"
	"gatehouse/store/format/markdown"
)

// A Lens is what one member looks through.
type Lens struct {
	Name  string `json:"name"`
	Brief string `json:"brief"`
}

// The member with securityLens is given the file securityModel, if the project has one.
const (
	securityLens  = "risk-security"
	securityModel = "docs/security-model.md"
)

// Lenses reads each spec as the name of a built-in lens, a name of the operator's own, or
// NAME=BRIEF. With none it gives the usual three.
func Lenses(specs []string) []Lens {
	if len(specs) == 0 {
		specs = []string{"performance", "maintainability", securityLens}
	}
	catalogue := latest().catalogue
	lenses := make([]Lens, len(specs))
	for i, spec := range specs {
		lenses[i] = parseLens(spec, catalogue)
	}
	return lenses
}

func parseLens(spec string, catalogue []Lens) Lens {
	words, brief, _ := strings.Cut(safetext.Line(spec), "=")
	name := markdown.Slug(words)
	if own := strings.TrimSpace(brief); own != "" {
		return Lens{Name: name, Brief: own}
	}
	for _, builtIn := range catalogue {
		if builtIn.Name == name {
			return builtIn
		}
	}
	return Lens{Name: name, Brief: strings.TrimSpace(words)}
}

func names(lenses []Lens) []string {
	var all []string
	for _, l := range lenses {
		all = append(all, l.Name)
	}
	return all
}

// twins returns the names of the seats before l that have its brief.
func twins(seats []Lens, l Lens) []string {
	var same []string
	for _, seat := range seats[:slices.Index(seats, l)] {
		if gates.Letters(seat.Brief) == gates.Letters(l.Brief) {
			same = append(same, seat.Name)
		}
	}
	return same
}
