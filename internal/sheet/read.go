package sheet

import (
	"maps"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A Ground is what an edited text is read against.
type Ground struct {
	// Base is the plan before the edit.
	Base         Plan
	Requirements []gates.Requirement
	// CheckFile, if it is set, says why a slice cannot write a file that the Base does not name.
	CheckFile func(path string) error
}

// Read returns the plan in a text, or else its Faults. Whatever depended on a slice whose
// block is gone is rewired, as if that had been dropped or merged in the table.
func (g Ground) Read(text string) (Plan, error) {
	blocks, faults := scan(text)
	r := reading{Ground: g, faults: faults, blocks: map[string]block{}}
	stages := []func(){func() { r.fill(blocks) }, r.rewire, r.checkDependencies, r.checkCycle, r.merge}
	for _, stage := range stages {
		stage()
		if len(r.faults) > 0 {
			slices.SortStableFunc(r.faults, func(a, b Fault) int { return a.Line - b.Line })
			return nil, r.faults
		}
	}
	return g.settle(r.plan), nil
}

// settle puts a plan in order, and keeps of each slice's origins only what the Base bears out.
func (g Ground) settle(p Plan) Plan {
	p = p.settled(g.Base)
	gone := without(g.Base.Order().IDs(), p.Order().IDs()...)
	for i, s := range p {
		p[i].Merges = shared(s.Merges, gone)
		if !g.Base.has(s.SplitFrom) || g.Base.has(s.ID) {
			p[i].SplitFrom = ""
		}
	}
	return p
}

// A reading makes a plan of a text's blocks.
type reading struct {
	Ground
	plan   Plan
	blocks map[string]block
	faults Faults
}

func (r *reading) fault(id string, f Field, err error) {
	if err != nil {
		r.faults.addf(r.blocks[id].line(f), "%v", err)
	}
}

func (r *reading) fill(blocks []block) {
	taken := slices.Clone(r.Base)
	for _, b := range blocks {
		taken = append(taken, Slice{ID: b.id})
	}
	for _, b := range blocks {
		if b.id == newSlice {
			b.id = taken.freshID()
			taken = append(taken, Slice{ID: b.id})
		}
		first, repeated := r.blocks[b.id]
		switch {
		case repeated:
			r.faults.addf(b.line(Name), "%s is at line %d too; write \"new\" in place of one id", b.id, first.line(Name))
		case b.id != ClosingID && !numberedID.MatchString(b.id):
			r.faults.addf(b.line(Name), "%s is not an id like S1; write \"new\" in its place, and it gets one", b.id)
		case b.id != ClosingID && len(r.plan.Building()) == MostSlices-1:
			r.faults.addf(b.line(Name), "a plan has at most %d slices; merge or delete some", MostSlices)
			return
		default:
			r.add(b)
		}
	}
}

func (r *reading) add(b block) {
	r.blocks[b.id] = b
	s := Slice{ID: b.id}
	for _, f := range slices.Sorted(maps.Keys(b.entries)) {
		r.fault(s.ID, f, s.set(f, b.entries[f].text, r.Requirements))
	}
	for _, path := range s.Writes {
		known := slices.ContainsFunc(r.Base, func(old Slice) bool { return slices.Contains(old.Writes, path) })
		if !known && r.CheckFile != nil {
			r.fault(s.ID, Writes, r.CheckFile(path))
		}
	}
	if s.Closes() {
		s.After = nil
	}
	r.plan = append(r.plan, s)
}

// rewire takes the slices whose blocks are gone out of the others' dependencies. It goes from
// the last wave to the first, so that a dependant is handed on along a chain of them.
func (r *reading) rewire() {
	for _, old := range slices.Backward(slices.Concat(r.Base.Building().Order().Waves()...)) {
		if r.plan.has(old.ID) {
			continue
		}
		heirs := old.After
		if i := slices.IndexFunc(r.plan, func(s Slice) bool { return slices.Contains(s.Merges, old.ID) }); i >= 0 {
			heirs = []string{r.plan[i].ID}
		}
		r.plan = r.plan.rewired(old.ID, heirs...)
	}
}

func (r *reading) checkDependencies() {
	for _, s := range r.plan {
		for _, on := range s.After {
			r.fault(s.ID, DependsOn, r.plan.refuseDependency(s.ID, on))
		}
	}
}

// checkCycle blames the first dependency on the cycle that the edit has made.
func (r *reading) checkCycle() {
	cycle := r.plan.Order().Cycle()
	if cycle == nil {
		return
	}
	blamed := 0
	for i, id := range cycle[:len(cycle)-1] {
		if !slices.Contains(r.Base.Get(id).After, cycle[i+1]) {
			blamed = i
			break
		}
	}
	r.faults.addf(r.blocks[cycle[blamed]].line(DependsOn),
		"the dependencies make a cycle, in which each waits for the next: %s. Take %s out of this line, or break the cycle elsewhere",
		strings.Join(cycle, " → "), cycle[blamed+1])
}

// merge carries out each merge whose other slice still has its block.
func (r *reading) merge() {
	for _, s := range r.plan {
		for _, id := range s.Merges {
			mergedAlready := !r.plan.has(id) && r.Base.has(id) && !s.Closes()
			if mergedAlready {
				continue
			}
			plan, err := r.plan.checkedMerge(id, s.ID)
			r.fault(s.ID, merges, err)
			if err == nil {
				r.plan = plan
			}
		}
	}
}
