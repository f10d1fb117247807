package solution

import (
	"context"
	"path"
	"strings"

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

func (s *session) discover() (err error) {
	s.stage("Discovery")
	if err := s.run.Input(&s.input); err != nil {
		return err
	}
	if s.topic, err = engine.Step(s.run, "discovery", s.readTopic); err != nil {
		return err
	}
	s.thought = s.topic.Thought
	s.run.Notify(false, "%s: %s", path.Base(s.input.Thought), gates.Count(len(s.thought.Requirements), "requirement"))
	for _, w := range s.thought.Warnings {
		s.run.Notify(true, "Line %d: %s", w.Line, w.Message)
	}
	s.watchThought()
	if s.input.Surface != Standalone {
		s.watchDraft()
	}
	s.grounding, err = s.caller.Ground(s.input.Grounding, s.hidden())
	return err
}

func (s *session) readTopic(context.Context) (t topic, err error) {
	if t.Text, err = s.run.Read(s.input.Thought); err != nil {
		return t, err
	}
	if t.Thought, err = thought.Parse(s.input.Thought, t.Text); err != nil {
		return t, err
	}
	record, err := s.run.Read(s.input.DesignPath())
	t.Inline = designfile.Highest(t.Text)
	t.Highest = max(t.Inline, designfile.Highest(record))
	for _, text := range []string{t.Text, record} {
		if b, ok := designfile.Chosen(text); ok && b.N >= t.EarlierN {
			t.Earlier, t.EarlierN = b.Design(), b.N
		}
	}
	return t, err
}

// fingerprint is everything about a thought that a design rests on, as text that
// can be compared line by line.
func fingerprint(t thought.Thought) string {
	return thought.Checklist(t.Requirements) + "Hash of the locked fields: " + t.Hash + "\n"
}

// watchThought stops stale work from being shown, approved or written.
func (s *session) watchThought() {
	original := fingerprint(s.topic.Thought)
	accepted := original
	s.run.Watch(engine.Watch{
		Name: "thought",
		Check: func() (*gates.Gate, string, error) {
			text, err := s.run.Read(s.input.Thought)
			if err != nil || s.recorded {
				return nil, "", err
			}
			if text == "" {
				return nil, "", gates.Errorf("file_not_found", "%s is missing or empty now; put it back and resume", s.input.Thought)
			}
			for _, entry := range s.entries {
				text = strings.Replace(text, entry, "", 1)
			}
			t, invalid := thought.Parse(s.input.Thought, text)
			now := fingerprint(t)
			if invalid != nil {
				now = invalid.Error()
			}
			if now == original || now == accepted {
				return nil, "", nil
			}
			return new(inputChangedGate(path.Base(s.input.Thought), original, now, invalid)), now, nil
		},
		Resolve: func(_, found string, answer gates.Answer) error {
			if answer.Choice() == "restart" {
				return engine.ErrRestart
			}
			accepted = found
			s.fileLog = append(s.fileLog, "The thought file changed during the session, and the operator went on with its earlier requirements"+answer.Mark())
			return nil
		},
	})
}
