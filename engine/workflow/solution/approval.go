package solution

import (
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// approvals holds the latest of each kind.
type approvals struct {
	design, slices gates.Answer
}

// askApproval opens the gate again after each finding about those parts that is dismissed
// there, and returns the first answer of another kind.
func (s *session) askApproval(key string, gate func() gates.Gate, check engine.EditCheck, rounds *history, parts ...string) (gates.Answer, error) {
	at := key
	for n := 2; ; n++ {
		answer, err := engine.AskWithEdit(s.run, at, gate, check)
		if err != nil {
			return answer, err
		}
		if answer.Choice() != review.Dismiss {
			rounds.noteAnswer(answer)
			return answer, nil
		}
		if err := s.ledger.Dismiss(s.run, at, answer, s.ledger.Open(parts...)); err != nil {
			return answer, err
		}
		at = fmt.Sprintf("%s/%d", key, n)
	}
}

// openFindings returns those about the design and its slices.
func (s *session) openFindings() review.Findings { return s.ledger.Open(designPart, slicesPart) }

// faulted sends the open findings to the slices' author if all are about them, and else to the design's first.
func (s *session) faulted() verdict {
	if len(s.ledger.Open(designPart)) > 0 {
		return designFaulted
	}
	return slicesAmended
}

func (h *history) noteAnswer(answer gates.Answer) {
	event := answer.Choice() + answer.Mark()
	if answer.Text != "" && answer.Choice() != edit {
		event += `, with feedback "` + answer.Text + `"`
	}
	h.note(event)
}
