package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A cut keeps a story's first records.
type cut struct {
	name  string
	after int
	place string
	// toTheEnd is false for a cut that is played only as far as the next gate.
	toTheEnd bool
}

// A story is cut at each of these places.
const (
	// atTheStart has the first move made afresh. Replay never enters a finished step, so it cannot see a change inside one.
	atTheStart   = "started"
	atOpenGate   = "open"
	atHandOff    = "hand-off"
	atRewind     = "rewound"
	beforeTheEnd = "ending"
)

// A story is cut at the last of each of these.
const (
	atAnswer        = "answered"
	betweenSiblings = "siblings"
	beforeATool     = "mid-look"
	betweenTools    = "mid-tools"
	beforeARepair   = "mid-repair"
)

var (
	pauseKey = regexp.MustCompile(`(^|/)paused?(/\d+)?$`)
	// siblingKey gives the group of a call that runs beside others.
	siblingKey = regexp.MustCompile(`^(.*/(?:candidate|checker|assessor|member)/)[^/]+$`)
)

// everyCut starts with a story that has not begun.
func (s *story) everyCut() []cut {
	cuts := []cut{{name: "unstarted", toTheEnd: true}}
	for after := 1; after < len(s.Records); after++ {
		if !s.canCut(after) {
			continue
		}
		place := s.place(after)
		key := strings.ReplaceAll(s.Records[after-1].Key, "/", ".") // -run gives a slash a meaning
		name := strings.Join(strings.Fields(fmt.Sprintln(after, place, key)), " ")
		cuts = append(cuts, cut{name: name, after: after, place: place, toTheEnd: true})
	}
	return cuts
}

// usualCuts returns those at the places above, and one other that the seed picks.
func (s *story) usualCuts() []cut {
	var cuts, others []cut
	latest := map[string]cut{}
	for _, c := range s.everyCut() {
		switch c.place {
		case "":
			others = append(others, c)
		case atOpenGate:
			cuts = append(cuts, c)
		case atAnswer, betweenSiblings, beforeATool, betweenTools, beforeARepair:
			c.toTheEnd = false
			latest[c.place] = c
		default:
			c.toTheEnd = false
			cuts = append(cuts, c)
		}
	}
	cuts = slices.Concat(cuts, slices.Collect(maps.Values(latest)), sample(others, 1))
	slices.SortFunc(cuts, func(a, b cut) int { return a.after - b.after })
	return cuts
}

// fewCuts has each session played from its first record, which makes all of its calls, and resumed
// before its end, which reads all of its records. The seed picks one other cut.
func (s *story) fewCuts() []cut {
	var cuts, others []cut
	for _, c := range s.everyCut() {
		switch {
		case c.after > 0 && s.Records[c.after-1].Type == "session":
			cuts = append(cuts, c)
		case c.after > 0 && s.Records[c.after].Type == "end":
			c.toTheEnd = false
			cuts = append(cuts, c)
		default:
			others = append(others, c)
		}
	}
	return append(cuts, sample(others, 1)...)
}

// canCut leaves out the instant in which a finished session has named its successor, and that does not
// exist yet. The released build cannot go on from there either.
func (s *story) canCut(after int) bool {
	last := s.Records[after-1]
	namesSuccessor := last.Type == "handoff" && last.Key == ""
	return !namesSuccessor && s.DiskAfter[after] != unknownDisk
}

// place says what is special about a cut, if anything.
func (s *story) place(after int) string {
	last := s.Records[after-1]
	switch {
	case after == 1:
		return atTheStart
	case last.Type == "gate":
		return atOpenGate
	case last.Type == "answer":
		return atAnswer
	case last.Type == "handoff" || last.Type == "session":
		return atHandOff
	case last.Type == "void":
		return atRewind
	case s.Records[after].Type == "end":
		return beforeTheEnd
	}
	return s.placeInCall(after)
}

func (s *story) placeInCall(after int) string {
	last := s.Records[after-1]
	follows := func(prefix string) bool {
		for _, e := range s.Records[after:] {
			if e.Type != "step" {
				return false
			}
			if strings.HasPrefix(e.Key, prefix) {
				return true
			}
		}
		return false
	}
	turn, _, isTool := strings.Cut(last.Key, "/tool/")
	group := siblingKey.FindStringSubmatch(last.Key)
	switch {
	case isTool && follows(turn+"/tool/"):
		return betweenTools
	case !last.isCall():
		return ""
	case follows(last.Key + "/tool/"):
		return beforeATool
	case follows(last.Key + "/repair/"):
		return beforeARepair
	case group != nil && follows(group[1]):
		return betweenSiblings
	}
	return ""
}
