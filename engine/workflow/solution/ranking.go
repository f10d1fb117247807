package solution

import (
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
)

type ranking struct {
	Ranked   []rank `json:"ranked_candidates" jsonschema:"every candidate once, best first"`
	Argument string `json:"overall_argument" jsonschema:"two or three sentences on why the first is best; the first sentence must stand alone"`
}

type rank struct {
	Candidate   string    `json:"candidate_id"`
	Notes       rankNotes `json:"per_criterion_notes" jsonschema:"one sentence each"`
	StrongestOn string    `json:"strongest_on" jsonschema:"a short phrase in plain words"`
	TradeOffs   string    `json:"trade_offs" jsonschema:"one or two sentences on what it gives up"`
	WorthTaking []string  `json:"worth_taking,omitempty" jsonschema:"what it gets right that another lacks or gets wrong, a short line each"`
	Rank        int       `json:"rank" jsonschema:"1 is best"`
}

type rankNotes struct {
	HardGates string `json:"cockburn_gates"`
	Works     string `json:"works_in_this_code,omitempty"`
	Anchors   string `json:"anchor_coverage"`
	Parsimony string `json:"assumption_parsimony"`
	Fit       string `json:"discovery_fit"`
}

// order returns the candidates' ids, best first.
func (r ranking) order() []string {
	var ids []string
	for _, entry := range r.Ranked {
		ids = append(ids, entry.Candidate)
	}
	return ids
}

// A contest is the candidates of one round, and how they were ranked. With one
// distinct candidate there is no ranking and no check.
type contest struct {
	candidates []candidate
	ranking    ranking
	// closeCall is true if the order in which the selector read them changed the winner.
	closeCall bool
	check     verify.Report
	// pick is the id of the candidate that the operator took, if they took one.
	pick string
}

func (c contest) ranked() bool { return len(c.ranking.Ranked) > 0 }

func (c contest) candidate(id string) candidate {
	return c.candidates[slices.IndexFunc(c.candidates, func(c candidate) bool { return c.ID == id })]
}

// winner returns the candidate that goes forward.
func (c contest) winner() candidate {
	if c.pick != "" {
		return c.candidate(c.pick)
	}
	return c.first()
}

func (c contest) first() candidate {
	if !c.ranked() {
		return usable(c.candidates)[0]
	}
	return c.candidate(c.ranking.Ranked[0].Candidate)
}

// identical reports whether there were rivals, and all had the same design.
func (c contest) identical() bool { return len(usable(c.candidates)) > 1 && len(c.distinct()) == 1 }

func (c contest) summary() string {
	order := strings.Join(c.ranking.order(), " > ")
	switch {
	case c.identical():
		return "None: the candidates were identical, so nothing was ranked."
	case !c.ranked():
		return "None: " + c.winner().ID + " was the only candidate, so nothing was ranked."
	case c.closeCall:
		return order + ". " + closeCallWords + " " + oneLine(c.ranking.Argument)
	}
	return order + ". " + oneLine(c.ranking.Argument)
}

const closeCallWords = "A close call: the other came first when they were read in the other order."

// settle puts the ranking in order, and returns what keeps it from being one.
func (r *ranking) settle(rivals []candidate) agent.Faults {
	var faults agent.Faults
	slices.SortStableFunc(r.Ranked, func(a, b rank) int { return a.Rank - b.Rank })
	for i, entry := range r.Ranked {
		if entry.Rank != i+1 {
			faults.Addf("%s has rank %d, but the ranks must run from 1 to %d with no tie", entry.Candidate, entry.Rank, len(rivals))
		}
	}
	order := r.order()
	faults.Once("ranked_candidates", candidateIDs(rivals), order)
	faults.Need("the ranking", "overall_argument", r.Argument)
	if len(faults) > 0 {
		return faults
	}
	passes := map[string]bool{}
	for _, c := range rivals {
		passes[c.ID] = c.Value.passesHardGates()
	}
	for i := 1; i < len(order); i++ {
		above := order[i-1]
		below := order[i]
		if !passes[above] && passes[below] {
			faults.Addf("%s fails a hard gate, so it must rank below %s, which passes both", above, below)
			break
		}
	}
	return faults
}

// losers returns the distinct candidates other than the winner.
func (c contest) losers() []candidate {
	winner := c.winner()
	return slices.DeleteFunc(c.distinct(), func(cand candidate) bool { return cand.ID == winner.ID })
}
