package council

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/madr"
	"gatehouse/store/format/markdown"
)

// writeRecord returns the path of the file that the record went into.
func (s *session) writeRecord(r madr.Record) (string, error) {
	if s.input.Plan == "" {
		records := engine.Series{
			Name:  madr.Names(s.run.Dir(), madr.Folder, s.revision.fileName(r.Title)),
			Taken: func(file string) bool { return madr.NumberTaken(s.run.Dir(), file) },
		}
		return engine.WriteNext(s.run, "record", records, r.Text())
	}
	r.Title = "Decision: " + r.Title
	block := strings.TrimSpace(r.Body(2))
	part := engine.Part{Path: s.input.Plan, Name: "decision", Find: func(text string) string {
		if strings.Contains(text, s.signature()) {
			return block
		}
		return ""
	}}
	_, err := engine.Write(s.run, "record", part, func(text string) (string, error) {
		return markdown.Insert(text, len(text), block), nil
	})
	return s.input.Plan, err
}

// signature is in the record, and tells whether a plan has it already.
func (s *session) signature() string { return "Council session " + s.run.Session() }

// record takes the decision, and the answer that gave it.
func (s *session) record(d decision, answer gates.Answer) madr.Record {
	firstSentence, _, _ := strings.Cut(s.input.Outcome, ". ")
	date := answer.At.Local().Format(time.DateOnly)
	r := madr.Record{
		Title:          cmp.Or(s.input.Title, agent.Shorten(firstSentence, 120)),
		Date:           date,
		DecisionMakers: answer.By,
		Scripted:       s.run.Usage().Scripted,
		Consulted:      "a council of models: " + strings.Join(s.input.seats(), ", "),
		Context:        "The outcome wanted: " + s.input.Outcome,
		Options:        s.options(d),
		Chosen:         d.Approach,
		Because:        withoutBecause(d.Rationale),
		More:           s.history(date, answer),
	}
	y := s.rounds.lastFacilitated().Synthesis
	for _, disagreement := range y.Disagreements {
		r.Drivers = append(r.Drivers, disagreement.Crux)
	}
	for _, o := range y.Options {
		if o.Approach == d.Choice {
			r.Good = []string{"it is best for this: " + o.Optimizes}
			r.Bad = []string{"it gives up this: " + o.GivesUp}
		}
	}
	return r
}

// withoutBecause drops the word that the record puts before a reason itself.
func withoutBecause(reason string) string {
	const because = "because "
	reason = strings.TrimSpace(reason)
	if strings.HasPrefix(strings.ToLower(reason), because) {
		return reason[len(because):]
	}
	return reason
}

// options returns every approach, the operator's own included.
func (s *session) options(d decision) []madr.Option {
	var options []madr.Option
	for _, letter := range s.input.letters() {
		options = append(options, s.option(letter))
	}
	if d.Choice == gates.Other {
		options = append(options, madr.Option{Title: d.Approach, About: "The operator's own; the council did not weigh it."})
	}
	return options
}

// option returns an approach with the members' case for and against it.
func (s *session) option(letter string) madr.Option {
	o := madr.Option{Title: s.input.approach(letter)}
	for _, t := range s.standing() {
		found := "of what the " + t.Seat + " lens found: "
		if t.Position.Approach == letter {
			o.Good = append(o.Good, found+t.Position.Argument)
		}
		for _, objection := range t.Position.Objections {
			if objection.Approach == letter {
				o.Bad = append(o.Bad, found+objection.Objection)
			}
		}
	}
	return o
}

// unresolvedWords are the record's, for a debate that ended with no recommendation.
var unresolvedWords = map[string]string{deadlock: "deadlock", capped: "the round cap is reached"}

// history says what the council advised, who decided, and what a reader should allow for.
func (s *session) history(date string, answer gates.Answer) []string {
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
