package council

import (
	"cmp"
	"fmt"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/madr"
)

// firstRecord is the record as 0.1.0 wrote it.
func (s *session) firstRecord(d decision, answer gates.Answer) madr.Record {
	opening, _, _ := strings.Cut(s.input.Outcome, ". ")
	r := s.recordOf(d, answer)
	r.Title = agent.Shorten(opening, 120)
	r.Consulted = "a council of models: " + strings.Join(s.input.seats(), ", ")
	r.More = s.firstHistory(r.Date, answer)
	return r
}

// unresolvedWords are the record's, for a debate that ended with no recommendation.
var unresolvedWords = map[string]string{deadlock: "deadlock", capped: "the round cap is reached"}

// firstHistory says what the council advised, who decided, and what a reader should allow for.
func (s *session) firstHistory(date string, answer gates.Answer) []string {
	advice := "was unresolved (" + unresolvedWords[s.status] + ")"
	if letter := s.recommendation(); letter != "" {
		advice = "recommended “" + s.input.approach(letter) + "”"
	}
	decider := cmp.Or(answer.By, "the operator") + answer.Mark()
	lines := []string{fmt.Sprintf("%s %s after %s. The decision was made on %s by %s.",
		s.signature(), advice, gates.Count(len(s.rounds), "round"), date, decider)}
	for _, seat := range s.input.seats() {
		if s.rounds.absence(seat) != "" {
			lines = append(lines, "The "+seat+" lens was absent.")
		}
	}
	if n := s.ungrounded(); n > 0 {
		lines = append(lines, "The members' evidence had "+gates.Count(n, "citation")+" that the repository does not bear out.")
	}
	if note := s.caller.BlindedNote(); note != "" {
		lines = append(lines, note+".")
	}
	return append(lines, agent.Lines(s.run.Comments())...)
}
