package detail

import (
	"encoding/json"
	"fmt"
	"slices"

	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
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
	*account
}

// An account is the part of a result that revision 1 lacks.
type account struct {
	Criteria       []string         `json:"acceptance_criteria"`
	CriteriaStatus string           `json:"criteria_status"`
	Departures     []departure      `json:"departures"`
	Findings       []review.Summary `json:"findings"`
	NextCommand    string           `json:"next_command"`
}

// An ending is all that a finished session has to say.
type ending struct {
	message string
	// blueprint is the path of one that exists, and verdict is empty unless this session checked it.
	blueprint, verdict  string
	criteria, openItems []string
	summary             string
	views               []gates.View
}

// nothingToDo ends a session that found its blueprint written already.
func (s *session) nothingToDo() (gates.Outcome, error) {
	file := s.input.Blueprint()
	text, err := s.run.Read(file)
	if err != nil {
		return gates.Outcome{}, err
	}
	message := file + " exists already, so nothing was done. To have it written again, move it away."
	if editedSinceItsCheck(text) {
		message += " It has been edited since its check, which does not cover the edit."
	}
	if s.revision.givesAccount && s.sheet.mismatched(s.researchDigest()) {
		message += " The research has changed since it was answered."
	}
	return s.end(ending{
		message: message, blueprint: file, criteria: s.sheet.criteria(),
		summary: markdown.Inline(message), views: []gates.View{blueprintView(text)},
	})
}

// gateComplete ends a session that was only to ask.
func (s *session) gateComplete() (gates.Outcome, error) {
	e := ending{
		message:  fmt.Sprintf("%s: %s answers %s.", s.revision.words.answered, s.input.Decisions, s.sheet.progress()),
		criteria: s.sheet.criteria(),
		views:    []gates.View{s.answersView()},
	}
	notes := slices.Clone(s.notes)
	for _, d := range s.sheet.departures() {
		notes = append(notes, d.line())
	}
	e.summary = s.summary(e, notes)
	return s.end(s.withUnseenCriteria(e))
}

func (s *session) blueprintWritten(c checked, path string) (gates.Outcome, error) {
	e := ending{
		message:   "The blueprint is in " + path + ".",
		blueprint: path,
		verdict:   c.report.Verdict(),
		openItems: c.blueprint.OpenItems,
		views:     []gates.View{blueprintView(c.blueprint.Text()), s.answersView()},
	}
	for _, criterion := range c.blueprint.Criteria {
		e.criteria = append(e.criteria, criterion.Text)
	}
	if s.revision.givesAccount {
		e.message += s.cautions(c)
		e.views = append(e.views, gates.Markdown("check", "Check", s.ledger.Markdown(c.report)))
	}
	e.summary = s.summary(e, slices.Concat(c.account, s.notes))
	return s.end(s.withUnseenCriteria(e))
}

// cautions says what nobody should miss who reads no more than the message.
func (s *session) cautions(c checked) string {
	text := ""
	if !c.report.Passed() {
		text += " It did not pass its check."
	}
	if n := len(s.sheet.departures()); n > 0 {
		text += " It departs from the approved design in " + gates.Count(n, "answer") + "."
	}
	return text
}

// withUnseenCriteria has the closing screen open on criteria that no gate showed.
func (s *session) withUnseenCriteria(e ending) ending {
	if unseen := s.unseenCriteria(e.criteria); unseen != "" {
		e.summary += unseen
		e.views = slices.Insert(e.views, 0, gates.Markdown(editCriteria, "Criteria", unseen))
	}
	return e
}

func (s *session) end(e ending) (gates.Outcome, error) {
	outcome := gates.Outcome{Status: gates.Done, Message: e.message, Summary: e.summary, Views: e.views}
	r := result{
		Stage1: s.input.Stage1, Decisions: s.input.Decisions,
		Answers: s.sheet.resolutions(), OpenItems: append([]string{}, e.openItems...),
	}
	if e.verdict != "" {
		r.Verdict = &e.verdict
	}
	next := "To have the blueprint written:"
	command := s.blueprintCommand()
	if e.blueprint != "" {
		r.Blueprint = &e.blueprint
		outcome.Offers = s.offers(e.blueprint)
		next = "To have it built, by models that read the repository:"
		command = s.buildCommand(e.blueprint)
	}
	if s.revision.givesAccount {
		r.account = &account{
			Criteria: append([]string{}, e.criteria...), CriteriaStatus: s.criteriaStatus(),
			Departures: s.sheet.departures(), Findings: s.ledger.Summaries(), NextCommand: command,
		}
	}
	offerCanStart := len(outcome.Offers) > 0 && !s.input.NoRepo // then its command is printed for us
	if s.revision.givesAccount && !offerCanStart {
		var p markdown.Page
		p.Raw(e.summary)
		p.Paragraph(next)
		p.Fence("", command)
		outcome.Summary = p.String()
	}
	var err error
	outcome.Result, err = json.Marshal(r)
	return outcome, err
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

func (s *session) summary(e ending, notes []string) string {
	answers := s.sheet.resolutions()
	var otherwise []string
	triaged := 0
	for _, a := range answers {
		switch {
		case a.Instead != "":
			otherwise = append(otherwise, a.ID+" "+a.Title+": "+a.words())
		case a.By == byTriage:
			triaged++
		}
	}
	count := tally{proposed: len(answers) - len(otherwise), triaged: triaged, otherwise: len(otherwise)}

	var p markdown.Page
	p.Heading(2, e.message)
	p.Items(append([]string{s.revision.words.tally(count)}, notes...))
	p.Paragraph(s.caller.BlindedNote())
	p.List(3, "Where you chose otherwise", otherwise)
	p.List(3, "Open items", e.openItems)
	return p.String()
}
