package council

import (
	"context"
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/markdown"
)

// frame asks whether to convene the council. It calls no model.
func (s *session) frame() (verdict, error) {
	s.stage(stageFraming)
	var err error
	s.grounded, err = s.caller.Ground(s.input.Grounding)
	if err != nil {
		return halt, err
	}
	if s.caller.Repo != nil {
		s.security, err = engine.Step(s.run, "security-model", s.readSecurityModel)
		if err != nil {
			return halt, err
		}
	}
	return s.adjust("opening", s.openingGate)
}

func (s *session) readSecurityModel(ctx context.Context) (string, error) {
	text, _ := s.caller.Repo.Read(ctx, securityModel, 1) // most projects have none
	return text, ctx.Err()
}

func (s *session) openingGate() gates.Gate {
	giveaway := ""
	if !s.input.Delegated { // a stalemate's outcome is the question between its two sides
		giveaway = namesApproach(s.input.Outcome, s.input.Approaches)
	}
	size := fmt.Sprintf("%d turns (%d seats, %s)", s.mostTurns(), len(s.input.Lenses), gates.Count(s.input.Rounds, "round"))
	first := "Each member takes a position without seeing the others."
	if s.hasSurvey() {
		size += " and a survey"
		first = "The repository is read once. Then each member takes a position without seeing the others."
	}
	cost := s.costBasis().Estimate(s.debateAhead())
	facts := []gates.Fact{{Label: "At most", Value: size}, {Label: "Usual cost", Value: cost.String()}}
	if giveaway != "" {
		facts = append(facts, gates.Fact{Label: "Outcome", Value: "names an approach", Warning: true})
	}
	return gates.Gate{
		Kind:     "council-opening",
		Approval: true,
		Title:    "Convene this council?",
		Why:      "Models argue over your approaches, and then you decide. None has been called yet.",
		Facts:    facts,
		Choices: []gates.Choice{
			{ID: start, Label: "Start", Next: first},
			s.seatsChoice(),
			s.roundsChoice(),
			{
				ID: reframe, Label: "Reword the outcome", NeedsText: true, Text: s.input.Outcome,
				Prompt: "What will be true when the work is done?", Next: "You see this question again.",
			},
			{ID: decline, Label: "Decline", Next: "The session ends, at no cost."},
			s.editChoice(),
		},
		Views: []gates.View{s.framingView(giveaway), gates.Markdown(approachesView, "Approaches", s.input.approachList())},
	}
}

func (s *session) framingView(giveaway string) gates.View {
	const (
		advice = "That settles the argument before it starts. Say what will be true when the work is done, and leave the means open."
		caveat = "A turn that looks at the repository takes up to five calls. The estimate is for a usual debate, and only a budget is a limit."
	)
	var seats []string
	for _, l := range s.input.Lenses {
		line := "**" + l.Name + "** " + l.Brief
		if l.Name == securityLens && s.security != "" {
			line += " It reads " + securityModel + "."
		}
		seats = append(seats, line)
	}
	turns := fmt.Sprintf("At most %d turns: %d seats × %s, %d by the facilitator, and one challenge if the first round agrees.",
		s.mostTurns(), len(s.input.Lenses), gates.Count(s.input.Rounds, "round"), s.input.Rounds)
	if s.hasSurvey() {
		turns += " One survey of the repository comes first, and they all start from it."
	}

	var p markdown.Page
	if giveaway != "" {
		p.Labelled("! The outcome names an approach:", giveaway+". "+advice)
	}
	p.Heading(3, "Outcome")
	p.Body(s.input.Outcome)
	p.List(3, "Approaches", s.input.lettered())
	p.Heading(3, "Seats")
	p.Paragraph("In each seat a member, which is a model, judges by one concern. A facilitator, which takes no side, sums up each round.")
	p.Items(seats)
	p.Heading(3, "Cost")
	p.Paragraph(turns + " " + caveat)
	return gates.Markdown("framing", "Proposal", p.String())
}

// mostTurns counts every seat and the facilitator in every round, and one challenge.
func (s *session) mostTurns() int { return (len(s.input.Lenses)+1)*s.input.Rounds + 1 }
