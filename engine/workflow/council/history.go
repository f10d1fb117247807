package council

import (
	"cmp"
	"fmt"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// history is the end of a record: what the council advised, who decided, and what a reader should allow for.
func (s *session) history(date string, answer gates.Answer) []string {
	decider := cmp.Or(answer.By, "the operator") + answer.Mark()
	lines := []string{fmt.Sprintf("%s %s after %s. The decision was made on %s by %s.",
		s.signature(), s.advice(), gates.Count(len(s.rounds), "round"), date, decider)}
	lines = slices.Concat(lines, s.challengeLines(), s.attendance(), s.evidenceLines())
	for _, r := range s.rulings {
		switch {
		case r.late:
			lines = append(lines, "The operator said this as the debate ended, so no model heard it: "+r.said)
		case r.question == "":
			lines = append(lines, "The operator told the council: "+r.said)
		default:
			lines = append(lines, "A member asked: "+r.question+" The answer: "+r.said)
		}
	}
	for _, comment := range agent.Lines(s.run.Comments()) {
		if !slices.Contains(s.told(), comment) {
			lines = append(lines, comment)
		}
	}
	return lines
}

func (s *session) advice() string {
	switch {
	case s.status == converged:
		return "recommended “" + s.input.approach(s.recommendation()) + "”"
	case s.status == deadlock:
		return "was unresolved (deadlock)"
	case !s.atCap() || len(s.rounds) < s.convened.Rounds:
		return "was unresolved (the operator ended the debate early)"
	}
	return "was unresolved (the round cap is reached)"
}

func (s *session) challengeLines() []string {
	c := s.rounds.challenge()
	switch {
	case c == nil && s.status == converged:
		return []string{"No model outside the council challenged the recommendation."}
	case c == nil:
		return nil
	case c.Holds:
		return []string{"The agreement of the first round stood up to a challenge: " + c.Reason}
	}
	return []string{"The agreement of the first round was not confirmed by its challenge: " + c.Reason}
}

// heard returns the seats whose case the record gives.
func (s *session) heard() []string {
	var seats []string
	for _, t := range s.standing() {
		seats = append(seats, t.Seat)
	}
	return seats
}

// attendance names each seat that did not see the debate through.
func (s *session) attendance() []string {
	var lines []string
	for _, seat := range s.convened.seats() {
		switch {
		case s.rounds.position(seat) == nil:
			lines = append(lines, "The "+seat+" lens was absent, and took no position.")
		case !slices.Contains(s.input.seats(), seat):
			lines = append(lines, "The operator dropped the "+seat+" lens during the debate, and its case is not given here.")
		case s.rounds.absence(seat) != "":
			lines = append(lines, "The "+seat+" lens was absent when it was last called on, so its case is from an earlier round.")
		}
	}
	return lines
}

func (s *session) evidenceLines() []string {
	lines := []string{s.caller.Sight(s.grounded) + "."}
	n := s.ungrounded()
	switch {
	case s.caller.Repo == nil:
		return append(lines, "No member saw the code, so nothing that is said of it here has been checked.")
	case n > 0:
		return append(lines, "The members' evidence had "+gates.Count(n, "citation")+" that the repository does not bear out.")
	}
	return lines
}

// origin says who added an approach, and whether any other member then argued for or against it.
func (t transcript) origin(letter string) string {
	proposer := ""
	proposed := ""
	for n, r := range t {
		for _, turn := range r.Turns {
			if turn.Position == nil || !turn.Position.weighs(letter) {
				continue
			}
			if proposer == "" {
				proposer = turn.Seat
				proposed = fmt.Sprintf("The %s lens proposed it in round %d", proposer, n+1)
			}
			if turn.Seat != proposer {
				return proposed + "."
			}
		}
	}
	return proposed + ", and no other member weighed it."
}

func (p *position) weighs(letter string) bool {
	return p.Approach == letter || slices.ContainsFunc(p.Objections, func(o objection) bool { return o.Approach == letter })
}
