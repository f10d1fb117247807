package design

import (
	"cmp"

	"gatehouse/engine/agent"
	"gatehouse/internal/designtext"
	"gatehouse/internal/workflow/shared/survey"
	"gatehouse/store/format/designdoc"
)

// prepare opens a conversation for each of the two roles. Both start from the same sources.
func (s *session) prepare() error {
	s.caller.Models.Window = s.window()
	grounded, err := s.caller.Ground(s.input.Grounding)
	if err != nil {
		return err
	}
	s.sources = prompt("task", s.input) + grounded.Background()
	if s.revision.surveys {
		if err := s.surveyProject(); err != nil {
			return err
		}
	}
	conversation := func(role, ownPersona string) agent.Conversation {
		persona := cmp.Or(ownPersona, prompt(role, nil))
		return agent.Conversation{Window: s.window(), Shared: s.sources, Persona: "# Your role: " + role + "\n\n" + persona}
	}
	s.writer = conversation("writer", s.input.Writer)
	s.reviewer = conversation("reviewer", s.input.Reviewer)
	return nil
}

func (s *session) surveyProject() (err error) {
	s.stage(stageSurvey)
	in := s.input
	in.Draft = string(s.revision.write.adopt(&designtext.Authorship{}, designdoc.Document(in.Draft))) // without a file's escapes
	request := survey.Request{Shared: s.sources, Task: cmp.Or(in.Description, in.Draft), Aim: prompt("survey_aim", in)}
	s.survey, err = survey.Take(s.caller, request)
	s.sources += s.survey.Background(s.caller)
	return err
}

// window may differ in a later run, because a step records whether each turn fitted.
func (s *session) window() int {
	if s.revision.followsWindow {
		return cmp.Or(s.caller.Models.Window, s.input.Window)
	}
	return s.input.Window
}

// forModels returns a version as it was written, with none of a file's escapes.
func (s *session) forModels(doc designdoc.Document) designdoc.Document {
	return s.revision.write.forModels(&s.authorship, doc)
}

// operatorsWords is all that the operator has said so far. It goes with every turn of both
// roles, so that it does not depend on what a conversation still holds.
func (s *session) operatorsWords() string {
	return "\n\n" + prompt("operator", struct {
		Ruled   ledger
		Steers  []string
		Answers []answered
		Edits   []handEdit
	}{Ruled: s.ledger.with(ruled), Steers: s.steers, Answers: s.answers, Edits: s.handEdits}) + s.caller.Remarks()
}

// recap stands in for the turns that no longer fit a conversation. It has the document, unless the next turn does.
func (s *session) recap(turnHasDocument bool) string {
	if turnHasDocument {
		return s.ledger.recap()
	}
	return s.ledger.recap() + "\n\n" + s.currentDocument()
}

func (s *session) currentDocument() string {
	return "The document as it stands:\n\n" + agent.Material("document", string(s.forModels(s.doc)))
}
