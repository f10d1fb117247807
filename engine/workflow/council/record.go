package council

import (
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/adrnumber"
	"gatehouse/store/format/madr"
	"gatehouse/store/format/markdown"
)

// writeRecord returns the path of the file that the record went into.
func (s *session) writeRecord(r madr.Record) (string, error) {
	if s.input.Plan == "" {
		records := engine.Series{
			Name:  madr.Names(s.run.Dir(), madr.Folder, s.revision.fileName(r.Title)),
			Taken: func(file string) bool { return adrnumber.Taken(s.run.Dir(), file) },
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

// record says only what the debate bears out.
func (s *session) record(d decision, answer gates.Answer) madr.Record {
	r := s.recordOf(d, answer)
	r.Title = s.title(d)
	r.Consulted = "a council of models: " + strings.Join(s.heard(), ", ")
	r.Details = asTyped(d)
	r.More = s.history(r.Date, answer)
	for i := len(s.convened.Approaches); i < len(s.input.Approaches); i++ {
		r.Options[i].About = s.rounds.origin(gates.Letter(i))
	}
	return r
}

// title names both the problem and its solution. An outcome is often too long for a file's
// name to reach what follows it, so the solution goes first.
func (s *session) title(d decision) string {
	solution := firstSentence(d.Approach, 80)
	switch {
	case s.input.Title != "" && strings.Contains(gates.Letters(s.input.Title), gates.Letters(solution)):
		return solution // the question was whether to do this
	case s.input.Title != "":
		return strings.TrimRight(s.input.Title, ".:") + ": " + solution
	}
	return solution + ": " + firstSentence(s.input.Outcome, 120)
}

func firstSentence(text string, mostRunes int) string {
	line, _, _ := strings.Cut(text, "\n")
	if end := sentenceEnd.FindStringSubmatchIndex(line); end != nil {
		stop := end[2] // where the pattern's group starts
		line = line[:stop]
	}
	if utf8.RuneCountInString(line) > mostRunes {
		line = clauseEnd.Split(line, 2)[0]
	}
	return strings.TrimRight(agent.Shorten(line, mostRunes), ".:")
}

var clauseEnd = regexp.MustCompile(`[:;,] | — `)

// sentenceEnd passes over the stops of "e.g. Redis" and "vs. a cache".
var sentenceEnd = regexp.MustCompile(`[^\s.]{2}(\.) \p{Lu}`)

// asTyped quotes whatever the operator gave on several lines, which the record's own sentence runs together.
func asTyped(d decision) string {
	var p markdown.Page
	if strings.Contains(d.Approach, "\n") {
		p.Paragraph("The decision, as it was given:")
		p.Quote(d.Approach)
	}
	if strings.Contains(d.Rationale, "\n") {
		p.Paragraph("The reason, as it was given:")
		p.Quote(d.Rationale)
	}
	return p.String()
}

// recordOf has what the records of all revisions share.
func (s *session) recordOf(d decision, answer gates.Answer) madr.Record {
	r := madr.Record{
		Date:           answer.At.Local().Format(time.DateOnly),
		DecisionMakers: answer.By,
		Scripted:       s.run.Usage().Scripted,
		Context:        "The outcome wanted: " + s.input.Outcome,
		Options:        s.options(d),
		Chosen:         d.Approach,
		Because:        withoutBecause(d.Rationale),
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
