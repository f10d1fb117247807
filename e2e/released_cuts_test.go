package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A cut keeps a story's first records.
type cut struct {
	name  string
	after int
}

// A story is cut at each of these places.
const (
	atOpenGate   = "open"
	atAnswer     = "answered"
	atHandOff    = "hand-off"
	atRewind     = "rewound"
	beforeTheEnd = "ending"
)

// A story is cut at the last of each of these, since the earlier ones cost more and are alike.
const (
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

// cuts returns the usual cuts, or one after every record.
func (s *story) cuts(every bool) []cut {
	var cuts []cut
	if every {
		cuts = append(cuts, cut{name: "unstarted"})
	}
	taken := map[string]bool{}
	for after := len(s.Records) - 1; after > 0; after-- {
		if !s.canCut(after) {
			continue
		}
		place := s.place(after)
		if !every && (place == "" || taken[place]) {
			continue
		}
		taken[place] = slices.Contains([]string{betweenSiblings, beforeATool, betweenTools, beforeARepair}, place)
		last := s.Records[after-1]
		name := fmt.Sprintf("%d %s %s", after, place, strings.ReplaceAll(last.Key, "/", "."))
		cuts = append(cuts, cut{name: strings.Join(strings.Fields(name), " "), after: after})
	}
	slices.Reverse(cuts)
	return cuts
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
	case last.Type == "gate":
		return atOpenGate
	case last.Type == "answer":
		return atAnswer
	case last.Type == "handoff" || last.Type == "session" && last.Session > 1:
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
