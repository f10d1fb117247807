package gates

import (
	"fmt"
	"slices"
	"strings"
)

// A Plan is pieces of work, such as slices, and the order that they need.
type Plan []Node

// A Node is one piece. After holds the ids that it depends on.
type Node struct {
	ID     string   `json:"id"`
	Label  string   `json:"label"`
	After  []string `json:"after"`
	Writes []string `json:"writes"`
}

func (n Node) String() string {
	if len(n.After) == 0 {
		return n.ID + " " + n.Label
	}
	return n.ID + " " + n.Label + " · after " + strings.Join(n.After, ", ")
}

func (p Plan) index() map[string]int {
	index := make(map[string]int, len(p))
	for i, n := range slices.Backward(p) {
		index[n.ID] = i
	}
	return index
}

// Faults returns what keeps the plan from having an order: an id that is used
// twice, a dependency that does not exist, or a cycle.
func (p Plan) Faults() []string {
	var faults []string
	index := p.index()
	for i, n := range p {
		if index[n.ID] != i {
			faults = append(faults, fmt.Sprintf("the id %q is used twice", n.ID))
		}
		for j, id := range n.After {
			_, exists := index[id]
			switch {
			case !exists:
				faults = append(faults, fmt.Sprintf("%s depends on %q, which does not exist", n.ID, id))
			case slices.Contains(n.After[:j], id):
				faults = append(faults, fmt.Sprintf("%s lists %s twice among its dependencies", n.ID, id))
			}
		}
	}
	if cycle := p.Cycle(); cycle != nil {
		faults = append(faults, "the dependencies form a cycle: "+strings.Join(cycle, " → "))
	}
	return faults
}

// Cycle returns the ids on one cycle, each depending on the next and the first repeated at
// the end. It is nil if there is none.
func (p Plan) Cycle() []string { return p.walk().cycle }

// A walk follows every dependency of a plan once.
type walk struct {
	plan  Plan
	index map[string]int
	// depth counts, for each node, the longest chain that ends with it.
	depth []int
	// cycle holds the ids on one cycle, if there is any, with the first repeated at the end.
	cycle []string
}

// The depths of a node that is not yet measured.
const (
	unvisited = 0
	onTrail   = -1
)

func (p Plan) walk() walk {
	w := walk{plan: p, index: p.index(), depth: make([]int, len(p))}
	for i := range p {
		w.visit(nil, i)
	}
	return w
}

// visit measures node i. trail holds the ids that led to it.
func (w *walk) visit(trail []string, i int) {
	node := w.plan[i]
	if w.depth[i] == onTrail && w.cycle == nil {
		loop := trail[slices.Index(trail, node.ID):]
		w.cycle = append(slices.Clone(loop), node.ID)
	}
	if w.depth[i] != unvisited {
		return
	}
	w.depth[i] = onTrail
	deepest := 0
	for _, id := range node.After {
		if j, ok := w.index[id]; ok {
			w.visit(append(trail, node.ID), j)
			deepest = max(deepest, w.depth[j])
		}
	}
	w.depth[i] = deepest + 1
}

// Waves groups the nodes: each can start once all the waves before its own are done.
func (p Plan) Waves() []Plan {
	var waves []Plan
	for i, depth := range p.walk().depth {
		for len(waves) < depth {
			waves = append(waves, nil)
		}
		waves[depth-1] = append(waves[depth-1], p[i])
	}
	return waves
}

// IDs returns the id of each node.
func (p Plan) IDs() []string {
	ids := make([]string, len(p))
	for i, n := range p {
		ids[i] = n.ID
	}
	return ids
}

// CriticalPath returns a longest chain of nodes that depend on one another.
func (p Plan) CriticalPath() []string {
	var path []string
	var later *Node
	for _, wave := range slices.Backward(p.Waves()) {
		i := slices.IndexFunc(wave, func(n Node) bool { return later == nil || slices.Contains(later.After, n.ID) })
		if i >= 0 {
			later = &wave[i]
			path = append(path, later.ID)
		}
	}
	slices.Reverse(path)
	return path
}

// Before returns, for each id, all that it depends on, however indirectly.
func (p Plan) Before() map[string]map[string]bool {
	before := map[string]map[string]bool{}
	for _, n := range slices.Concat(p.Waves()...) {
		all := map[string]bool{}
		for _, id := range n.After {
			all[id] = true
			for earlier := range before[id] {
				all[earlier] = true
			}
		}
		before[n.ID] = all
	}
	return before
}

// A Clash is a file that several nodes write, with no order between them.
type Clash struct {
	File string
	IDs  []string
}

func (c Clash) String() string {
	last := len(c.IDs) - 1
	return fmt.Sprintf("%s and %s write %s in no set order", strings.Join(c.IDs[:last], ", "), c.IDs[last], c.File)
}

// Clashes returns them in the order that the plan first names their files.
func (p Plan) Clashes() []Clash {
	var files []string
	writers := map[string][]string{}
	for _, n := range p {
		for _, file := range n.Writes {
			if writers[file] == nil {
				files = append(files, file)
			}
			writers[file] = append(writers[file], n.ID)
		}
	}
	before := p.Before()
	var clashes []Clash
	for _, file := range files {
		var ids []string
		for _, a := range writers[file] {
			unordered := func(b string) bool { return a != b && !before[a][b] && !before[b][a] }
			if slices.ContainsFunc(writers[file], unordered) {
				ids = append(ids, a)
			}
		}
		if len(ids) > 1 {
			clashes = append(clashes, Clash{File: file, IDs: ids})
		}
	}
	return clashes
}
