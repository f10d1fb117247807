package solution

import (
	"fmt"
	"strings"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// reviewWhole tests the design and its slices as a whole. Both are approved by now, so a
// mend is not made within the check: the work goes back, and is approved again. After that,
// only what has changed is checked.
func (s *session) reviewWhole() (verdict, error) {
	s.stage(finalStage)
	check := s.newReview(s.round.slicesKey()+"/final", finalName, verify.GateClass, designPart, slicesPart)
	check.Against = s.finalAgainst()
	check.Requirements = job("check_whole_requirements", s.input.Against, review.Look{})
	check.Code = job("check_whole_code", nil, s.effort().probe)
	check.Mends = s.input.mendsInRounds(s.rev.rounds.final) - s.carried.finalMends
	check.Patience = review.MendThenAsk
	baseline := s.carried.final
	if baseline.Text != "" && s.input.Rigor != verify.Thorough {
		check = s.ofAmendment(check)
	}
	subject := review.Subject{
		Shown:  s.planWork(s.plan, exhibit{Name: "history", Text: s.history()}),
		Text:   s.plan.checkedText() + s.history(),
		Author: s.draft.model,
		Views:  func() []gates.View { return []gates.View{s.draft.designView(), s.plan.view()} },
	}
	outcome, err := check.Run(s.caller, subject, baseline, review.Author{
		Next: "One author mends the design or its slices, and you approve whatever changes again.",
	})
	s.final = outcome.Report
	if err != nil {
		return goOn, err
	}
	if !outcome.SentBack {
		s.ledger.Accept(designPart, slicesPart)
		return goOn, nil
	}
	s.carried.finalMends++
	if len(outcome.Report.Silent) == 0 {
		s.carried.final = review.Baseline{Text: subject.Text, Report: outcome.Report}
	}
	next := s.faulted()
	rounds := &s.sliceRounds
	if next == designFaulted {
		rounds = &s.designRounds
	}
	rounds.note(reopenedFor(len(s.openFindings())))
	return next, nil
}

func reopenedFor(findings int) string {
	return "reopened to fix " + gates.Count(findings, "finding") + " of the final check"
}

func (s *session) finalAgainst() string {
	return s.input.against(s.thought.Outcome +
		"; the design and its slices, as one whole, answer the locked fields and contradict none of them, and the earlier checks are on record")
}

// history is what the final checkers are told of how the work came about.
func (s *session) history() string {
	var b strings.Builder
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
