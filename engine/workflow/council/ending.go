package council

import (
	"encoding/json"
	"strings"

	"gatehouse/gates"
	"gatehouse/store/format/madr"
	"gatehouse/store/format/markdown"
)

// A result is what a finished session gives as JSON.
type result struct {
	Status         *string    `json:"council_status"`
	Recommendation *string    `json:"recommendation"`
	Approaches     []string   `json:"approaches"`
	Rounds         transcript `json:"rounds"`
	Decision       *decision  `json:"decision"`
}

func (s *session) decided(d decision, record madr.Record) (gates.Outcome, error) {
	o, err := s.ending(gates.Done, "Your decision is recorded in "+d.Record+".", &d)
	o.Views = append([]gates.View{gates.Markdown("record", "Record", record.Body(1))}, o.Views...)
	if s.leadsOn() {
		o.Offers = []gates.Offer{{Label: "Write a design for it", Handoff: gates.Handoff{
			Workflow: "design",
			Title:    s.input.Outcome,
			Text:     strings.TrimRight(s.input.Outcome, ".") + ". The approach has been decided: " + d.Approach,
			Context:  d.Record,
		}}}
	}
	return o, err
}

// leadsOn is false for a council that another session called, since that one is what comes next.
func (s *session) leadsOn() bool { return s.revision.leadsOn && !s.input.Delegated }

// undecided ends a session that the operator declined, stopped, or left without a decision.
func (s *session) undecided() (gates.Outcome, error) {
	message := "The council is over, and no decision was recorded."
	next := "To decide later, with no new debate"
	switch {
	case len(s.rounds) == 0:
		message = "You declined the council. No model was called."
		next = "To convene it after all"
	case !s.debateOver():
		next = "To take up the debate where you stopped it"
	}
	if s.leadsOn() {
		message += " " + next + ", run `gatehouse rewind " + s.run.Session() + "`."
	}
	return s.ending(gates.Stopped, message, nil)
}

// ending takes nil when nothing was decided.
func (s *session) ending(status gates.Status, message string, d *decision) (gates.Outcome, error) {
	data, err := json.Marshal(result{
		Status:         nullIfEmpty(s.status),
		Recommendation: nullIfEmpty(s.recommendation()),
		Approaches:     s.input.Approaches,
		Rounds:         append(transcript{}, s.rounds...), // an empty list is [], and not null
		Decision:       d,
	})
	if err != nil {
		return gates.Outcome{}, err
	}
	var summary markdown.Page
	summary.Heading(2, message)
	if d != nil {
		summary.Labelled("You chose:", d.Approach)
		summary.Labelled("Because:", d.Rationale)
	}
	summary.Paragraph(s.caller.BlindedNote())
	var views []gates.View
	if len(s.rounds) > 0 {
		summary.Raw(s.findings())
		views = s.decisionViews()
	}
	return gates.Outcome{Status: status, Message: message, Summary: summary.String(), Result: data, Views: views}, nil
}

func nullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
