package council

import (
	"context"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
)

// testAgreement reports whether the facilitator's CONVERGED holds. If it does not, the
// members who must answer for that are put on the agenda.
func (s *session) testAgreement() (bool, error) {
	if soft := s.rounds.capitulations(); len(soft) > 0 {
		s.callBack(soft)
		return false, nil
	}
	if len(s.rounds) > 1 {
		return true, nil
	}
	c, err := s.challenge()
	if err != nil {
		return false, err
	}
	s.rounds.current().Challenge = &c
	if !c.Holds {
		s.agenda.put(c.followUp(s.present())...)
	}
	return c.Holds, nil
}

// A capitulation is a member giving way on a point without evidence.
type capitulation struct{ seat, point string }

// capitulations returns those of the current round that the facilitator has named. If it
// has named none, code looks for the first member that moved and gave no reason.
func (t transcript) capitulations() []capitulation {
	var named []capitulation
	for _, a := range t.current().Synthesis.Agreements {
		if a.Basis != byCapitulation {
			continue
		}
		for _, seat := range t.yielding(a.Seats) {
			named = append(named, capitulation{seat: seat, point: "“" + a.Point + "”"})
		}
	}
	if len(named) > 0 {
		return named
	}
	for _, turn := range t.current().Turns {
		if turn.Position != nil && t.moved(turn.Seat) && turn.Position.Moved == "" {
			return []capitulation{{seat: turn.Seat, point: "its position"}}
		}
	}
	return nil
}

// yielding returns those of the seats that moved. If none did, it may have been any of them.
func (t transcript) yielding(seats []string) []string {
	if !slices.ContainsFunc(seats, t.moved) {
		return seats
	}
	return slices.DeleteFunc(slices.Clone(seats), func(seat string) bool { return !t.moved(seat) })
}

// callBack has each member that gave way say why in the next round.
func (s *session) callBack(soft []capitulation) {
	r := s.rounds.current()
	for _, c := range soft {
		r.Corrections = append(r.Corrections, "Not counted as agreement: "+c.seat+" gave way without evidence on "+c.point)
		s.agenda.put(question{
			Seat:     c.seat,
			Question: "You gave way on " + c.point + " without saying what moved you. Name the evidence, or go back to your position.",
		})
	}
}

// A challenge is a fresh agent's test of an agreement in the first round.
type challenge struct {
	Reason    string     `json:"reason" jsonschema:"what you tested, and what you found"`
	Questions []question `json:"questions" jsonschema:"if it does not hold, one for each member that must answer; otherwise empty"`
	Holds     bool       `json:"holds"`
}

func (c *challenge) faults() []string {
	var faults agent.Faults
	faults.Need("the reply", "reason", c.Reason)
	return faults
}

// followUp returns the challenger's questions. If it has put none, each member present gets one about its own lens.
func (c *challenge) followUp(present []string) []question {
	if slices.ContainsFunc(c.Questions, func(q question) bool { return q.Question != "" }) {
		return c.Questions
	}
	var questions []question
	for _, seat := range present {
		questions = append(questions, question{
			Seat:     seat,
			Question: "The early agreement was not confirmed. What evidence about " + seat + " would show it wrong, and did you look for it?",
		})
	}
	return questions
}

// challenge fails closed: an agreement that could not be tested does not hold.
func (s *session) challenge() (challenge, error) {
	caller := s.caller
	caller.Models = caller.Models.Checking()
	tried, err := engine.Step(s.run, s.roundKey()+"/challenged", func(context.Context) (agent.Attempt[challenge], error) {
		return agent.Try(agent.Do(caller, agent.Task[challenge]{
			Key:     s.roundKey() + "/challenge",
			Role:    "Challenging the early agreement",
			Purpose: "Challenge",
			Tier:    llm.Capable,
			Looks:   true,
			Shared:  s.sources(),
			Prompt:  s.fork() + prompt("challenge", s.rounds.current()),
			Enums:   agent.Enums{"seat": s.input.seats()},
			Check:   (*challenge).faults,
		}))
	})
	if err != nil {
		return challenge{}, err
	}
	if tried.Failure != "" {
		return challenge{Reason: "The challenge gave no verdict: " + tried.Failure}, nil
	}
	return tried.Value, nil
}
