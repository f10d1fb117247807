package solution

import (
	"context"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

// A reply is an answer that goes under one of the thought file's own open questions.
type reply struct {
	question, line string
	// entry repeats the question, for a file in which that is no longer open or has no safe place under it.
	entry string
}

// withAnswers adds to a thought file's text those of the session's answers that it lacks.
func (s *session) withAnswers(text string) (string, error) {
	var entries []string
	for _, r := range s.replies {
		answered, found, err := thought.Answer(text, r.question, r.line)
		if err != nil || !found {
			entries = append(entries, r.entry)
			continue
		}
		text = answered
	}
	return thought.AppendQA(text, append(entries, s.entries...))
}

// withoutAnswers takes them out again.
func (s *session) withoutAnswers(text string) string {
	for _, entry := range s.entries {
		text = strings.Replace(text, entry, "", 1)
	}
	for _, r := range s.replies {
		text = strings.Replace(text, r.entry, "", 1)
		text = strings.Replace(text, r.line, "", 1)
	}
	return text
}

// appendAnswers makes the assumptions that the operator confirmed part of the requirements.
func (s *session) appendAnswers(key string, confirmed rulings) error {
	if !s.input.writesFiles() {
		return nil
	}
	before := len(s.entries)
	if err := s.keepAnswers(key, confirmed); err != nil {
		return err
	}
	err := s.writeQA(key, func(text string) (string, error) { return thought.AppendQA(text, s.entries[before:]) })
	if err != nil {
		return err
	}
	return s.rereadRequirements(key)
}

// writeEarlyAnswers gives the thought file the answers from before drafting, now that a design is approved.
func (s *session) writeEarlyAnswers() (verdict, error) {
	if !s.unwritten {
		return goOn, nil
	}
	if err := s.writeQA(s.round.key+"/answers", s.withAnswers); err != nil {
		return goOn, err
	}
	s.unwritten = false
	return goOn, nil
}

func (s *session) writeQA(key string, edit func(text string) (string, error)) error {
	_, err := engine.Write(s.run, key, s.thoughtLines("answers", "SID:"+s.run.Session()), edit)
	return err
}

// rereadRequirements does not read the file, which may hold an edit that the operator chose to ignore.
func (s *session) rereadRequirements(key string) error {
	var err error
	s.thought, err = engine.Step(s.run, key+"/requirements", func(context.Context) (thought.Thought, error) {
		text, err := s.withAnswers(s.topic.Text)
		if err != nil {
			return thought.Thought{}, err
		}
		return s.readThought(text)
	})
	return err
}

// keepAnswers words the rulings for the Q&A, and adds them to the session's.
func (s *session) keepAnswers(key string, confirmed rulings) error {
	date, err := s.today(key)
	if err != nil {
		return err
	}
	scripted, err := engine.Step(s.run, key+"/scripted", func(context.Context) (bool, error) {
		return s.run.Usage().Scripted, nil
	})
	if err != nil {
		return err
	}
	for _, r := range confirmed {
		text := r.words()
		if scripted && r.answer.Choice() != gates.Other {
			text += " (From a scripted reply.)"
		}
		entry := s.rev.qaEntry(r.Question, text, date, s.run.Session())
		if r.asWritten == "" {
			s.entries = append(s.entries, entry)
			continue
		}
		s.replies = append(s.replies, reply{question: r.asWritten, line: thought.AnswerLine(text, date, s.run.Session()), entry: entry})
	}
	return nil
}
