package detail

import (
	"context"
	"path"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/stage1"
)

// watchFiles has the operator asked about an edit to either file during the session.
func (s *session) watchFiles() {
	choices := []string{gates.Restart, gates.Continue}
	research := &researchWatch{session: s, ignored: s.found.Stage1}
	s.run.Watch(engine.Watch{Name: "stage1", Choices: choices, Check: research.check, Resolve: research.resolve})
	s.run.Watch(engine.Watch{Name: "answers", Choices: choices, Check: s.checkAnswers, Resolve: s.resolveAnswers})
}

type researchWatch struct {
	*session
	// ignored is the latest text that the operator has chosen to go on in spite of.
	ignored string
}

func (w *researchWatch) check() (*gates.Gate, string, error) {
	text, err := w.run.Read(w.input.Stage1)
	if err != nil {
		return nil, "", err
	}
	if now := w.revision.digest(text); now == w.researchDigest() || now == w.revision.digest(w.ignored) {
		return nil, "", nil
	}
	if text == "" {
		return nil, "", gates.Errorf("file_not_found", "%s is missing or empty now; put it back and resume", w.input.Stage1)
	}
	if _, err := stage1.Parse(w.input.Stage1, text); err != nil {
		return nil, "", err
	}
	return &gates.Gate{
		Kind:  "input-changed",
		Title: "The research has changed",
		Why:   path.Base(w.input.Stage1) + " was edited after this session read it. Your answers so far are to the earlier text.",
		Choices: []gates.Choice{
			{
				ID: gates.Restart, Label: "Restart with the new text",
				Next: "Every item is asked again. Your answers so far are kept as a copy.",
			},
			{ID: gates.Continue, Label: "Continue with the earlier text", Next: "The session ignores the edit, which stays in the file."},
		},
		Views: append([]gates.View{engine.Changes("What changed", w.found.Stage1, text)}, w.backgroundViews()...),
	}, text, nil
}

func (w *researchWatch) resolve(key, text string, answer gates.Answer) error {
	// Even a restart needs this, or the writes on the way to it would ask again.
	w.ignored = text
	switch answer.Choice() {
	case gates.Continue:
		note := w.input.Stage1 + " changed during the session, and the operator went on with its earlier text"
		w.notes = append(w.notes, note+answer.Mark())
		return nil
	case gates.Restart:
		if err := w.clearAnswers(key); err != nil {
			return err
		}
		return engine.ErrRestart
	default:
		return engine.UnknownChoice(answer)
	}
}

// clearAnswers removes the decisions file, and keeps a copy if it holds anything of the operator's.
func (s *session) clearAnswers(key string) error {
	old, err := engine.Step(s.run, key+"/old", func(context.Context) (string, error) { return s.run.Read(s.input.Decisions) })
	if err != nil {
		return err
	}
	if s.sheet.begun() || s.sheet.hasCorrectedCriteria() {
		if err := s.keepCopy(key, old); err != nil {
			return err
		}
	}
	_, err = engine.Write(s.run, key+"/clear", s.answersPart(), func(string) (string, error) { return "", nil })
	return err
}

func (s *session) checkAnswers() (*gates.Gate, string, error) {
	was, now, edited, err := s.run.Edited(s.answersPart())
	if err != nil {
		return nil, "", err
	}
	if !edited {
		return nil, "", nil
	}
	if _, err := s.answersIn(now); err != nil {
		return nil, "", err
	}
	changes := engine.Changes("What changed", was, now)
	changes.Prose = false
	return &gates.Gate{
		Kind:  "input-changed",
		Title: "The answers on disk have changed",
		Why:   path.Base(s.input.Decisions) + " is no longer as this session left it.",
		Choices: []gates.Choice{
			{ID: gates.Restart, Label: "Go on from the file as it is now", Next: "Its answers count, and whatever it lacks is asked."},
			{
				ID: gates.Continue, Label: "Keep this session's answers",
				Next: "They are written back, and the changed file is kept as " + path.Base(s.input.oldDecisions()) + ".",
			},
		},
		Views: append([]gates.View{changes}, s.backgroundViews()...),
	}, now, nil
}

func (s *session) resolveAnswers(key, now string, answer gates.Answer) error {
	switch answer.Choice() {
	case gates.Restart:
		return engine.ErrRestart
	case gates.Continue:
		if err := engine.Adopt(s.run, key+"/adopt", s.answersPart(), now); err != nil {
			return err
		}
		if err := s.keepCopy(key, now); err != nil {
			return err
		}
		return s.save(key+"/restore", answer.At)
	default:
		return engine.UnknownChoice(answer)
	}
}
