// Package planreview owns the workflow called review: the operator reads a plan, comments on
// it and gives a verdict that its author can act on. One session is one round of a review.
// docs/review.md describes it.
package planreview

import (
	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	rev    revision
	run    *engine.Run
	caller agent.Caller
	input  Input
	// plan is the input's, until the operator takes in a later version of its file.
	plan string
}

// review is one pass of the workflow, from the plan to its verdict.
func (s *session) review() (gates.Outcome, error) {
	if err := s.run.Input(&s.input); err != nil {
		return gates.Outcome{}, err
	}
	s.plan = s.input.Plan
	s.watch()
	s.run.Stage(gates.Timeline{Stages: []string{"Review"}})
	const key = "verdict/1"
	if err := engine.Carry(s.run, key, s.input.Unsent); err != nil {
		return gates.Outcome{}, err
	}
	answer, err := engine.AskAfresh(s.run, key, s.verdictGate)
	if err != nil {
		return gates.Outcome{}, err
	}
	return s.conclude(answer)
}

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
		Resolve: func(_, now string, answer gates.Answer) error {
			seen = now
			switch answer.Choice() {
			case gates.Restart:
				s.plan = now
				return nil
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
		Kind:  "input-changed",
		Title: "The plan has changed",
		Why:   s.input.Name + " was edited after this review read it.",
		Choices: []gates.Choice{
			{ID: gates.Restart, Label: "Review the new text", Next: "Your comments stay."},
			{ID: gates.Continue, Label: "Keep to the earlier text", Next: "Your verdict will not cover the edit."},
		},
		Views: []gates.View{engine.Changes("What changed", s.plan, now)},
	}
}

// Title returns a plan's first heading, or else its first line.
func Title(plan string) string {
	lines := markdown.Scan(plan)
	for _, line := range lines {
		if line.Level > 0 && gates.Letters(line.Title) != "" {
			return line.Title
		}
	}
	for _, line := range lines {
		if gates.Letters(line.Text) != "" {
			return line.Text
		}
	}
	return "Untitled"
}
