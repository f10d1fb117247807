package detail

import (
	"context"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// A statement is something that the operator may choose, or has said.
type statement struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// optionID names an option as a statement. An assumption's default goes by the assumption's own id.
func optionID(decision, letter string) string { return decision + "." + letter }

// answerID names the answer that an item has been given.
func answerID(item string) string { return item + ".answer" }

// A conflict is a statement that the approved design rules out.
type conflict struct {
	Statement string `json:"statement" jsonschema:"its id"`
	Quote     string `json:"quote" jsonschema:"the design's exact words, in one piece: the decision, ruling or rule that it breaks"`
	Why       string `json:"why" jsonschema:"one sentence on why both cannot hold"`
}

// A comparison is the reply of the checker that holds statements against the design.
type comparison struct {
	Conflicts []conflict `json:"conflicts" jsonschema:"empty if every statement can stand beside the design"`
}

// conflicts holds them by statement. The zero conflict stands for none.
type conflicts map[string]conflict

func (s *session) guardsDesign() bool { return s.revision.guardsDesign && s.input.Design != "" }

// designSays reports whether the design has the words, and they are more than a stray one.
func (s *session) designSays(quote string) bool {
	const fewestLetters = 8
	letters := gates.Letters(quote)
	return len(letters) >= fewestLetters && strings.Contains(gates.Letters(s.designText()), letters)
}

// compareItems has every option and default held against the design before any is chosen, and
// with them the answers that were found on disk.
func (s *session) compareItems() error {
	if !s.guardsDesign() {
		return nil
	}
	if err := s.compare("design/items", "the options and the defaults", s.sheet.statements()); err != nil {
		return err
	}
	s.sheet.noteConflicts(s.conflicts)
	return nil
}

// compare has a checker hold statements against the design. One that gives no verdict is put on
// record, where what names the statements.
func (s *session) compare(key, what string, statements []statement) error {
	if len(statements) == 0 {
		return nil
	}
	caller := s.caller
	caller.Models = caller.Models.Checking()
	attempt, err := engine.Step(s.run, key, func(context.Context) (agent.Attempt[comparison], error) {
		return agent.Try(agent.Do(caller, agent.Task[comparison]{
			Key:     key + "/compare",
			Role:    "Comparing " + what + " with the design",
			Purpose: verify.Purpose("Design"),
			Tier:    s.comparer().Tier,
			Shared:  s.sources(),
			Prompt:  s.caller.Remarks() + "\n\n" + prompt("compare", statements),
			Check:   func(c *comparison) []string { return c.faults(statements, s.designSays) },
		}))
	})
	if err != nil {
		return err
	}
	if attempt.Failure != "" {
		note := "A checker gave no verdict, so nobody compared " + what + " with the approved design"
		s.notes = append(s.notes, note)
		s.warn(note + ".")
	}
	for _, c := range attempt.Value.Conflicts {
		s.conflicts[c.Statement] = c
	}
	return nil
}

func (s *session) comparer() verify.Seat { return review.OneSeat(s.input.Rigor)[0] }

func (c comparison) faults(statements []statement, designSays func(quote string) bool) agent.Faults {
	var faults agent.Faults
	for _, found := range c.Conflicts {
		faults.Need("the conflict of "+found.Statement, "why", found.Why)
		if !slices.ContainsFunc(statements, func(st statement) bool { return st.ID == found.Statement }) {
			faults.Addf("there is no statement %q", found.Statement)
		}
		if !designSays(found.Quote) {
			faults.Addf("the design does not say %q; copy a whole phrase of it exactly, or leave the conflict out", agent.Shorten(found.Quote, 120))
		}
	}
	return faults
}

// askItem asks about an assumption or a decision, which item names. Own words that go against
// the design bring the question back once, and never twice: a script may always say the same.
func (s *session) askItem(key string, g gates.Gate, item statement) (gates.Answer, error) {
	first, err := s.ask(key, g)
	if err != nil || first.Choice() != gates.Other || !s.guardsDesign() {
		return first, err
	}
	found, err := s.compareOwnWords(key, item, first.Text)
	if err != nil || found.Quote == "" {
		return first, err
	}
	key += "/warning"
	second, err := s.ask(key, warningGate(g, first.Text, found))
	switch {
	case err != nil:
	case second.Choice() == depart:
		second.Choices = first.Choices
		second.Text = first.Text
	case second.Choice() == gates.Other && second.Text != first.Text:
		_, err = s.compareOwnWords(key, item, second.Text)
	}
	return second, err
}

func (s *session) compareOwnWords(key string, item statement, words string) (conflict, error) {
	own := statement{ID: answerID(item.ID), Question: item.Question, Answer: words}
	delete(s.conflicts, own.ID)
	err := s.compare(key+"/design", "the answer to "+item.ID, []statement{own})
	return s.conflicts[own.ID], err
}

// warnOfDeparture takes the design's words that the answer to an item goes against, or "".
func (s *session) warnOfDeparture(item, against string) {
	if against != "" {
		s.warn("Your answer to " + item + " departs from the approved design, and is recorded so.")
	}
}

// A departure is an answer that goes against the approved design.
type departure struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Answer string `json:"answer"`
	Design string `json:"design_says"`
}

func (d departure) line() string {
	return d.ID + " (" + d.Title + ") departs from the approved design. The answer is “" + d.Answer + "”, and the design says “" + d.Design + "”"
}
