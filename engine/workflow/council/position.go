package council

import (
	"slices"

	"gatehouse/engine/agent"
)

// The fixed values in a member's reply.
const (
	noSource    = "none"
	newApproach = "new"

	ready        = "READY"
	needsContext = "NEEDS_CONTEXT"

	concede = "concede"
	rebut   = "rebut"
	revise  = "revise"
)

// A position is a member's reply. The evidence comes before the approach that it supports.
type position struct {
	Evidence   []evidence  `json:"evidence"`
	Responses  []response  `json:"responses" jsonschema:"to the objections aimed at you; empty in the first round"`
	Answer     string      `json:"answer" jsonschema:"to the facilitator's question; empty in the first round"`
	Argument   string      `json:"argument" jsonschema:"your case, in two to four sentences"`
	Approach   string      `json:"position"`
	New        string      `json:"new_approach" jsonschema:"if your position is new, that approach in one short sentence that names no other by its letter, since it may become the title of a record; otherwise empty"`
	Moved      string      `json:"moved_because" jsonschema:"if you changed your position, the evidence that moved you; otherwise empty"`
	Objections []objection `json:"objections" jsonschema:"your strongest against each other approach"`
	Status     string      `json:"status"`
	Question   string      `json:"question" jsonschema:"for NEEDS_CONTEXT, what you must know from the operator; otherwise empty"`
}

type evidence struct {
	Claim  string `json:"claim"`
	Source string `json:"source" jsonschema:"path:line or path:from-to that you read, with commas between several; or none for an inference"`
	Quote  string `json:"quote" jsonschema:"words of those lines, exactly, from any one of the places; empty for an inference"`
	// Ungrounded is code's reason that the citation does not hold.
	Ungrounded string `json:"ungrounded,omitempty"`
}

type response struct {
	Objection string `json:"objection" jsonschema:"in a few words"`
	Reason    string `json:"reason"`
	Stance    string `json:"stance"`
}

type objection struct {
	Approach  string `json:"approach"`
	Objection string `json:"objection"`
}

// faults takes the letters of the approaches, and the seat's earlier position or nil.
func (p *position) faults(letters []string, was *position) agent.Faults {
	var faults agent.Faults
	if p.Status == needsContext {
		faults.Need("the reply", "question", p.Question)
		return faults
	}
	faults.Need("the reply", "argument", p.Argument)
	if p.Approach == newApproach {
		faults.Need("the reply", "new_approach", p.New)
	}
	if was != nil {
		faults.Need("the reply", "answer", p.Answer)
		if len(p.Responses) == 0 {
			faults.Addf("responses is empty; meet the strongest objection to your position")
		}
	}
	for _, o := range p.Objections {
		faults.Need("the objection to "+o.Approach, "objection", o.Objection)
	}
	if was == nil {
		for _, letter := range p.unopposed(letters) {
			faults.Addf("objections has none against %s", letter)
		}
	}
	for _, e := range p.Evidence {
		faults.Need("a piece of evidence", "claim", e.Claim)
	}
	return faults
}

// unopposed returns the other approaches that the position has no objection to.
func (p *position) unopposed(letters []string) []string {
	var unopposed []string
	for _, letter := range letters {
		opposed := slices.ContainsFunc(p.Objections, func(o objection) bool { return o.Approach == letter })
		if letter != p.Approach && !opposed {
			unopposed = append(unopposed, letter)
		}
	}
	return unopposed
}
