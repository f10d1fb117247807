package planreview

import (
	"gatehouse/engine"
	"gatehouse/gates"
)

// watch asks about an edit to the plan's file, so that nobody approves one text for another.
func (s *session) watch() {
	if s.input.File == "" {
		return
	}
	seen := s.plan
	s.run.Watch(engine.Watch{
		Name:    "plan",
		Choices: []string{gates.Restart, gates.Continue},
		Check: func() (*gates.Gate, string, error) {
			now, err := s.run.Read(s.input.File)
			if err != nil || now == seen || now == s.plan || gates.Letters(now) == "" {
				return nil, "", err
			}
			return s.changedGate(now), now, nil
		},
		Resolve: func(key, now string, answer gates.Answer) error {
			seen = now
			switch answer.Choice() {
			case gates.Restart:
				s.plan = now
				return s.markNames(key + "/names")
			case gates.Continue:
				return nil
			default:
				return engine.UnknownChoice(answer)
			}
		},
	})
}

func (s *session) changedGate(now string) *gates.Gate {
	return &gates.Gate{
		Kind:        "input-changed",
		Title:       "The plan has changed",
		Why:         s.input.Name + " was edited after this review read it.",
		NeedsPerson: s.needsPerson(),
		Choices: []gates.Choice{
			{ID: gates.Restart, Label: "Review the new text", Next: "Your comments stay."},
			{ID: gates.Continue, Label: "Keep to the earlier text", Next: "Your verdict will not cover the edit."},
		},
		Views: []gates.View{engine.Changes("What changed", s.plan, now)},
	}
}
