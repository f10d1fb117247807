package planreview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/store/format/markdown"
)

// This file tells the operator how a check went. A checker that did not run is never counted as finding nothing.

const checkersView = "checkers"

// A Checker is what became of one checker's latest look.
type Checker struct {
	Name  string `json:"name"`
	Model string `json:"model"`
	Ran   bool   `json:"ran"`
	// Failure says why it did not run.
	Failure string `json:"failure,omitempty"`
}

func (s *session) checkers() []Checker {
	all := []Checker{}
	for _, o := range s.opinions {
		all = append(all, Checker{Name: o.Checker(), Model: o.Model, Ran: o.Failure == "", Failure: o.Failure})
	}
	return all
}

func (s *session) checkChoice() gates.Choice {
	choice := gates.Choice{
		ID: check, Label: "Have models check it",
		Next: "Independent checkers try to break the plan, and you keep or drop each finding. Then you come back here.",
	}
	_, lacksModel := s.caller.Models.For(llm.Capable).(llm.Unavailable)
	switch failed := len(s.failed()); {
	case lacksModel && s.checks == 0:
		choice.Next = "This needs a model, and none was set up when the review opened. Run `gatehouse setup`, and then open it again."
	case failed > 0 && s.checked == s.plan:
		choice.Label = "Retry the failed check"
		choice.Next = "The " + gates.Count(failed, "checker") + " that did not run will try again. After `gatehouse setup`, quit and reopen this review first."
	case s.checks > 0:
		choice.Label = "Check it again"
		choice.Next = "The checkers look afresh, and are told your comments and rulings. Then you come back here."
	}
	return choice
}

func (s *session) checkFacts() []gates.Fact {
	ran := len(s.opinions) - len(s.failed())
	if ran == 0 && len(s.findings) == 0 {
		return s.failureFacts()
	}
	fact := gates.Fact{Label: "Findings", Value: "none from " + gates.Count(ran, "checker"), Warning: len(s.kept()) > 0}
	switch {
	case len(s.findings) > 0:
		fact.Value = fmt.Sprintf("%d kept, %d dropped", len(s.kept()), len(s.dropped()))
	case s.repeats > 0:
		fact.Value = "no new ones from " + gates.Count(ran, "checker")
	}
	switch {
	case s.checked != s.plan:
		fact.Value += ", on the earlier text"
		fact.Warning = true
	case s.isBlind() || s.caller.BlindedNote() != "":
		fact.Value += "; the repository was not seen"
	}
	return append(s.failureFacts(), fact)
}

func (s *session) failureFacts() []gates.Fact {
	failed := s.failed()
	if len(failed) == 0 {
		return nil
	}
	who := "did not run"
	if len(failed) < len(s.opinions) {
		who = fmt.Sprintf("%d of %d checkers did not run", len(failed), len(s.opinions))
	}
	why, _, _ := strings.Cut(failed[0].Failure, ". ") // the view has the rest
	return []gates.Fact{{Label: "Check", Value: who + ": " + agent.Shorten(why, 200), Warning: true}}
}

func (s *session) checkViews() []gates.View {
	switch {
	case s.checks == 0:
		return nil
	case len(s.findings) == 0:
		return []gates.View{s.checkersPage()}
	}
	return []gates.View{ruledTable(s.findings), s.checkersPage()}
}

func (s *session) checkersPage() gates.View {
	var p markdown.Page
	for _, o := range s.opinions {
		if o.Failure == "" {
			p.Heading(3, "The "+o.Checker()+" ran, on "+o.Model)
		} else {
			p.Heading(3, "! The "+o.Checker()+" did not run")
		}
		p.Paragraph(cmp.Or(o.Failure, o.Examined))
	}
	if slices.ContainsFunc(s.failed(), func(o review.Opinion) bool { return o.Model == "" }) {
		p.Paragraph("You can give your verdict without a check. To choose another model, quit, run `gatehouse setup`, " +
			"and open this review again with `gatehouse`. Your comments are kept.")
	}
	if s.repeats > 0 {
		p.Paragraph("Left out, because you had already ruled on the same: " + gates.Count(s.repeats, "finding") + ".")
	}
	p.Paragraph(strings.TrimSpace(s.caller.Sight(*s.grounded)) + ".")
	return gates.Markdown(checkersView, "Checkers", p.String())
}
