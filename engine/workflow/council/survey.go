package council

import (
	"slices"
	"strings"

	"gatehouse/internal/workflow/shared/survey"
)

// hasSurvey is known before the council starts, so that its quote can count one.
func (s *session) hasSurvey() bool {
	return s.revision.surveys && !s.input.NoRepo && s.grounded.Off == ""
}

// convene follows the operator's yes. It has the repository read once, for every role to start from.
func (s *session) convene() error {
	s.convened = s.input
	if !s.hasSurvey() {
		return nil
	}
	s.stage(stageSurvey)
	var err error
	s.survey, err = survey.Take(s.caller, survey.Request{
		Shared: s.sources(),
		Task:   strings.Join(slices.Concat([]string{s.input.Outcome}, s.input.Approaches), "\n"),
		Aim:    prompt("survey_aim", s.input.Lenses) + "\n\n" + strings.TrimSpace(s.fork()),
	})
	return err
}
