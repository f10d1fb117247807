package solution

import (
	"gatehouse/engine"
	"gatehouse/gates"
)

// approvals holds the latest of each kind.
type approvals struct {
	design, slices gates.Answer
}

func (s *session) approveDesign() (verdict, error) {
	answer, err := engine.Ask(s.run, s.round.key+"/approval", s.designGate())
	if err != nil {
		return goOn, err
	}
	s.designRounds.noteAnswer(answer)
	switch answer.Choice() {
	case approve:
		s.approvals.design = answer
		return designApproved, nil
	case requestChanges:
		s.requests = append(s.requests, answer.Feedback())
		return changesRequested, nil
	case reRoll:
		return reRolled, nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

func (s *session) approveSlices() (verdict, error) {
	answer, err := engine.Ask(s.run, s.round.slicesKey()+"/approval", s.sliceGate())
	if err != nil {
		return goOn, err
	}
	s.sliceRounds.noteAnswer(answer)
	asked := s.round.steer.asked
	switch answer.Choice() {
	case approve:
		s.approvals.slices = answer
		return goOn, nil
	case requestChanges:
		s.round.steer = sliceSteer{Current: s.plan.text(), asked: append(asked, answer.Feedback())}
		return slicesSentBack, nil
	case reRoll:
		s.round.steer = sliceSteer{asked: asked}
		return slicesSentBack, nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

func (h *history) noteAnswer(answer gates.Answer) {
	event := answer.Choice() + answer.Mark()
	if answer.Text != "" {
		event += `, with feedback "` + answer.Text + `"`
	}
	h.note(event)
}
