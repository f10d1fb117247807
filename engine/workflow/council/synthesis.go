package council

import "gatehouse/engine/agent"

// The fixed values in the facilitator's reply, beside its status.
const (
	byEvidence     = "evidence-resolved"
	byCapitulation = "capitulation"

	ofFact  = "factual"
	ofValue = "value"

	noRecommendation = "none"
)

// A synthesis is the facilitator's reply.
type synthesis struct {
	Agreements     []agreement    `json:"agreements"`
	Disagreements  []disagreement `json:"disagreements"`
	Options        []tradeOff     `json:"options" jsonschema:"every approach once"`
	Questions      []question     `json:"questions" jsonschema:"for ANOTHER_ROUND, one for each member that you need; otherwise empty"`
	Rationale      string         `json:"rationale" jsonschema:"why this status, in two or three sentences"`
	Status         string         `json:"status"`
	Recommendation string         `json:"recommendation" jsonschema:"for CONVERGED, the approach; otherwise none"`
}

type agreement struct {
	Point    string   `json:"point"`
	Seats    []string `json:"seats"`
	Evidence string   `json:"evidence"`
	Basis    string   `json:"basis"`
}

type disagreement struct {
	Point string `json:"point"`
	Sides []side `json:"sides"`
	Crux  string `json:"crux" jsonschema:"the one question that would settle it"`
	Kind  string `json:"crux_kind"`
}

type side struct {
	Seat string `json:"seat"`
	View string `json:"view"`
}

type tradeOff struct {
	Approach  string `json:"approach"`
	Optimizes string `json:"optimizes_for"`
	GivesUp   string `json:"gives_up"`
}

type question struct {
	Seat     string `json:"seat"`
	Question string `json:"question"`
}

// faults takes the letters of the approaches.
func (y *synthesis) faults(letters []string) agent.Faults {
	var faults agent.Faults
	faults.Need("the reply", "rationale", y.Rationale)
	var weighed []string
	for _, o := range y.Options {
		weighed = append(weighed, o.Approach)
		faults.Need("option "+o.Approach, "optimizes_for", o.Optimizes)
	}
	faults.Once("options", letters, weighed)
	for _, a := range y.Agreements {
		faults.Need("an agreement", "point", a.Point)
		if len(a.Seats) == 0 {
			faults.Addf("an agreement names no seat")
		}
	}
	for _, d := range y.Disagreements {
		faults.Need("a disagreement", "point", d.Point, "crux", d.Crux)
		switch {
		case len(d.Sides) == 0:
			faults.Addf("a disagreement is attributed to no seat")
		case d.Kind == ofFact && y.Status == converged:
			faults.Addf("the status cannot be CONVERGED while a factual crux is open")
		}
	}
	for _, q := range y.Questions {
		faults.Need("the question for "+q.Seat, "question", q.Question)
	}
	if y.Status == anotherRound && len(y.Questions) == 0 {
		faults.Addf("ANOTHER_ROUND needs a question for at least one member")
	}
	recommends := y.Recommendation != noRecommendation
	if recommends != (y.Status == converged) {
		faults.Addf("give a recommendation exactly when the status is CONVERGED")
	}
	return faults
}
