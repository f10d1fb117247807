package council

import (
	"cmp"
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/store/format/madr"
)

// A decision is the operator's.
type decision struct {
	// Choice is a letter, or other.
	Choice    string `json:"choice"`
	Approach  string `json:"approach"`
	Rationale string `json:"rationale"`
	// Record is the path of the file that holds it.
	Record string `json:"record"`
}

// decideNothing is the choice that ends the session with no record.
const decideNothing = "undecided"

// decide asks for the operator's decision, and records it.
func (s *session) decide() (gates.Outcome, error) {
	s.stage(stageDecision)
	answer, err := engine.Ask(s.run, "decision", s.decisionGate())
	if err != nil {
		return gates.Outcome{}, err
	}
	var d decision
	switch choice := answer.Choice(); {
	case choice == decideNothing:
		return s.undecided()
	case choice == gates.Other:
		why, err := s.askRationale()
		if err != nil {
			return gates.Outcome{}, err
		}
		d = decision{Choice: choice, Approach: answer.Text, Rationale: why}
	case slices.Contains(s.input.letters(), choice):
		d = decision{Choice: choice, Approach: s.input.approach(choice), Rationale: answer.Text}
	default:
		return gates.Outcome{}, engine.UnknownChoice(answer)
	}
	record := s.revision.record(s, d, answer)
	d.Record, err = s.writeRecord(record)
	if err != nil {
		return gates.Outcome{}, err
	}
	return s.decided(d, record)
}

// askRationale follows a decision in the operator's own words, which left no room for a reason.
func (s *session) askRationale() (string, error) {
	answer, err := engine.Ask(s.run, "decision/rationale", gates.Gate{
		Kind:  "rationale",
		Back:  true,
		Title: "Why?",
		Why:   "The record gives your reason with your decision.",
		Choices: []gates.Choice{
			{
				ID: gates.Other, Label: "Give my reason", NeedsText: true,
				Prompt: "Finish the sentence: because…", Next: "The record is written.",
			},
		},
		Views: s.decisionViews(),
	})
	if err != nil {
		return "", err
	}
	if answer.Choice() != gates.Other {
		return "", engine.UnknownChoice(answer)
	}
	return answer.Text, nil
}

func (s *session) decisionGate() gates.Gate {
	next := "You give your reason, and both go into " + cmp.Or(s.input.Plan, "a new record under "+madr.Folder) + "."
	var choices []gates.Choice
	for _, letter := range s.input.letters() {
		// The members speak of an approach by its letter.
		choices = append(choices, gates.Choice{
			ID: letter, Label: "Approach " + letter + ": " + agent.Shorten(s.input.approach(letter), 100), NeedsText: true,
			Prompt: "Why? Finish the sentence: because…", Next: next,
		})
	}
	choices = append(choices,
		gates.SomethingElse("What do you decide?", next),
		gates.Choice{ID: decideNothing, Label: "Decide nothing now", Next: "The session ends, and no record is written."},
	)
	return gates.Gate{
		Kind:     "council-decision",
		Approval: true,
		Title:    "Which way do you go?",
		Why:      "The council informs the decision, and never makes it.",
		Facts:    s.decisionFacts(),
		Choices:  choices,
		Views:    s.decisionViews(),
	}
}

func (s *session) decisionFacts() []gates.Fact {
	facts := []gates.Fact{s.adviceFact(), {Label: "Rounds", Value: fmt.Sprintf("%d of %d", len(s.rounds), s.input.Rounds)}}
	if n := s.ungrounded(); n > 0 {
		facts = append(facts, gates.Fact{Label: "Evidence", Value: gates.Count(n, "citation") + " that the code does not bear out", Warning: true})
	}
	if n := len(s.input.Lenses) - len(s.present()); n > 0 {
		facts = append(facts, gates.Fact{Label: "Absent", Value: gates.Count(n, "member"), Warning: true})
	}
	return facts
}

func (s *session) adviceFact() gates.Fact {
	letter := s.recommendation()
	if letter == "" {
		return gates.Fact{Label: "No recommendation", Value: s.whyUnresolved(), Warning: true}
	}
	advice := "recommends " + letter
	if len(s.rounds.lastFacilitated().Synthesis.Disagreements) > 0 {
		advice += ", with a trade-off for you"
	}
	return gates.Fact{Label: "Council", Value: advice}
}
