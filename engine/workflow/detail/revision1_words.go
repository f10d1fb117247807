package detail

import (
	"fmt"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/store/format/decisions"
)

// words1 are those of the blueprint and the summary in gatehouse 0.1.0.
var words1 = wording{source: source1, tally: tally1, answered: "The gate is complete"}

func source1(r resolution) string {
	var source string
	switch {
	case r.Chosen == decisions.Accepted:
		source = "Accepted"
	case r.Chosen == decisions.Promoted:
		source = "Promoted: the operator's override"
	case r.Chosen == gates.Other:
		source = "The operator's own answer"
	case r.By == byTriage:
		source = "Option " + r.Chosen + ", the recommendation, taken at triage"
	case r.Instead != "":
		source = "Option " + r.Chosen + ", over the recommendation"
	default:
		source = "Option " + r.Chosen + ", as recommended"
	}
	return source + gates.Answer{Via: r.Via}.Mark()
}

func checkLines1(r verify.Report) []string {
	lines := []string{fmt.Sprintf("Blueprint check: %s, %s, by %s", r.Verdict(), r.Found(), r.Checkers())}
	for _, answer := range r.Decisions {
		lines = append(lines, "It did not pass, and the operator chose "+answer.Choice()+answer.Mark())
	}
	for _, f := range r.Advisory {
		lines = append(lines, "Advisory: "+f.Line())
	}
	return lines
}

func tally1(t tally) string {
	return fmt.Sprintf("%s: %d as the specialist proposed (%d of those at triage), %d otherwise",
		gates.Count(t.proposed+t.otherwise, "answer"), t.proposed, t.triaged, t.otherwise)
}
