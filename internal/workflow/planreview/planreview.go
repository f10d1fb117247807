// Package planreview owns the workflow called review: the operator reads a plan, comments on
// it and gives a verdict that its author can act on. One session is one round of a review.
// docs/review.md describes it.
package planreview

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/marks"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/store/format/markdown"
)

// A session is what the workflow knows so far. Replay rebuilds all of it.
type session struct {
	rev    revision
	run    *engine.Run
	caller agent.Caller
	input  Input
	// plan is the input's, until the operator takes in a later version of its file.
	plan  string
	names marks.Report
	// unsent is what the operator has said so far. It goes from gate to gate until the verdict takes it.
	unsent gates.Unsent

	// checks counts those that were asked for, and grounded is nil until the first.
	checks   int
	grounded *agent.Grounded
	// opinions has the latest of each checker, on the plan that checked holds.
	opinions []review.Opinion
	checked  string
	findings []Finding
	// repeats counts the findings that were left out, because the operator had already ruled on them.
	repeats int
}

// review is one pass of the workflow, from the plan to its verdict.
func (s *session) review() (gates.Outcome, error) {
	if err := s.begin(); err != nil {
		return gates.Outcome{}, err
	}
	wantsCheck := s.input.Check
	for turn := 1; ; turn++ {
		if wantsCheck {
			if err := s.check(); err != nil {
				return gates.Outcome{}, err
			}
		}
		answer, err := s.ask(fmt.Sprintf("verdict/%d", turn), s.verdictGate)
		if err != nil {
			return gates.Outcome{}, err
		}
		wantsCheck = answer.Choice() == check
		if !wantsCheck {
			return s.conclude(answer)
		}
		s.unsent = gates.Unsent{Comments: answer.Comments}
	}
}

func (s *session) begin() error {
	if err := s.run.Input(&s.input); err != nil {
		return err
	}
	s.plan = s.input.Plan
	s.unsent = s.input.Unsent
	s.watch()
	return s.markNames("names")
}

// ask opens a gate with the operator's comments on it, and returns an answer that has all of them.
func (s *session) ask(key string, describe func() gates.Gate) (gates.Answer, error) {
	if err := engine.Carry(s.run, key, s.unsent); err != nil {
		return gates.Answer{}, err
	}
	answer, err := engine.AskAfresh(s.run, key, describe)
	// On a screen they were the operator's to change or delete. A script sends only its new ones.
	if !gates.AtTerminal(answer.Via) {
		answer.Comments = withEarlier(s.unsent.Comments, answer.Comments)
	}
	return answer, err
}

func withEarlier(earlier, now []gates.Comment) []gates.Comment {
	isRepeated := func(c gates.Comment) bool { return isAmong(now, c) }
	return append(slices.DeleteFunc(slices.Clone(earlier), isRepeated), now...)
}

// isAmong goes by a comment's words, whichever view it was made in.
func isAmong(all []gates.Comment, c gates.Comment) bool {
	return slices.ContainsFunc(all, func(other gates.Comment) bool { return other.Quote == c.Quote && other.Text == c.Text })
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
