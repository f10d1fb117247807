// Package sheet owns a plan of slices as the operator edits it: the operations, their
// undoing, the one text form, and sentences on how two plans differ. It is pure, so the
// workflow, the app and the line prompter all mean the same by an edit.
package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/gates"
)

// ClosingID is the id of the slice that verifies the whole, after all the others.
const ClosingID = "S-final"

// MostSlices is how many a plan may have, the closing one included.
const MostSlices = 200

// A Slice is as much of a piece of work as a person would want to change.
type Slice struct {
	ID          string
	Name        string
	Description string
	Acceptance  string
	// After holds the ids of the slices that it depends on.
	After []string
	// Capable is true if it is for the more capable model.
	Capable bool
	// Delivers holds ids of requirements, and Writes paths of files.
	Delivers []string
	Writes   []string

	// Merges and SplitFrom name the slices that it was made from, in the plan before the edit.
	Merges    []string
	SplitFrom string
}

// Closes reports whether s is the closing slice.
func (s Slice) Closes() bool { return s.ID == ClosingID }

// Model names the model that is to build s.
func (s Slice) Model() string {
	if s.Capable {
		return capableModel
	}
	return routineModel
}

const (
	routineModel = "routine"
	capableModel = "more capable"
)

// Closing returns the closing slice of a plan that was given none.
func Closing() Slice {
	return Slice{
		ID:          ClosingID,
		Name:        "Implementation verification",
		Description: "Exercise the finished work from end to end, and confirm that the Desired Outcome is reached.",
		Acceptance:  "The Desired Outcome is seen from end to end, and the project's whole test suite passes.",
	}
}

// A Plan is slices in the order of their ids, and then the closing one. A plan with none
// builds the work in one piece. Plans share their lists, so nothing changes one in place.
type Plan []Slice

// Index returns the place of a slice, or -1.
func (p Plan) Index(id string) int {
	return slices.IndexFunc(p, func(s Slice) bool { return s.ID == id })
}

// Get returns the zero Slice if there is none with that id.
func (p Plan) Get(id string) Slice {
	if i := p.Index(id); i >= 0 {
		return p[i]
	}
	return Slice{}
}

func (p Plan) has(id string) bool { return p.Index(id) >= 0 }

// Building returns a copy of the plan without its closing slice.
func (p Plan) Building() Plan { return slices.DeleteFunc(slices.Clone(p), Slice.Closes) }

// Order returns the plan as a graph.
func (p Plan) Order() gates.Plan {
	order := make(gates.Plan, len(p))
	for i, s := range p {
		order[i] = gates.Node{ID: s.ID, Label: s.Name, After: s.After, Writes: s.Writes}
	}
	return order
}

// Waves returns the ids in each wave, such as "S2, S4".
func (p Plan) Waves() []string {
	var waves []string
	for _, wave := range p.Order().Waves() {
		waves = append(waves, list(wave.IDs()))
	}
	return waves
}

// Delivers reports whether some slice delivers a requirement. The closing slice only verifies, and does not count.
func (p Plan) Delivers(id string) bool {
	return slices.ContainsFunc(p.Building(), func(s Slice) bool { return slices.Contains(s.Delivers, id) })
}

// Undelivered returns the requirements that are owed, and that no slice delivers. Work in
// one piece delivers them all.
func (p Plan) Undelivered(all []gates.Requirement) []gates.Requirement {
	if len(p) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(all), func(r gates.Requirement) bool { return !r.Owed || p.Delivers(r.ID) })
}

// LooseEnds says what an edit has left half done. None of it keeps the plan from being sent.
func (p Plan) LooseEnds() []string {
	var ends []string
	for i, s := range p {
		if s.Acceptance == "" {
			ends = append(ends, s.ID+" has no acceptance check")
			continue
		}
		twin := slices.IndexFunc(p[:i], func(earlier Slice) bool { return earlier.Acceptance == s.Acceptance })
		if twin >= 0 {
			ends = append(ends, p[twin].ID+" and "+s.ID+" have the same acceptance check")
		}
	}
	return ends
}

// settled returns the plan in order, with a closing slice that follows all the others. If it
// has none, it gets that of the plan which it was made from.
func (p Plan) settled(base Plan) Plan {
	building := p.Building()
	if len(building) == 0 {
		return nil
	}
	slices.SortStableFunc(building, func(a, b Slice) int { return compareIDs(a.ID, b.ID) })
	closing := slices.Concat(p, base, Plan{Closing()}).Get(ClosingID)
	closing.After = building.Order().IDs()
	return append(building, closing)
}

// rewired returns the plan with every dependency on one slice replaced by others.
func (p Plan) rewired(from string, to ...string) Plan {
	out := slices.Clone(p)
	for i, s := range out {
		if slices.Contains(s.After, from) {
			out[i].After = sortedIDs(without(union(s.After, to), from, s.ID))
		}
	}
	return out
}

// dropped returns the plan without a slice. Its dependants wait for what it waited for.
func (p Plan) dropped(id string) Plan {
	i := p.Index(id)
	return slices.Delete(p.rewired(id, p[i].After...), i, i+1)
}

// merged returns the plan with one slice made part of another. It may have a cycle.
func (p Plan) merged(id, into string) Plan {
	gone := p.Get(id)
	out := p.rewired(id, into)
	kept := &out[p.Index(into)]
	kept.Name = joined(kept.Name, " + ", gone.Name)
	kept.Description = joined(kept.Description, " ", gone.Description)
	kept.Acceptance = joined(kept.Acceptance, " ", gone.Acceptance)
	kept.After = sortedIDs(without(union(kept.After, gone.After), into))
	kept.Capable = kept.Capable || gone.Capable
	kept.Delivers = union(kept.Delivers, gone.Delivers)
	kept.Writes = union(kept.Writes, gone.Writes)
	kept.Merges = union(kept.Merges, append([]string{id}, gone.Merges...))
	return slices.Delete(out, p.Index(id), p.Index(id)+1)
}

// split returns the plan with a copy of a slice after it, which its dependants wait for.
func (p Plan) split(id, newID string) Plan {
	second := p.Get(id)
	second.ID = newID
	second.After = []string{id}
	second.Merges = nil
	return append(p.rewired(id, newID), second)
}

// refuseCycle returns an error that names a cycle, if the plan has one.
func (p Plan) refuseCycle() error {
	if cycle := p.Order().Cycle(); cycle != nil {
		return fmt.Errorf("that would make a cycle, %s, in which each waits for the next", strings.Join(cycle, " → "))
	}
	return nil
}

var numberedID = regexp.MustCompile(`^S[1-9][0-9]{0,5}$`)

// freshID returns an id above every one in the plan.
func (p Plan) freshID() string {
	highest := 0
	for _, s := range p {
		if n, err := strconv.Atoi(strings.TrimPrefix(s.ID, "S")); err == nil {
			highest = max(highest, n)
		}
	}
	return "S" + strconv.Itoa(highest+1)
}

// ID returns a slice's id as plans spell it, however it was typed.
func ID(typed string) string {
	if strings.EqualFold(typed, ClosingID) {
		return ClosingID
	}
	return strings.ToUpper(typed)
}

func compareIDs(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
