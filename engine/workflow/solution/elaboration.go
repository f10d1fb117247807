package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
)

// An elaboration is the winning candidate, completed to cover every requirement.
type elaboration struct {
	Design    design    `json:"design"`
	Coverage  []mapping `json:"coverage_map" jsonschema:"every requirement once, in order"`
	ChangeLog []string  `json:"change_log" jsonschema:"each change to the winning candidate, and the candidate or requirement that it came from"`
	// Differences is asked for only when an earlier Alternative is in force.
	Differences []string `json:"differences_from_earlier" jsonschema:"how this design differs from the earlier Alternative; empty if you were given none"`
}

type mapping struct {
	Requirement string   `json:"requirement"`
	How         string   `json:"how" jsonschema:"one sentence naming the mechanism that meets it, or why nothing can"`
	Decisions   []string `json:"decisions" jsonschema:"the areas of the decisions that meet it; may be empty"`
	Status      string   `json:"status"`
	From        string   `json:"from_candidate" jsonschema:"for pulled, the candidate it came from; otherwise none"`
}

// The statuses of a mapping.
const (
	covered = "covered"
	pulled  = "pulled"
	added   = "added"
	gap     = "gap"
)

// recorded returns the status as the record spells it.
func (m mapping) recorded() string {
	switch m.Status {
	case pulled:
		return "pulled-from-candidate-" + strings.TrimPrefix(m.From, "c")
	case added:
		return "added-from-Discovery"
	}
	return m.Status
}

// settle puts the coverage map in the checklist's order, and returns its faults.
func (e *elaboration) settle(list checklist, hasEarlier bool) agent.Faults {
	var faults agent.Faults
	ids := list.ids()
	var got []string
	for _, m := range e.Coverage {
		got = append(got, m.Requirement)
		where := "the coverage of " + m.Requirement
		faults.Need(where, "how", m.How)
		if m.Status == pulled && m.From == none {
			faults.Addf("%s is pulled, but names no candidate", where)
		}
		for _, area := range m.Decisions {
			if !e.Design.decides(area) {
				faults.Addf("%s names the decision %q, which is not the area of any decision", where, area)
			}
		}
	}
	faults.Once("coverage_map", ids, got)
	slices.SortStableFunc(e.Coverage, func(a, b mapping) int {
		return slices.Index(ids, a.Requirement) - slices.Index(ids, b.Requirement)
	})
	if !hasEarlier {
		e.Differences = nil
	} else if len(e.Differences) == 0 {
		faults.Addf("differences_from_earlier is empty; say what differs from the earlier Alternative, or that nothing does")
	}
	return faults
}

// gaps returns the requirements that the map says are not met.
func (e elaboration) gaps() []mapping {
	var gaps []mapping
	for _, m := range e.Coverage {
		if m.Status == gap {
			gaps = append(gaps, m)
		}
	}
	return gaps
}

// admittedGaps returns the requirements that the design itself says it does not meet.
func (e elaboration) admittedGaps(list checklist) []verify.Finding {
	var findings []verify.Finding
	for _, m := range e.gaps() {
		findings = append(findings, verify.Finding{
			Claim:    m.Requirement,
			Citation: m.Requirement,
			Issue:    fmt.Sprintf("The design does not cover %q: %s", list.get(m.Requirement).Words(), m.How),
			By:       "the coverage map",
		})
	}
	return findings
}
