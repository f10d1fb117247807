package council

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
)

// called returns the seats that the next round calls on: all at first, and later those with a question to answer.
func (s *session) called() []Lens {
	seats := slices.Clone(s.input.Lenses)
	if len(s.rounds) == 0 {
		return seats
	}
	return slices.DeleteFunc(seats, func(l Lens) bool { return s.agenda[l.Name] == "" })
}

// hear begins a round. Its members are briefed before any has spoken, so none sees another's turn.
func (s *session) hear() error {
	seats := s.called()
	s.stage(stagePositions)
	if len(s.rounds) > 0 {
		s.stage(stageCross)
	}
	s.rounds = append(s.rounds, &round{})
	turns, err := engine.Step(s.run, s.roundKey()+"/members", func(context.Context) ([]turn, error) { return s.hearAll(seats) })
	if err != nil {
		return err
	}
	briefedWith := len(s.rulings)
	for i := range turns {
		turns[i], err = s.meetQuestion(seats[i], turns[i], briefedWith)
		if err != nil {
			return err
		}
	}
	s.letterNewApproaches(turns)
	s.rounds.current().Turns = turns
	return nil
}

// hearAll calls on the seats at once. If too few answer, it fails with the first one's fault.
func (s *session) hearAll(seats []Lens) ([]turn, error) {
	hearings, err := engine.Parallel(len(seats), func(i int) (hearing, error) {
		return s.hearOne(s.memberTask(s.memberKey(seats[i]), seats[i], true), seats[i])
	})
	if err != nil {
		return nil, err
	}
	var turns []turn
	var faults []error
	for _, h := range hearings {
		turns = append(turns, h.turn)
		if h.fault != nil {
			faults = append(faults, h.fault)
		}
	}
	if len(seats)-len(faults) < s.revision.quorum(len(s.rounds)) {
		return nil, faults[0]
	}
	return turns, nil
}

// A hearing is a member's turn, and the fault that made it absent if there was one.
type hearing struct {
	turn  turn
	fault error
}

// hearOne returns an error only if the whole session cannot go on.
func (s *session) hearOne(task agent.Task[position], l Lens) (hearing, error) {
	reply, err := agent.Do(s.caller, task)
	_, serviceFailed := errors.AsType[*llm.Fault](err)
	switch {
	case serviceFailed || agent.Unusable(err):
		return hearing{turn: turn{Seat: l.Name, Absent: err.Error()}, fault: err}, nil
	case err != nil:
		return hearing{}, err
	default:
		return hearing{turn: turn{Seat: l.Name, Position: &reply.Value}}, nil
	}
}

func (s *session) memberKey(l Lens) string { return s.roundKey() + "/member/" + l.Name }

// A memberBrief fills the member's prompt.
type memberBrief struct {
	Lens
	Security, Transcript, Question string
	MayAsk, Surveyed               bool
	// Twins are the earlier seats that have the same brief.
	Twins []string
}

// memberTask briefs a seat. mayAsk lets it put a question to the operator in place of a position.
func (s *session) memberTask(key string, l Lens, mayAsk bool) agent.Task[position] {
	earlier := s.rounds.earlier()
	brief := memberBrief{Lens: l, Question: s.agenda[l.Name], MayAsk: mayAsk, Surveyed: s.survey.Exists(), Twins: twins(s.input.Lenses, l)}
	if l.Name == securityLens {
		brief.Security = s.security
	}
	if len(earlier) > 0 {
		brief.Transcript = agent.JSON(earlier)
	}
	statuses := []string{ready}
	if mayAsk {
		statuses = append(statuses, needsContext)
	}
	return agent.Task[position]{
		Key:     key,
		Role:    fmt.Sprintf("Round %d: %s", len(s.rounds), l.Name),
		Purpose: "Members",
		Tier:    llm.Capable,
		Looks:   true,
		Turns:   s.revision.memberTurns,
		Shared:  s.sources(),
		Prompt:  s.fork() + prompt("member", brief),
		Enums: agent.Enums{
			"position": s.openPositions(),
			"approach": s.input.letters(),
			"stance":   {concede, rebut, revise},
			"status":   statuses,
		},
		Check: func(p *position) []string {
			if s.revision.asksOnce && p.Status == needsContext && s.hasAnswered(p.Question) {
				return []string{"the operator has been asked that already; take a position on what they said"}
			}
			p.ground(s.caller.Passages)
			return p.faults(s.input.letters(), earlier.position(l.Name))
		},
	}
}

// openPositions offers a new approach as long as every seat could have a letter for one.
func (s *session) openPositions() []string {
	const alphabet = 26
	positions := s.input.letters()
	if len(positions)+s.revision.seats.most <= alphabet {
		positions = append(positions, newApproach)
	}
	return positions
}

// letterNewApproaches adds those that members have proposed to the ones being weighed.
func (s *session) letterNewApproaches(turns []turn) {
	for _, t := range turns {
		if t.Position != nil && t.Position.Approach == newApproach {
			t.Position.Approach = gates.Letter(len(s.input.Approaches))
			s.input.Approaches = append(s.input.Approaches, t.Position.New)
		}
	}
}
