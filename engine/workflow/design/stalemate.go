package design

import (
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
)

// The choices at a stalemate, beside gates.Other.
const (
	forReviewer = "reviewer"
	forWriter   = "writer"
	hearCouncil = "council"
	// adoptThirdWay takes from a council an approach that is neither side's.
	adoptThirdWay = "adopt"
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
		if err := s.askForRuling(s.roundKey()+"/stalemate/"+i.ID, title, i); err != nil {
			return err
		}
	}
	return nil
}

// askForRuling asks a second time if the operator wants to hear a council first.
func (s *session) askForRuling(key, title string, i *issue) error {
	answer, err := s.ask(key, func() gates.Gate { return s.stalemateGate(title, i) })
	if err != nil {
		return err
	}
	if answer.Choice() != hearCouncil {
		return rule(i, answer)
	}
	heard, err := engine.Delegate(s.run, key+"/council", councilHandoff(s.forModels(s.doc), i))
	if err != nil {
		return err
	}
	answer, err = s.ask(key+"/again", func() gates.Gate { return afterCouncil(s.stalemateGate(title, i), heard, i) })
	if err != nil {
		return err
	}
	if answer.Choice() != adoptThirdWay {
		return rule(i, answer)
	}
	i.order(resultOf(heard, i).thirdWay().ruling + answer.Mark())
	return nil
}

func rule(i *issue, answer gates.Answer) error {
	switch answer.Choice() {
	case forReviewer:
		i.uphold("The reviewer is right. " + i.wanted() + answer.Mark())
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
