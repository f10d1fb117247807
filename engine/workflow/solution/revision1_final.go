package solution

import (
	"cmp"
	"fmt"
	"slices"

	"gatehouse/engine/verify"
)

// The final check's claims. A stored finding names its claim by id, so an id keeps its meaning for good.
var (
	finalDesignClaims = []verify.Claim{
		{ID: "C1", Text: "Built as described, the design reaches the Desired Outcome in the way that the Desired Solution asks, and the OMTM can be measured."},
		{ID: "C2", Text: "Nothing in the design contradicts a locked field, other than an override by the operator that the artifact records."},
		{ID: "C3", Text: "No part of the design still depends on an assumption that the operator rejected or replaced."},
		{ID: "C4", Text: "The description and the decisions agree with each other, and the artifact gives a verdict for each earlier check that was run."},
	}
	finalSliceClaims = []verify.Claim{
		{ID: "C5", Text: "The slices deliver the whole design, or it is small enough to build in one piece."},
		{ID: "C6", Text: "No slice contradicts the design or a locked field."},
	}
)

// finalCheck tests the design and its slices as a whole. Both are approved by now, so
// a fix is not made within the check: the work goes back, and is approved again.
func (s *session) finalCheck() (verdict, error) {
	s.stage(finalStage)
	requests := slices.Concat(s.draft.requests, s.round.steer.Requests())
	check := s.newCheck(s.round.slicesKey()+"/final", "Final", verify.GateClass, requests)
	check.Rounds = cmp.Or(s.input.Rounds, s.rev.rounds.final)
	check.Earlier = s.unfixed
	check.Against = s.finalAgainst()
	check.Claims = slices.Concat(finalDesignClaims, finalSliceClaims)
	subject := verify.Subject{
		Artifact: s.assembled(),
		Author:   s.draft.model,
		Views:    verify.Showing(s.draft.designView(), s.plan.view()),
	}
	report, fix, err := check.RunUntilFix(s.caller, subject, "The design or its slices are revised, and you approve whatever changes again.")
	s.final = report
	if err != nil || fix == nil {
		return goOn, err
	}
	return s.reopen(fix.Findings), nil
}

// reopen sends back the slices alone if all the findings are about them, and else the design.
func (s *session) reopen(findings []verify.Finding) verdict {
	s.unfixed = findings
	event := reopenedFor(len(findings))
	if slices.ContainsFunc(findings, aboutDesign) {
		s.designRounds.note(event)
		return designFaulted
	}
	s.sliceRounds.note(event)
	s.round.steer = sliceSteer{Current: s.plan.text(), Findings: findings, asked: s.round.steer.Requests()}
	return slicesSentBack
}

func aboutDesign(f verify.Finding) bool {
	return !slices.ContainsFunc(finalSliceClaims, func(c verify.Claim) bool { return c.ID == f.Claim })
}

// assembled is the whole output, as the final checkers see it.
func (s *session) assembled() string {
	return fmt.Sprintf("# The design\n\n%s\n# The slices\n\n%s\n\n%s", s.draft.text(), s.plan.text(), s.history())
}
