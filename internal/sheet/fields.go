package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A Field is a part of a slice that can be typed, under its name in the text form.
type Field string

// The fields of a slice.
const (
	Name        Field = "name"
	Description Field = "description"
	Acceptance  Field = "acceptance"
	DependsOn   Field = "depends on"
	Model       Field = "model"
	Delivers    Field = "delivers"
	Writes      Field = "writes"

	merges    Field = "merges"
	splitFrom Field = "split from"
)

// Fields returns those that follow a slice's name, in the order that they are shown.
func Fields() []Field { return []Field{Description, Acceptance, DependsOn, Model, Delivers, Writes} }

// Value returns a field as it would be typed.
func (s Slice) Value(f Field) string {
	switch f {
	case Name:
		return s.Name
	case Description:
		return s.Description
	case Acceptance:
		return s.Acceptance
	case DependsOn:
		return list(s.After)
	case Model:
		return s.Model()
	case Delivers:
		return list(s.Delivers)
	case Writes:
		return list(s.Writes)
	}
	return ""
}

// set reads a field from what was typed. Whether the slices that it names exist is for the plan to say.
func (s *Slice) set(f Field, text string, known []gates.Requirement) error {
	var err error
	switch f {
	case Name:
		s.Name = OneLine(text)
		if s.Name == "" {
			err = errors.New("a slice needs a name; give it a few words")
		}
	case Description:
		s.Description = OneLine(text)
	case Acceptance:
		s.Acceptance = OneLine(text)
	case DependsOn:
		s.After = readIDs(text)
	case Model:
		s.Capable, err = readModel(text)
	case Delivers:
		s.Delivers, err = readRequirements(text, known)
	case Writes:
		s.Writes = readPaths(text)
	case merges:
		s.Merges = readIDs(text)
	case splitFrom:
		s.SplitFrom = ID(OneLine(text))
	}
	return err
}

func readModel(text string) (capable bool, err error) {
	switch gates.Letters(text) {
	case routineModel, "":
		return false, nil
	case gates.Letters(capableModel), "capable":
		return true, nil
	}
	return false, fmt.Errorf("%q is not a model; write %s or %s", OneLine(text), routineModel, capableModel)
}

func readRequirements(text string, known []gates.Requirement) ([]string, error) {
	ids := readIDs(text)
	for i, id := range ids {
		at := slices.IndexFunc(known, func(r gates.Requirement) bool { return strings.EqualFold(r.ID, id) })
		switch {
		case at >= 0:
			ids[i] = known[at].ID
		case len(known) == 0:
			return nil, fmt.Errorf("%s is not a requirement; write none", id)
		default:
			return nil, fmt.Errorf("%s is not a requirement; their ids run from %s to %s", id, known[0].ID, known[len(known)-1].ID)
		}
	}
	return ids, nil
}

// refuseDependency says why a slice cannot wait for another, short of a cycle.
func (p Plan) refuseDependency(id, on string) error {
	switch {
	case on == id:
		return fmt.Errorf("%s cannot depend on itself, which is a cycle; take it out of its own list", id)
	case on == ClosingID:
		return fmt.Errorf("%s cannot depend on %s, which comes after every slice; that is a cycle, so take it out", id, on)
	case !p.has(on):
		return fmt.Errorf("%s depends on %s, and there is no such slice; choose from %s", id, on, list(without(p.Building().Order().IDs(), id)))
	}
	return nil
}
