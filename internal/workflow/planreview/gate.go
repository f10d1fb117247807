package planreview

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/safetext"
)

const gateKind = "plan-review"

// PlanView is the id of the view that has the plan.
const PlanView = "plan"

// The choices at the gate.
const (
	approve        = "approve"
	requestChanges = "request-changes"
	reject         = "reject"
	check          = "check"
	handOver       = "solution"
)

func (s *session) verdictGate() gates.Gate {
	return gates.Gate{
		Kind:        gateKind,
		Title:       gates.Titled("Approve this plan?", s.input.Round()),
		Why:         s.why(),
		Approval:    true,
		NeedsPerson: s.needsPerson(),
		Facts:       s.facts(),
		Choices:     s.choices(),
		Views:       slices.Concat([]gates.View{s.pinnedPlan(s.kept())}, s.changes(), s.checkViews(), s.namesViews()),
	}
}

func (s *session) needsPerson() bool { return s.input.Agent != "" }

func (s *session) why() string {
	const how = "Press c to comment on a passage."
	if s.input.Agent != "" {
		return s.input.Agent + " needs your verdict before it goes on. " + how
	}
	return "Your verdict and comments become feedback for its author. " + how
}

func (s *session) facts() []gates.Fact {
	from := []gates.Fact{{Label: "From", Value: s.input.Name}}
	return slices.Concat(s.checkFacts(), s.namesFacts(), s.roundFacts(), from)
}

func (s *session) roundFacts() []gates.Fact {
	earlier := s.input.Earlier
	if earlier == nil {
		return nil
	}
	facts := []gates.Fact{{Label: fmt.Sprintf("Round %d", earlier.Number), Value: earlier.Verdict.words()}}
	if earlier.Showed(s.plan) {
		facts = append(facts, gates.Fact{Label: "Since then", Value: "the plan has not changed", Warning: earlier.Verdict != Approved})
		return facts
	}
	if unchanged, all := earlier.unheeded(s.plan); unchanged > 0 {
		value := fmt.Sprintf("%d of the %s that had a comment or a finding", unchanged, gates.Count(all, "passage"))
		facts = append(facts, gates.Fact{Label: "Unchanged", Value: value, Warning: earlier.Verdict == ChangesRequested})
	}
	return facts
}

func (s *session) choices() []gates.Choice {
	approved := "The approval is recorded, with a digest of this very text."
	returned := "Your words become feedback, each comment with its quote and its line."
	rejected := "The feedback says that the plan is not to be carried out."
	if agent := s.input.Agent; agent != "" {
		approved = agent + " is told that it may go on with this very plan."
		returned = agent + " gets your words, and its next plan comes back here."
		rejected = agent + " is told to stop, and to wait for you."
	}
	return []gates.Choice{
		{ID: approve, Label: "Approve", Next: approved},
		s.requestChoice(returned),
		{ID: reject, Label: "Reject", OptionalText: true, Prompt: "Why? You may leave this empty.", Next: rejected},
		s.checkChoice(),
		{
			ID: handOver, Label: "Have rival designs made", NeedsText: true, Text: Title(s.plan),
			Prompt: "What is the task?",
			Next:   "Say what is wanted, and not how. Models draft other ways to do it, and see this plan and your comments.",
		},
	}
}

// requestChoice needs no text once there is something else to send.
func (s *session) requestChoice(next string) gates.Choice {
	choice := gates.Choice{ID: requestChanges, Label: "Request changes", NeedsText: true, Feedback: true, Prompt: "What should change?", Next: next}
	kept := len(s.kept())
	if kept > 0 || len(s.unsent.Comments) > 0 {
		choice.NeedsText = false
		choice.OptionalText = true
	}
	if kept > 0 {
		choice.Label += ", with " + gates.Count(kept, "finding")
		choice.Next += " The findings that you kept go too."
		choice.Prompt = "Anything else? It may stay empty."
	}
	return choice
}

func (s *session) planView() gates.View { return gates.Markdown(PlanView, "Plan", s.plan) }

func (s *session) pinnedPlan(findings []Finding) gates.View {
	view := s.planView()
	view.Pins = slices.Concat(pinsOf(findings), s.namePins())
	return view
}

// changes returns the view of what differs from the last round, if there was one.
func (s *session) changes() []gates.View {
	earlier := s.input.Earlier
	if earlier == nil {
		return nil
	}
	changes := engine.Changes("Changes", earlier.Plan, safetext.Visible(s.plan))
	changes.Comments = earlier.Comments
	return []gates.View{changes}
}
