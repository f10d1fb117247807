package solution

import (
	"context"
	"path"

	"gatehouse/engine"
	"gatehouse/gates"
	designfile "gatehouse/store/format/design"
	"gatehouse/store/format/thought"
)

// A topic is the operator's files as the session found them.
type topic struct {
	Text    string          `json:"text"`
	Thought thought.Thought `json:"thought"`
	// Highest is the highest N so far, and Inline the highest in the thought file.
	Highest int `json:"highest"`
	Inline  int `json:"inline"`
	// Earlier is the Alternative in force, if EarlierN is not 0.
	Earlier  string `json:"earlier"`
	EarlierN int    `json:"earlier_n"`
}

func (s *session) readInput() (verdict, error) {
	s.stage(discoveryStage)
	stored := storedInput{rev: s.rev}
	if err := s.run.Input(&stored); err != nil {
		return goOn, err
	}
	s.input = stored.Input
	s.caller.Policy = s.rev.At(s.input.Rigor).Agent
	return goOn, nil
}

// discover reads the operator's files, starts to watch them, and lists the repository.
func (s *session) discover() (verdict, error) {
	found, err := engine.Step(s.run, "discovery", s.readTopic)
	if err != nil {
		return goOn, err
	}
	s.topic = found
	s.thought = found.Thought
	s.run.Notify(false, "%s: %s", path.Base(s.input.Thought), gates.Count(len(s.thought.Requirements), "requirement"))
	for _, w := range s.thought.Warnings {
		s.run.Notify(true, "Line %d: %s", w.Line, w.Message)
	}
	if !s.thoughtIsUnwritten() {
		s.watchThought()
	}
	if s.input.writesFiles() {
		s.watchDraft()
	}
	s.grounding, err = s.caller.Ground(s.input.Grounding, s.hidden())
	return goOn, err
}

func (s *session) readTopic(context.Context) (topic, error) {
	text, err := s.thoughtText()
	if err != nil {
		return topic{}, err
	}
	parsed, err := s.readThought(text)
	if err != nil {
		return topic{}, err
	}
	record, err := s.run.Read(s.input.DesignPath())
	if err != nil {
		return topic{}, err
	}
	inline := designfile.Highest(text)
	t := topic{Text: text, Thought: parsed, Inline: inline, Highest: max(inline, designfile.Highest(record))}
	for _, file := range []string{text, record} {
		if b, ok := designfile.Chosen(file); ok && b.N >= t.EarlierN {
			t.Earlier = s.blank(b.Design())
			t.EarlierN = b.N
		}
	}
	return t, nil
}
