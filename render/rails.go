package render

import (
	"slices"

	"gatehouse/gates"
)

// rails draws dependencies as git draws history: one row a node, top to bottom, and a lane
// for each node until the last that depends on it. So it grows down, and not across.
type rails struct {
	// parents holds each node's direct dependencies, and waiting counts its dependants still to come.
	parents map[string][]string
	waiting map[string]int
	// lanes holds the id that runs in each, or free.
	lanes []string
}

const (
	free = ""
	// laneWidth is that of a rail and the space beside it.
	laneWidth = 2
)

func newRails(plan gates.Plan) *rails {
	r := &rails{parents: direct(plan), waiting: map[string]int{}}
	for _, ids := range r.parents {
		for _, id := range ids {
			r.waiting[id]++
		}
	}
	return r
}

// direct leaves out each dependency that follows from another.
func direct(plan gates.Plan) map[string][]string {
	before := plan.Before()
	parents := map[string][]string{}
	for _, n := range plan {
		parents[n.ID] = slices.DeleteFunc(slices.Clone(n.After), func(id string) bool {
			return slices.ContainsFunc(n.After, func(other string) bool { return other != id && before[other][id] })
		})
	}
	return parents
}

func (r *rails) width() int { return laneWidth * len(r.lanes) }

// passing returns the lanes as they run between two rows.
func (r *rails) passing() []rune {
	row := slices.Repeat([]rune{' '}, r.width())
	for lane, id := range r.lanes {
		if id != free {
			row[laneWidth*lane] = '│'
		}
	}
	return row
}

// place gives the next node a lane, and returns its row.
func (r *rails) place(id string, mark rune) []rune {
	joined := r.join(id)
	own := r.laneFor(joined)
	reached := append(slices.Clone(joined), own)
	left := slices.Min(reached)
	right := slices.Max(reached)

	row := r.passing()
	for at := laneWidth * left; at < laneWidth*right; at++ {
		if row[at] == ' ' {
			row[at] = '─'
		}
	}
	for _, lane := range joined {
		row[laneWidth*lane] = r.junction(lane, left, right)
	}
	row[laneWidth*own] = mark
	if r.waiting[id] > 0 {
		r.lanes[own] = id
	}
	return row
}

// join returns the lanes of a node's parents, and frees each that no other node waits for.
func (r *rails) join(id string) []int {
	var joined []int
	for lane, running := range r.lanes {
		if !slices.Contains(r.parents[id], running) {
			continue
		}
		joined = append(joined, lane)
		r.waiting[running]--
		if r.waiting[running] == 0 {
			r.lanes[lane] = free
		}
	}
	return joined
}

// laneFor prefers a lane that a parent has just left, and then any that is free, to a new one.
func (r *rails) laneFor(joined []int) int {
	for _, lane := range joined {
		if r.lanes[lane] == free {
			return lane
		}
	}
	if lane := slices.Index(r.lanes, free); lane >= 0 {
		return lane
	}
	r.lanes = append(r.lanes, free)
	return len(r.lanes) - 1
}

// junctions are the shapes where a lane meets a row's line, at its two ends and between them.
type junctions struct{ left, middle, right rune }

var (
	laneEnds   = junctions{left: '╰', middle: '┴', right: '╯'}
	laneGoesOn = junctions{left: '├', middle: '┼', right: '┤'}
)

// strokes are all that a row holds besides its mark.
const strokes = " │─╰┴╯├┼┤"

func (r *rails) junction(lane, left, right int) rune {
	shapes := laneGoesOn
	if r.lanes[lane] == free {
		shapes = laneEnds
	}
	switch lane {
	case left:
		return shapes.left
	case right:
		return shapes.right
	}
	return shapes.middle
}
