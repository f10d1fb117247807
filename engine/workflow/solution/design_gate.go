package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
	"gatehouse/store/format/markdown"
)

func (s *session) approveDesign() (verdict, error) {
	key := s.round.key + "/approval"
	answer, err := s.askApproval(key, s.designGate, s.checkEdit, &s.designRounds, designPart)
	if err != nil {
		return goOn, err
	}
	switch answer.Choice() {
	case approve:
		s.approvals.design = answer
		s.ledger.Accept(rankingPart, designPart)
		return designApproved, nil
	case requestChanges:
		s.requests = append(s.requests, answer.Feedback())
		return changesRequested, nil
	case reRoll:
		return reRolled, nil
	case amend:
		s.requests = append(s.requests, answer.Feedback())
		s.amendment = answer.Feedback()
		return designAmended, nil
	case edit:
		return designEdited, s.takeEdit(key+"/edit", answer.Text)
	case runnerUp, otherCandidate:
		s.picked = s.draft.shownContest().pickedBy(answer.Text)
		return runnerUpTaken, nil
	case review.Fix:
		s.ledger.Open(designPart).SendBack()
		return designFaulted, nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

func (s *session) designGate() gates.Gate {
	d := s.draft
	checks := s.checksView(s.checks().ofDesign())
	checks.Text = s.warningsText() + checks.Text + d.Design.Tests.markdown(2)
	open := s.ledger.Open(designPart)
	design := d.designView()
	design.Pins = append(open.Pins(), s.acceptedLimitPins()...)
	disputes := d.coverage.Open
	if s.rev.hasLedger {
		disputes = s.disputes()
	}
	own := append([]gates.Choice{s.editChoice()}, d.runnerUpChoices()...)
	return gates.Gate{
		Kind:     "design-approval",
		Approval: true,
		Tracks:   "design",
		Title:    gates.Titled("Approve this design?", s.designRounds.count),
		Why:      withOpenFindings("Nothing is sliced or recorded as chosen until you approve.", open),
		Facts:    slices.Concat(s.changeWarnings(d.unchanged, open), d.facts(s.checks().coverage), s.designWarnings()),
		Choices: append([]gates.Choice{
			{ID: approve, Label: "Approve, and go on to slices", Next: "The design is cut into slices, which you approve next."},
			changesChoice("What should change in the design?", "New candidates start from this draft and your notes."),
			{ID: reRoll, Label: "Re-roll with fresh candidates", Next: "New candidates see neither this draft nor your notes."},
		}, s.cheapChoices("design", open, own...)...),
		Views: append([]gates.View{
			design, d.coverageView(disputes), s.traceView(nil), s.changeLogView(), d.shownContest().view(d.list), checks,
		}, s.survey.Views()...),
	}
}

func (d draft) facts(coverage checkResult) []gates.Fact {
	gaps := len(d.gaps())
	// A small screen leaves out the last.
	first := []gates.Fact{
		coverage.fact(),
		{Label: "Covers", Value: fmt.Sprintf("%d of %d requirements", len(d.list)-gaps, len(d.list)), Warning: gaps > 0},
	}
	last := []gates.Fact{
		{Label: "Confidence", Value: d.Design.confidenceAndWhy(), Warning: d.Design.confidence() == "low"},
		{Label: "Assumptions", Value: fmt.Sprint(len(d.Design.assumptions()))},
		d.Design.namesAndRoles(),
	}
	return slices.Concat(first, d.coverage.KinFacts(), last)
}

// namesAndRoles gives the result of the two tests that a design must pass.
func (d design) namesAndRoles() gates.Fact {
	const label = "Names and roles"
	var faults []string
	if !d.Tests.Abstraction.Passed {
		faults = append(faults, "a name hides what its part does")
	}
	if !d.Tests.Responsibility.Passed {
		faults = append(faults, "a part has more than one job")
	}
	if len(faults) > 0 {
		return warning(label, strings.Join(faults, ", and "))
	}
	return gates.Fact{Label: label, Value: "clear"}
}

// confidenceAndWhy gives the reason for any confidence that is not high.
func (d design) confidenceAndWhy() string {
	level := d.confidence()
	ungrounded := len(d.decisions()) - d.anchored()
	switch {
	case level == "high":
		return level
	case !d.passesHardGates():
		return level + ", as " + d.namesAndRoles().Value
	case ungrounded > len(d.Assumptions):
		return level + ", as no requirement or code backs " + gates.Count(ungrounded, "decision")
	}
	return level + ", as it rests on " + gates.Count(len(d.assumptions()), "unconfirmed assumption")
}

// acceptedLimitPins show the findings that an earlier approval made known limits of.
func (s *session) acceptedLimitPins() []gates.Pin {
	var pins []gates.Pin
	for _, limit := range s.ledger.Limits(designPart) {
		pins = append(pins, gates.Pin{Label: "You accepted this as a known limit", Text: markdown.Inline(limit)})
	}
	return pins
}

// designWarnings says what went amiss on the way to the draft.
func (s *session) designWarnings() []gates.Fact {
	var facts []gates.Fact
	if places := s.draft.rewritten; len(places) > 0 {
		facts = append(facts, warning("A model changed your words", strings.Join(places, ", ")))
	}
	if s.grounding.Off != "" {
		facts = append(facts, warning("Repository", "not seen"))
	}
	if n := len(s.caller.Blinded()); n > 0 {
		facts = append(facts, warning("Refused the tools", gates.Count(n, "role")+"; see Checks"))
	}
	c := s.draft.contest
	if c.overruled() {
		facts = append(facts, gates.Fact{Label: "Your pick", Value: c.winner().name()})
	}
	if c.closeCall {
		facts = append(facts, gates.Fact{Label: "Ranking", Value: "a close call"})
	}
	if ranking := s.checks().ranking; ranking.escalated() {
		facts = append(facts, ranking.Fact())
	}
	if failed := len(c.candidates) - len(usable(c.candidates)); failed > 0 {
		facts = append(facts, warning("Candidates", fmt.Sprintf("%d of %d failed", failed, len(c.candidates))))
	}
	unread, blanked := s.thoughtWarnings()
	if n := len(unread); n > 0 {
		facts = append(facts, warning("Not read", gates.Count(n, "section")+"; see Checks"))
	}
	if n := len(blanked); n > 0 {
		facts = append(facts, warning("Blanked", gates.Count(n, "secret")+"; see Checks"))
	}
	return facts
}
