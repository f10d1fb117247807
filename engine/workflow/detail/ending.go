package detail

import (
	"encoding/json"
	"fmt"
	"slices"

	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A result is what a finished session gives as JSON.
type result struct {
	Stage1    string       `json:"stage1"`
	Decisions string       `json:"decisions"`
	Blueprint *string      `json:"blueprint"`
	Answers   []resolution `json:"answers"`
	OpenItems []string     `json:"open_items"`
	Verdict   *string      `json:"verdict"`
}

// result returns the part that every ending has.
func (s *session) result() result {
	return result{Stage1: s.input.Stage1, Decisions: s.input.Decisions, Answers: s.sheet.resolutions(), OpenItems: []string{}}
}

// nothingToDo ends a session that found its blueprint written already.
func (s *session) nothingToDo() (gates.Outcome, error) {
	r := s.result()
	r.Blueprint = new(s.input.Blueprint())
	message := s.input.Blueprint() + " exists already, so nothing was done. To have it written again, move it away."
	text, err := s.run.Read(s.input.Blueprint())
	if err != nil {
		return gates.Outcome{}, err
	}
	return r.done(message, markdown.Inline(message), blueprintView(text))
}

// gateComplete ends a session that was only to ask.
func (s *session) gateComplete() (gates.Outcome, error) {
	r := s.result()
	message := fmt.Sprintf("%s: %s answers %s.", s.revision.words.answered, s.input.Decisions, s.sheet.progress())
	return r.done(message, s.summary(r, message, s.notes), s.answersView())
}

func (s *session) blueprintWritten(w written) (gates.Outcome, error) {
	r := s.result()
	r.Blueprint = &w.path
	r.Verdict = new(w.check.Verdict())
	r.OpenItems = append(r.OpenItems, w.blueprint.OpenItems...)
	message := "The blueprint is in " + w.path + "."
	notes := slices.Concat(s.revision.words.checkLines(w.check), s.notes)
	return r.done(message, s.summary(r, message, notes), blueprintView(w.blueprint.Text()), s.answersView())
}

func (r result) done(message, summary string, views ...gates.View) (gates.Outcome, error) {
	data, err := json.Marshal(r)
	if err != nil {
		return gates.Outcome{}, err
	}
	return gates.Outcome{Status: gates.Done, Message: message, Summary: summary, Result: data, Views: views}, nil
}

// A tally counts the answers that follow the research, those of them that triage settled, and the rest.
type tally struct{ proposed, triaged, otherwise int }

func (t tally) String() string {
	text := fmt.Sprintf("%s: %d as recommended", gates.Count(t.proposed+t.otherwise, "answer"), t.proposed)
	if t.triaged > 0 {
		text += fmt.Sprintf(" (you left %d to the recommendation)", t.triaged)
	}
	return text + fmt.Sprintf(", %d otherwise", t.otherwise)
}

func (s *session) summary(r result, message string, notes []string) string {
	var departures []string
	triaged := 0
	for _, a := range r.Answers {
		switch {
		case a.Instead != "":
			departures = append(departures, a.ID+" "+a.Title+": "+a.words())
		case a.By == byTriage:
			triaged++
		}
	}
	count := tally{proposed: len(r.Answers) - len(departures), triaged: triaged, otherwise: len(departures)}

	var p markdown.Page
	p.Heading(2, message)
	p.Items(append([]string{s.revision.words.tally(count)}, notes...))
	p.Paragraph(s.caller.BlindedNote())
	p.List(3, "Where you chose otherwise", departures)
	p.List(3, "Open items", r.OpenItems)
	return p.String()
}
