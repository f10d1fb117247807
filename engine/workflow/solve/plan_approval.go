package solve

import (
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
)

// The choices at plan-approval.
const (
	approvePlan    = "approve"
	requestChanges = "request-changes"
	editPlan       = "edit"
)

// makePlan drafts the next plan, and with --confirm drafts it again until the operator approves.
func (s *session) makePlan() (*plan, verdict, error) {
	n := len(s.plans) + 1
	s.enter(planning)
	if n > 1 {
		s.enter(replanning)
	}
	var sentBack *planReply
	for draft := 1; ; draft++ {
		key := fmt.Sprintf("plan/%d/draft/%d", n, draft)
		reply, err := s.draftPlan(key, sentBack)
		if err != nil {
			return nil, goOn, err
		}
		p := newPlan(n, reply)
		s.draft = p
		if !s.input.Confirm || len(p.steps) == 0 {
			return p, goOn, nil
		}
		answer, err := s.askWithEdit(key+"/approval", s.planGate(p, draft), func(text string) error {
			_, err := p.edited(text)
			return err
		})
		if err != nil {
			return nil, goOn, err
		}
		switch answer.Choice() {
		case approvePlan:
			return p, goOn, nil
		case editPlan:
			p, err = s.takeEdit(p, answer.Text)
			return p, goOn, err
		case requestChanges:
			s.direct(answer)
			reply.learnt = learnt{} // the reading has it
			sentBack = &reply
		case abort:
			return nil, aborted, nil
		default:
			return nil, goOn, engine.UnknownChoice(answer)
		}
	}
}

// whatFollows says what an approval leads to.
func (p *plan) whatFollows(dryRun bool) string {
	researched := len(p.toResearch())
	switch {
	case dryRun:
		return "This is a dry run, so it only lists what would be tried."
	case researched == len(p.steps):
		return "Each step is researched, then tried."
	case researched == 0:
		return "The planner's own fix is tried at once. Research follows only if that fails."
	}
	return "Steps with an obvious fix need no research unless it fails. The others are researched, then tried."
}

func (s *session) planGate(p *plan, draft int) gates.Gate {
	view := gates.Table("plan", "Plan", "#", "Step", "Passes when")
	view.Text = p.summary
	for _, st := range p.steps {
		view.Add(st.detail(), fmt.Sprint(st.n), st.Description, st.Verification)
	}
	g := gates.Gate{
		Kind:     "plan-approval",
		Approval: true,
		Tracks:   "plan",
		Title:    gates.Titled("Carry out this plan?", draft),
		Why:      "Nothing of it has been done yet.",
		Facts: []gates.Fact{
			{Label: "Success is", Value: s.criterion.Command},
			{Label: "Red lines", Value: fmt.Sprint(len(s.redLines))},
		},
		Choices: []gates.Choice{
			{ID: approvePlan, Label: "Carry it out", Next: p.whatFollows(s.input.DryRun)},
			{
				ID:        requestChanges,
				Label:     "Request changes",
				NeedsText: true,
				Feedback:  true,
				Prompt:    "What should change in the plan?",
				Next:      "It is drafted again. That does not count among the plans that --budget allows.",
			},
			abortChoice,
		},
		Views: []gates.View{view},
	}
	if s.rev.editsPlans {
		g.Views = append(g.Views, gates.Markdown(planTextViewID, "Steps", p.text()))
		g.Choices = append(g.Choices, gates.Choice{
			ID:        editPlan,
			Label:     "Edit the steps, then carry it out",
			Sends:     "Carry it out with my edit",
			NeedsText: true,
			Edits:     planTextViewID,
			Text:      p.text(),
			Prompt:    "Change the steps and the commands that check them.",
			Next:      "Your text is taken as it is, and no model drafts it again.",
		})
	}
	return g
}
