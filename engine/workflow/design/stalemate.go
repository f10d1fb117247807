package design

import (
	"encoding/json"
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
)

// The choices at a stalemate, beside gates.Other.
const (
	forReviewer = "reviewer"
	forWriter   = "writer"
	hearCouncil = "council"
)

// settleStalemates has the operator rule on each issue that writer and reviewer have disagreed on twice.
func (s *session) settleStalemates() error {
	all := s.ledger.with(disputed)
	for n, i := range all {
		s.stage(stageReview)
		title := "Who is right?"
		if len(all) > 1 {
			title += fmt.Sprintf(" · %d of %d", n+1, len(all))
		}
		answer, err := s.askForRuling(s.roundKey()+"/stalemate/"+i.ID, title, i)
		if err != nil {
			return err
		}
		if err := rule(i, answer); err != nil {
			return err
		}
	}
	return nil
}

// askForRuling asks a second time if the operator wants to hear a council first.
func (s *session) askForRuling(key, title string, i *issue) (gates.Answer, error) {
	answer, err := s.ask(key, s.stalemateGate(title, i))
	if err != nil || answer.Choice() != hearCouncil {
		return answer, err
	}
	heard, err := engine.Delegate(s.run, key+"/council", gates.Handoff{
		Workflow:   "council",
		Text:       "The design's " + i.Section + " is sound, at a cost that is worth it. The concern: " + i.Description,
		Options:    councilOptions(i),
		Background: string(s.doc),
	})
	if err != nil {
		return gates.Answer{}, err
	}
	return s.ask(key+"/again", afterCouncil(s.stalemateGate(title, i), heard))
}

func rule(i *issue, answer gates.Answer) error {
	switch answer.Choice() {
	case forReviewer:
		i.order("The reviewer is right. " + i.wanted() + answer.Mark())
	case forWriter:
		i.dismiss("The writer is right, and the passage stays." + answer.Mark())
	case gates.Other:
		i.order(answer.Feedback() + answer.Mark())
	default:
		return engine.UnknownChoice(answer)
	}
	return nil
}

func (s *session) stalemateGate(title string, i *issue) gates.Gate {
	council := gates.Choice{
		ID: hearCouncil, Label: "Hear a council first",
		Next: "Several models argue it out, once you have seen the cost. Then this question comes back, with what they found.",
	}
	return gates.Gate{
		Kind:     "stalemate",
		Approval: true,
		Title:    title,
		Why:      "The writer declined a change, and the reviewer insists. Your ruling is final.",
		Choices:  append(rulingChoices(), council),
		Views:    []gates.View{disputeView(s.doc, i)},
	}
}

func rulingChoices() []gates.Choice {
	return []gates.Choice{
		{ID: forReviewer, Label: "The reviewer", Next: "The writer makes the change, with no more debate."},
		{ID: forWriter, Label: "The writer", Next: "The passage stays, and the issue cannot be re-opened."},
		{
			ID: gates.Other, Label: "Write my own ruling", NeedsText: true, Prompt: "What is your ruling?",
			Next: "The writer carries it out, with no more debate.",
		},
	}
}

// councilOptions returns the two sides as approaches, which a council letters A and B.
func councilOptions(i *issue) []string {
	reviewers := i.wanted()
	writers := "Leave the design as it is. " + i.Response
	return []string{reviewers, writers}
}

// councilSides turns a choice in the council into the ruling that it stands for.
var councilSides = map[string]string{"A": forReviewer, "B": forWriter, gates.Other: gates.Other}

// A councilResult is what the stalemate shows of a council's result.
type councilResult struct {
	Recommendation string `json:"recommendation"`
	Decision       struct {
		Choice string `json:"choice"`
		Record string `json:"record"`
	} `json:"decision"`
}

// afterCouncil puts what a council found beside the stalemate, and offers no second council.
func afterCouncil(g gates.Gate, heard engine.Delegated) gates.Gate {
	var result councilResult
	_ = json.Unmarshal(heard.Outcome.Result, &result) // a council that was cut short has none
	found := "made no recommendation"
	if side, ok := councilSides[result.Recommendation]; ok {
		found = "sides with the " + side
	}
	g.Why = "The council has reported. It decides nothing: your ruling is final."
	g.Facts = []gates.Fact{{Label: "Council", Value: found + " (session " + heard.Session + ")"}}
	g.Views = append(g.Views, gates.Markdown("council", "Council", heard.Outcome.Summary))
	g.Choices = rulingChoices()
	decided, ok := councilSides[result.Decision.Choice]
	if !ok {
		return g
	}
	for n := range g.Choices {
		choice := &g.Choices[n]
		if choice.ID == decided {
			choice.Label += " (as you decided there)"
		} else {
			choice.Next += " It goes against your decision in " + result.Decision.Record + ", which you should then amend."
		}
	}
	return g
}
