package solution

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// finalCheck tests the design and its slices as a whole. Both are approved by now, so
// a fix is not made within the check: the work goes back, and is approved again.
func (s *session) finalCheck() (verdict, error) {
	s.stage(finalStage)
	requests := slices.Concat(s.draft.requests, s.round.steer.Requests())
	check := s.newCheck(s.round.slicesKey()+"/final", "Final", verify.GateClass, requests)
	check.Rounds = cmp.Or(s.input.Rounds, s.rev.rounds.final)
	check.Earlier = s.unfixed
	check.Against = s.input.against(s.thought.Outcome +
		"; the design and its slices, as one whole, answer the locked fields and contradict none of them, and the earlier checks are on record")
	check.Claims = verify.Claims(
		"Built as described, the design reaches the Desired Outcome in the way that the Desired Solution asks, and the OMTM can be measured.",
		"Nothing in the design contradicts a locked field, other than an override by the operator that the artifact records.",
		"No part of the design still depends on an assumption that the operator rejected or replaced.",
		"The description and the decisions agree with each other, and the artifact gives a verdict for each earlier check that was run.",
		"The slices deliver the whole design, or it is small enough to build in one piece.",
		"No slice contradicts the design or a locked field.",
	)
	subject := verify.Subject{
		Artifact: s.assembled(),
		Author:   s.draft.model,
		Views:    verify.Showing(s.draft.designView(), s.plan.view()),
	}
	report, toFix, err := s.runUntilFix(check, subject, "The design or its slices are revised, and you approve whatever changes again.")
	s.final = report
	if err != nil {
		return goOn, err
	}
	if len(toFix) == 0 {
		return goOn, nil
	}
	return s.reopen(toFix), nil
}

// runUntilFix runs a check that ends when the operator asks for a fix, and returns what
// is to be fixed. next tells the operator what that choice sets off.
func (s *session) runUntilFix(check verify.Check, subject verify.Subject, next string) (verify.Report, []verify.Finding, error) {
	var toFix []verify.Finding
	stop := errors.New("the check is over") // a producer has no other way to end one
	report, err := check.Run(s.caller, subject, verify.Producer{
		Next: next,
		Revise: func(_ string, findings []verify.Finding) (verify.Subject, error) {
			toFix = findings
			return subject, stop
		},
	})
	if errors.Is(err, stop) {
		return report, toFix, nil
	}
	return report, nil, err
}

// reopen sends back the slices alone if all the findings are about them, and else the design.
func (s *session) reopen(findings []verify.Finding) verdict {
	s.unfixed = findings
	event := "reopened to fix " + gates.Count(len(findings), "finding") + " of the final check"
	aboutDesign := func(f verify.Finding) bool { return !slices.Contains(s.rev.sliceClaims, f.Claim) }
	if slices.ContainsFunc(findings, aboutDesign) {
		s.designRounds.note(event)
		return designFaulted
	}
	s.sliceRounds.note(event)
	s.round.steer = sliceSteer{Current: s.plan.text(), Findings: findings, asked: s.round.steer.Requests()}
	return slicesSentBack
}

// assembled is the whole output, as the final checkers see it.
func (s *session) assembled() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# The design\n\n%s\n", s.draft.text())
	fmt.Fprintf(&b, "# The slices\n\n%s\n\n", s.plan.text())
	b.WriteString("# The operator's rulings on assumptions\n\n")
	for _, r := range s.rulings {
		b.WriteString("- " + r.line() + "\n")
	}
	if len(s.rulings) == 0 {
		b.WriteString("None were needed.\n")
	}
	b.WriteString("\n# Earlier checks\n\n")
	for _, c := range s.checks().beforeFinal() {
		if c.skipped != "" {
			fmt.Fprintf(&b, "- %s: not run, because %s\n", c.label, c.skipped)
			continue
		}
		fmt.Fprintf(&b, "- %s: %s\n", c.label, c.Verdict())
		for _, line := range c.Unresolved() {
			b.WriteString("  - The operator chose to go on despite this: " + line + "\n")
		}
	}
	return b.String()
}
