package detail

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/typedtext"
	"gatehouse/internal/workflow/shared/typedlist"
	"gatehouse/store/format/markdown"
	"gatehouse/store/format/stage1"
)

// editCriteria is the id of the choice that corrects the acceptance criteria, and of their view.
const editCriteria = "criteria"

// criteriaText lists them with no escapes, for a model or an editor.
func criteriaText(criteria []string) string {
	text := ""
	for i, c := range criteria {
		text += listField(stage1.CriterionID(i), c)
	}
	return text
}

var criterionID = regexp.MustCompile(`(?i)^AC-?\d+[:.]\s*`)

func withoutCriterionID(words string) string { return criterionID.ReplaceAllString(words, "") }

func readCriteria(text string) []string {
	var criteria []string
	for _, item := range typedlist.Items(typedtext.Clean(text)) {
		if words := withoutCriterionID(item); words != "" {
			criteria = append(criteria, words)
		}
	}
	return criteria
}

func criteriaView(criteria []string) gates.View {
	return gates.Markdown(editCriteria, "Criteria", criteriaText(criteria))
}

// open opens a gate with the criteria and the design in view.
func (s *session) open(key string, g gates.Gate) (gates.Answer, error) {
	s.criteriaSeen = len(s.sheet.criteria()) > 0
	g.Views = slices.Concat(g.Views, s.backgroundViews())
	return engine.Ask(s.run, key, g)
}

// openWithCriteria is open, but that the first gate to take a single choice also lets the criteria
// be corrected. It then opens again, so the answer is always to g's own question. A list to tick
// has no such choice, since a script may tick all that it lists.
func (s *session) openWithCriteria(key string, g gates.Gate) (gates.Answer, error) {
	if !s.revision.editsCriteria || s.criteriaOffered || g.Multiple || len(s.sheet.criteria()) == 0 {
		return s.open(key, g)
	}
	s.criteriaSeen = true
	s.criteriaOffered = true
	at := key
	for n := 1; ; n++ {
		answer, err := engine.AskWithEdit(s.run, at, func() gates.Gate { return s.offeringCriteria(g) }, s.checkCriteria)
		if err != nil || answer.Choice() != editCriteria {
			return answer, err
		}
		if err := s.correctCriteria(fmt.Sprintf("answers/criteria/%d", n), readCriteria(answer.Text), answer); err != nil {
			return answer, err
		}
		at = fmt.Sprintf("%s/corrected/%d", key, n)
	}
}

func (s *session) offeringCriteria(g gates.Gate) gates.Gate {
	criteria := s.sheet.criteria()
	whose := "the research's"
	if s.sheet.hasCorrectedCriteria() {
		whose = "as you corrected them"
	}
	g.Why = strings.TrimSpace(g.Why + " Read the criteria too: the blueprint is held to them.")
	g.Facts = append(slices.Clip(g.Facts), gates.Fact{Label: "Criteria", Value: fmt.Sprintf("%d, %s", len(criteria), whose)})
	g.Views = slices.Concat(g.Views, s.backgroundViews())
	g.Choices = append(slices.Clip(g.Choices), gates.Choice{
		ID: editCriteria, Label: "Correct the acceptance criteria", NeedsText: true,
		Edits: editCriteria, Text: criteriaText(criteria), Sends: "Save my criteria",
		Prompt: "One criterion to a line.",
		Next:   "Yours are saved with your answers, and this question is asked again.",
	})
	return g
}

func (s *session) checkCriteria(text string) error {
	criteria := readCriteria(text)
	switch {
	case len(criteria) == 0:
		return errors.New("a blueprint needs at least one acceptance criterion")
	case slices.Equal(criteria, s.sheet.criteria()):
		return errors.New("these are the criteria as they stand, so there is nothing to send")
	}
	return nil
}

// correctCriteria leaves the stage1 file alone, so that one write keeps the two files in step.
func (s *session) correctCriteria(key string, criteria []string, edit gates.Answer) error {
	s.sheet.answers.Correct(criteria)
	return s.save(key, edit.At)
}

// What the operator has had to do with the criteria.
const (
	criteriaCorrected = "corrected"
	criteriaShown     = "shown"
	criteriaUnseen    = "unseen"
)

func (s *session) criteriaStatus() string {
	switch {
	case s.sheet.hasCorrectedCriteria():
		return criteriaCorrected
	case s.criteriaSeen:
		return criteriaShown
	}
	return criteriaUnseen
}

// criteriaNotes are for the blueprint's record.
func (s *session) criteriaNotes() []string {
	switch s.criteriaStatus() {
	case criteriaCorrected:
		return []string{"The operator corrected the acceptance criteria, so they differ from those of the research"}
	case criteriaUnseen:
		return []string{"No gate showed the operator the acceptance criteria"}
	}
	return nil
}

// unseenCriteria is the part of a closing screen that shows criteria which no gate did.
func (s *session) unseenCriteria(criteria []string) string {
	if !s.revision.editsCriteria || s.criteriaStatus() != criteriaUnseen {
		return ""
	}
	var p markdown.Page
	p.List(3, "Acceptance criteria that you have not seen before", criteria)
	return p.String()
}
