package survey

import (
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/store/format/markdown"
)

// A Fact is something that a model read, with the places that show it.
type Fact struct {
	Says string   `json:"says" jsonschema:"one or two sentences"`
	At   []string `json:"at" jsonschema:"path:line or path:from-to, one place to an entry, the most telling first"`
	// Unconfirmed holds the places that code could not find. They are taken out of At.
	Unconfirmed []string `json:"unconfirmed,omitempty"`
}

// Confirm looks up the places of each fact, and returns them fact by fact. One that cannot be
// found is marked in its fact and not refused, since the rest is worth having.
func Confirm(caller agent.Caller, facts []Fact) [][]repo.Passage {
	var cited [][]repo.Passage
	for i := range facts {
		cited = append(cited, facts[i].confirm(caller))
	}
	return cited
}

func (f *Fact) confirm(caller agent.Caller) []repo.Passage {
	var all []repo.Passage
	for _, citation := range f.At {
		places, err := caller.Passages(citation)
		if err != nil {
			f.Unconfirmed = append(f.Unconfirmed, citation)
		}
		all = append(all, places...)
	}
	f.At = []string{}
	for _, place := range all {
		f.At = append(f.At, place.String())
	}
	return all
}

// Lines returns the Line of each fact.
func Lines(facts []Fact) []string {
	var lines []string
	for _, f := range facts {
		lines = append(lines, f.Line())
	}
	return lines
}

// Line is the fact with its places, as markdown.
func (f Fact) Line() string {
	line := f.Says
	for i, place := range f.At {
		if i == 0 {
			line += " — " + markdown.Code(place)
		} else {
			line += ", " + markdown.Code(place)
		}
	}
	if len(f.Unconfirmed) > 0 {
		line += " (! The program could not find " + strings.Join(f.Unconfirmed, ", ") + ".)"
	}
	return line
}
