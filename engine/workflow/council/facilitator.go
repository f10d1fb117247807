package council

import (
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
)

// An agenda holds the question that each seat is to answer in the next round.
type agenda map[string]string

// put keeps only the first question for a seat.
func (a agenda) put(questions ...question) {
	for _, q := range questions {
		if a[q.Seat] == "" {
			a[q.Seat] = q.Question
		}
	}
}

// facilitate has the facilitator go over the round. It ends the debate, or sets the next round's agenda.
func (s *session) facilitate() error {
	s.stage(stageFacilitator)
	reply, err := agent.Do(s.caller, s.facilitatorTask())
	if err != nil {
		return err
	}
	s.rounds.current().Synthesis = &reply.Value
	s.agenda = agenda{}
	s.agenda.put(reply.Value.Questions...)

	status := reply.Value.Status
	if status == converged {
		holds, err := s.testAgreement()
		if err != nil {
			return err
		}
		if !holds {
			status = anotherRound
		}
	}
	s.run.Notify(status != converged, "Round %d: %s", len(s.rounds), statusWords[status])
	switch {
	case status != anotherRound:
		s.status = status
	case s.atCap():
		s.status = capped
	}
	return nil
}

func (s *session) facilitatorTask() agent.Task[synthesis] {
	return agent.Task[synthesis]{
		Key:     s.roundKey() + "/facilitator",
		Role:    "Facilitator",
		Purpose: "Facilitator",
		Tier:    llm.Capable,
		Looks:   true,
		Turns:   s.revision.facilitatorTurns,
		Shared:  s.sources(),
		Prompt: s.fork() + prompt("facilitator", struct {
			Rounds     transcript
			Round, Cap int
			Present    []string
		}{Rounds: s.rounds, Round: len(s.rounds), Cap: s.input.Rounds, Present: s.present()}),
		Enums: agent.Enums{
			"seats":          s.present(), // an absent member agrees with nothing
			"seat":           s.input.seats(),
			"basis":          {byEvidence, byCapitulation},
			"crux_kind":      {ofFact, ofValue},
			"approach":       s.input.letters(),
			"status":         {converged, anotherRound, deadlock},
			"recommendation": append(s.input.letters(), noRecommendation),
		},
		Check: func(y *synthesis) []string { return y.faults(s.input.letters()) },
	}
}
