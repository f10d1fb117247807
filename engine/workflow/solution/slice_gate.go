package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

func (s *session) approveSlices() (verdict, error) {
	answer, err := s.askApproval(s.round.slicesKey()+"/approval", s.sliceGate, s.checkSliceEdit, &s.sliceRounds, designPart, slicesPart)
	if err != nil {
		return goOn, err
	}
	s.lastSlices = answeredPlan{answer: answer, plan: s.plan.sheet()}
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
	case edit:
		return slicesEdited, nil
	case runnerUp:
		return rivalPlanTaken, nil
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
	approval := "Approve it as one piece"
	if p.Needed {
		title = "Approve these slices?"
		approval = "Approve the slices"
	}
	own := []gates.Choice{p.editChoice()}
	if rivals := p.differingRivals(); len(rivals) > 0 {
		own = append(own, rivals[0].choice())
	}
	open := s.openFindings()
	g := gates.Gate{
		Kind:     "slice-approval",
		Approval: true,
		Title:    gates.Titled(title, s.sliceRounds.count),
		Why:      withOpenFindings("The slices set the order in which the design gets built.", open),
		Facts:    s.sliceFacts(open),
		Choices: append([]gates.Choice{
			{
				ID: approve, Label: approval,
				Next: "Any assumptions are settled, then a final check runs and the design is recorded.",
			},
			changesChoice("What should change in the slices?", "The same design is sliced again, from this plan and your notes."),
			{ID: reRoll, Label: "Re-roll the slices", Next: "The same design is sliced afresh, without this plan or your notes."},
		}, s.cheapChoices("slices", open, own...)...),
		Views: s.sliceViews(open),
	}
	if !s.rev.hasLedger {
		g.Tracks = slicesView // revision 1 shows its changes as a diff
	}
	return g
}

func (s *session) sliceViews(open review.Findings) []gates.View {
	p := s.plan
	table := p.view()
	table.Pins = pinnedToRows(s.ledger.Open(slicesPart).Pins(), table)
	design := s.draft.designView()
	design.Pins = s.ledger.Open(designPart).Pins()
	if s.rev.hasLedger {
		table.Sheet = &gates.Sheet{Requirements: s.sheetRequirements()}
	}

	views := []gates.View{table}
	if s.rev.hasLedger && s.lastSlices.exists() {
		views = append(views, s.lastSlices.changesView(p))
	}
	if p.Needed {
		views = append(views, gates.Graph(order(p.Slices)), s.traceView(p.recorded()), p.reasoningView())
	}
	for _, rival := range p.differingRivals() {
		views = append(views, rival.view(p))
	}
	views = append(views, design)
	if p.Needed {
		views = append(views, s.checksView(s.checks().beforeFinal()))
	}
	if len(open) > 0 {
		views = append(views, gates.Markdown("findings", "Findings", open.Markdown(2)))
	}
	return views
}

func (s *session) sliceFacts(open review.Findings) []gates.Fact {
	facts := s.changeWarnings(s.plan.unchanged, open)
	var undelivered []string
	for _, r := range s.undelivered() {
		undelivered = append(undelivered, r.ID)
	}
	if len(undelivered) > 0 {
		facts = append(facts, warning("No slice delivers", strings.Join(undelivered, ", ")))
	}
	facts = append(facts, s.plan.facts(s.checks().slicing)...)
	for _, c := range s.checks().ofDesign() {
		if c.escalated() {
			facts = append(facts, c.Fact())
		}
	}
	return facts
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
		{Label: "Confidence", Value: p.confidence(check)},
	}
	if n := len(order(p.Slices).Clashes()); n > 0 {
		facts = append(facts, warning("Parallel slices share", gates.Count(n, "file")+"; see Graph"))
	}
	stronger := gates.Fact{Label: "Stronger model", Value: "for " + gates.Count(capable, "slice")}
	return append(slices.Concat(facts, p.check.KinFacts()), stronger)
}
