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

var errFixSlices = errors.New("the slices were sent back")

// The final check's claims about the slices. A finding on any other sends the
// design back too.
var sliceClaims = []string{"C5", "C6"}

// finalCheck returns errFixSlices, with next set, or a *sentBack when the operator
// has its findings fixed. What changes is then approved again.
func (s *session) finalCheck(key string, next *sliceSteer) (err error) {
	s.stage("Final check")
	check := s.newCheck(key+"/final", "Final", verify.GateClass, slices.Concat(s.draft.requests, next.Requests()))
	check.Rounds, check.Earlier = cmp.Or(s.input.Rounds, 1), s.unfixed
	check.Against = s.input.against(s.thought.Outcome + "; the design and its slices, as one whole, answer the locked fields and contradict none of them, and the earlier checks are on record")
	check.Claims = verify.Claims(
		"Built as described, the design reaches the Desired Outcome in the way that the Desired Solution asks, and the OMTM can be measured.",
		"Nothing in the design contradicts a locked field, other than an override by the operator that the artifact records.",
		"No part of the design still depends on an assumption that the operator rejected or replaced.",
		"The description and the decisions agree with each other, and the artifact gives a verdict for each earlier check that was run.",
		"The slices deliver the whole design, or it is small enough to build in one piece.",
		"No slice contradicts the design or a locked field.",
	)
	subject := verify.Subject{Artifact: s.assembled(), Author: s.draft.model, Views: verify.Showing(s.draft.designView(), s.plan.view())}
	s.final, err = check.Run(s.caller, subject, verify.Producer{
		Next: "The design or its slices are revised, and you approve whatever changes again.",
		Revise: func(_ string, findings []verify.Finding) (verify.Subject, error) {
			s.unfixed = findings
			note := " → reopened to fix " + gates.Count(len(findings), "finding") + " of the final check"
			if slices.ContainsFunc(findings, func(f verify.Finding) bool { return !slices.Contains(sliceClaims, f.Claim) }) {
				s.designRounds.log = append(s.designRounds.log, fmt.Sprintf("round %d%s", s.designRounds.count, note))
				return subject, &sentBack{steer{findings: findings}}
			}
			s.sliceRounds.log = append(s.sliceRounds.log, fmt.Sprintf("round %d%s", s.sliceRounds.count, note))
			*next = sliceSteer{Current: s.plan.text(), Findings: findings, asked: next.Requests()}
			return subject, errFixSlices
		},
	})
	return err
}

// assembled is the whole output, as the final checkers see it.
func (s *session) assembled() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# The design\n\n%s\n# The slices\n\n%s\n\n# The operator's rulings on assumptions\n\n", s.draft.Design.markdown(s.draft.list, 2), s.plan.text())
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
