package tui

import (
	"cmp"
	"slices"
)

// A tour is the order in which matches or pins are visited. It goes round the view that it
// starts in before it leaves that for the others.
type tour struct {
	stops    []spot
	at       int
	backward bool
}

// newTour starts at the nearest of some spots, in a pane with so many tabs.
func newTour(spots []spot, from spot, tabs int, which seek) tour {
	t := tour{stops: slices.Clone(spots), backward: which == beforeCursor}
	way := 1
	if t.backward {
		way = -1
	}
	viewsAway := func(s spot) int { return (way*(s.tab-from.tab) + tabs) % tabs }
	laps := func(s spot) int {
		if s.tab == from.tab && way*(s.at-from.at) < 0 {
			return 1
		}
		return 0
	}
	slices.SortFunc(t.stops, func(a, b spot) int {
		return cmp.Or(viewsAway(a)-viewsAway(b), laps(a)-laps(b), way*(a.at-b.at))
	})
	if which != fromCursor && t.stop() == from {
		t.move(1)
	}
	return t
}

func (t *tour) stop() spot { return t.stops[t.at] }

func (t *tour) move(by int) { t.at = (t.at + by + len(t.stops)) % len(t.stops) }

// isAt reports whether the tour is of these spots, and the reader is where it left them.
func (t *tour) isAt(here spot, spots []spot) bool {
	if len(t.stops) != len(spots) || t.stop() != here {
		return false
	}
	return slices.Equal(slices.SortedFunc(slices.Values(t.stops), spot.compare), spots)
}

// visit goes to one of some spots, which are in order, and returns which. Turning round retraces
// the tour as far as its start.
func (p *pane) visit(spots []spot, which seek) int {
	goesOn := which != fromCursor && p.tour.isAt(p.here(), spots)
	turns := p.tour.backward != (which == beforeCursor)
	switch {
	case goesOn && !turns:
		p.tour.move(1)
	case goesOn && p.tour.at > 0:
		p.tour.move(-1)
	default:
		p.tour = newTour(spots, p.here(), len(p.tabs), which)
	}
	p.goTo(p.tour.stop())
	return slices.Index(spots, p.tour.stop())
}

func (s spot) compare(other spot) int { return cmp.Or(s.tab-other.tab, s.at-other.at) }
