package intake

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/internal/spec"
)

// A reply says where passages go. After the first, it names only those that move.
type reply struct {
	Groups     []group `json:"groups"`
	MainMetric string  `json:"main_metric" jsonschema:"the one passage that best measures success, such as P12, or empty if none does"`
	Guesses    []guess `json:"guesses"`
}

type group struct {
	Passages []string `json:"passages" jsonschema:"each a passage such as P7, or a range such as P7-P12"`
	To       place    `json:"to"`
	Why      string   `json:"why" jsonschema:"for background and left_out, a few words for the operator; else empty"`
}

// A guess is a statement that the document lacks.
type guess struct {
	Section  place  `json:"section"`
	Text     string `json:"text" jsonschema:"one short sentence"`
	AskedFor bool   `json:"asked_for" jsonschema:"true only if the operator asked for these words"`
}

// A sorting has a placing for each passage of the document.
type sorting struct {
	placings []placing
	// mainMetric is the number of a passage, from 1, or 0 if the one metric that matters is a guess.
	mainMetric int
	guesses    []guess
}

type placing struct {
	to  place
	why string
}

func passageName(i int) string { return "P" + strconv.Itoa(i+1) }

var passageRange = regexp.MustCompile(`^P?(\d+)(?:\s*[-–]\s*P?(\d+))?$`)

// indexes reads P7 or P7-P12. It returns nil for anything else, and passes over asides.
func indexes(name string, doc spec.Document) []int {
	m := passageRange.FindStringSubmatch(strings.TrimSpace(name))
	if m == nil {
		return nil
	}
	first, _ := strconv.Atoi(m[1]) // a number that is too large is out of range
	last, _ := strconv.Atoi(cmp.Or(m[2], m[1]))
	if first < 1 || last > len(doc.Passages) {
		return nil
	}
	found := []int{}
	for i := first - 1; i < last; i++ {
		if doc.Passages[i].Aside == "" {
			found = append(found, i)
		}
	}
	return found
}

// with returns the sorting after a reply, and what is wrong with that.
func (s sorting) with(r reply, doc spec.Document) (sorting, agent.Faults) {
	next := sorting{placings: make([]placing, len(doc.Passages))}
	copy(next.placings, s.placings)
	faults := next.move(r.Groups, doc)
	if name := strings.TrimSpace(r.MainMetric); name != "" && name != "none" {
		if found := indexes(name, doc); len(found) == 1 {
			next.mainMetric = found[0] + 1
			next.placings[found[0]] = placing{to: metric}
		} else {
			faults.Addf("main_metric is %q; give one passage, or leave it empty", name)
		}
	}
	faults = append(faults, next.setAsidesApart(doc)...)
	for _, g := range r.Guesses {
		// A guess would bind the design, so none stands where the document has words of its own.
		isWanted := g.AskedFor || g.Section.part().needed && !next.fills(g.Section)
		if isWanted && spec.Letters(g.Text) != "" && g.Section.carried() {
			next.guesses = append(next.guesses, g)
		}
	}
	return next, append(faults, next.lacks()...)
}

func (s sorting) move(groups []group, doc spec.Document) agent.Faults {
	var faults agent.Faults
	moved := map[int]place{}
	for _, g := range groups {
		if !g.To.carried() && len(g.Passages) > 0 {
			faults.Need(fmt.Sprintf("the group of %s", g.Passages[0]), "why", g.Why)
		}
		for _, name := range g.Passages {
			found := indexes(name, doc)
			if found == nil {
				faults.Addf("%q is no passage; they go from P1 to %s", name, passageName(len(doc.Passages)-1))
			}
			for _, i := range found {
				if earlier, twice := moved[i]; twice && earlier != g.To {
					faults.Addf("%s is in both %s and %s; choose one", passageName(i), earlier, g.To)
				}
				moved[i] = g.To
				s.placings[i] = placing{to: g.To, why: g.Why}
			}
		}
	}
	return faults
}

// setAsidesApart leaves out what the model never saw, and returns a fault if it passed over any other passage.
func (s sorting) setAsidesApart(doc spec.Document) agent.Faults {
	var unplaced []string
	for i, p := range doc.Passages {
		switch {
		case p.Aside != "":
			s.placings[i] = placing{to: leftOutHere, why: p.Aside}
		case s.placings[i].to == "":
			unplaced = append(unplaced, passageName(i))
		}
	}
	if len(unplaced) == 0 {
		return nil
	}
	return agent.Faults{"these passages are in no group: " + strings.Join(unplaced, ", ")}
}

// fills reports whether the document gives a place what it needs.
func (s sorting) fills(p place) bool {
	if p == metric {
		return s.mainMetric > 0
	}
	return slices.ContainsFunc(s.placings, func(at placing) bool { return at.to == p })
}

func (s sorting) lacks() agent.Faults {
	var faults agent.Faults
	for _, part := range parts {
		isGuessed := slices.ContainsFunc(s.guesses, func(g guess) bool { return g.Section == part.place })
		switch {
		case !part.needed, isGuessed, s.fills(part.place):
		case part.place == metric:
			faults.Addf("there is no main_metric; name its passage, or else give a guess for metrics")
		default:
			faults.Addf("nothing is in %s; put a passage there, or else give a guess for it", part.place)
		}
	}
	return faults
}

// withFlagged carries each passage that was left out although it reads like a requirement.
func (s sorting) withFlagged(doc spec.Document) sorting {
	s.placings = slices.Clone(s.placings)
	for i, p := range doc.Passages {
		if p.Binding && !s.placings[i].to.carried() {
			s.placings[i] = placing{to: constraint}
		}
	}
	return s
}
