package solution

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/workflow/internal/review"
	"gatehouse/gates"
)

func (s *session) approveSlices() (verdict, error) {
	answer, err := s.askApproval(s.round.slicesKey()+"/approval", s.sliceGate, nil, &s.sliceRounds, designPart, slicesPart)
	if err != nil {
		return goOn, err
	}
	asked := s.round.steer.asked
	switch answer.Choice() {
	case approve:
		s.approvals.slices = answer
		s.ledger.Accept(designPart, slicesPart)
		return goOn, nil
	case requestChanges:
		s.sliceRequests = append(s.sliceRequests, answer.Feedback())
		s.round.steer = sliceSteer{Current: s.plan.text(), asked: append(asked, answer.Feedback())}
		return slicesSentBack, nil
	case reRoll:
		s.round.steer = sliceSteer{asked: asked, reRolled: true}
		return slicesSentBack, nil
	case amend:
		s.sliceRequests = append(s.sliceRequests, answer.Feedback())
		s.amendment = answer.Feedback()
		return slicesAmended, nil
	case review.Fix:
		s.openFindings().SendBack()
		return s.faulted(), nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

func (s *session) sliceGate() gates.Gate {
	p := s.plan
	title := "Build it in one piece?"
	views := []gates.View{p.view(), s.draft.designView()}
	if p.Needed {
		title = "Approve these slices?"
		views = []gates.View{
			p.view(), gates.Graph(order(p.Slices)), s.traceView(p.recorded()), p.reasoningView(),
			s.draft.designView(), s.checksView(s.checks().beforeFinal()),
		}
	}
	open := s.openFindings()
	if len(open) > 0 {
		views = append(views, gates.Markdown("findings", "Findings", open.Markdown(2)))
	}
	facts := append(s.changeWarnings(p.unchanged, open), p.facts(s.checks().slicing)...)
	for _, c := range s.checks().ofDesign() {
		if c.escalated() {
			facts = append(facts, c.Fact())
		}
	}
	return gates.Gate{
		Kind:     "slice-approval",
		Approval: true,
		Tracks:   "slices",
		Title:    gates.Titled(title, s.sliceRounds.count),
		Why:      withOpenFindings("The slices set the order in which the design gets built.", open),
		Facts:    facts,
		Choices: append([]gates.Choice{
			{
				ID: approve, Label: "Approve the slices",
				Next: "Any assumptions are settled, then a final check runs and the design is recorded.",
			},
			changesChoice("What should change in the slices?", "The same design is sliced again, from this plan and your notes."),
			{ID: reRoll, Label: "Re-roll the slices", Next: "The same design is sliced afresh, without this plan or your notes."},
		}, s.cheapChoices("slices", open)...),
		Views: views,
	}
}

func (p plan) facts(check checkResult) []gates.Fact {
	if !p.Needed {
		return []gates.Fact{{Label: "Slices", Value: "none needed"}}
	}
	capable := 0
	for _, sl := range p.Slices {
		if sl.Agent == moreCapable {
			capable++
		}
	}
	facts := []gates.Fact{
		{Label: "Slices", Value: fmt.Sprint(len(p.Slices))},
		check.fact(),
		{Label: "Stronger model", Value: "for " + gates.Count(capable, "slice")},
		{Label: "Confidence", Value: p.confidence(check)},
	}
	if n := len(order(p.Slices).Clashes()); n > 0 {
		facts = append(facts, warning("Written in no order", gates.Count(n, "file")+"; see Graph"))
	}
	return slices.Concat(facts, p.check.KinFacts())
}
