package solution

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// A completionBrief is what the elaborator gets besides the sources.
type completionBrief struct {
	Work, Notes string
	Winner      string
	// Coverage is the winner's map so far, and Remarks is what the selector made of each rival.
	Coverage, Remarks string
	HasRivals         bool
	// Picked is true if the operator chose the winner.
	Picked  bool
	Earlier string
}

// complete makes a draft of the round's winner, with the best parts of its rivals.
func (s *session) complete(key string) (draft, error) {
	c := s.round.contest
	winner := c.winner()
	d := draft{elaboration: winner.start(), contest: c, origin: c, list: s.checklist(), model: winner.Model}
	if winner.Reworked != nil {
		d.origin = s.draft.origin
		d.requests = append(slices.Clip(s.draft.requests), s.latestRequest())
		if !c.ranked() { // it is mapped already, and there is no rival to take from
			return d.unlessSameAs(s.draft), nil
		}
	}
	brief := completionBrief{
		Notes:     s.notesUnless(s.round.reRolled),
		Work:      work(rivalsExhibit(c.distinct())),
		Winner:    winner.ID,
		Coverage:  d.labelledCoverage(d.list),
		Remarks:   c.remarks(),
		HasRivals: c.ranked(),
		Picked:    c.pick != "",
		Earlier:   s.topic.Earlier,
	}
	reply, err := s.rework(reworking{
		key: key, role: "Completing the design", purpose: "Completing the design", tier: llm.Capable,
		prompt: prompt("elaborator", brief), base: d.elaboration, rivals: c.losers(),
	})
	if err != nil {
		return draft{}, err
	}
	d.elaboration = *reply.Value.Made
	d.model = reply.Model
	return d, nil
}

// unlessSameAs has the draft say so if it is the one that the operator asked to have changed.
func (d draft) unlessSameAs(was draft) draft {
	d.unchanged = ""
	if d.text() == was.text() {
		said := d.ChangeLog[len(was.ChangeLog):]
		d.unchanged = cmp.Or(strings.Join(said, " "), noReason)
	}
	return d
}

const noReason = "Its author gave no reason."

// remarks is what the selector found in each candidate.
func (c contest) remarks() string {
	var b strings.Builder
	for _, r := range c.ranking.Ranked {
		fmt.Fprintf(&b, "%s, in this code: %s\n", r.Candidate, r.Notes.Works)
		for _, part := range r.WorthTaking {
			fmt.Fprintf(&b, "%s has: %s\n", r.Candidate, part)
		}
	}
	return b.String()
}

// reviewDesign has d checked and mended, and makes it the session's draft.
func (s *session) reviewDesign(d draft, check review.Check, baseline review.Baseline) error {
	subject := func() review.Subject {
		return review.Subject{
			Shown:  d.work(d.list),
			Text:   d.checkedText(),
			Author: d.model,
			Faults: d.ownFaults(),
			Views:  func() []gates.View { return []gates.View{d.designView(), d.coverageView(s.disputes())} },
		}
	}
	outcome, err := check.Run(s.caller, subject(), baseline, review.Author{
		Always: true,
		Next:   "The design is mended, and a fresh checker looks at the change.",
		Mend: func(key string, findings review.Findings) (review.Subject, error) {
			d.unchanged = ""
			_, err := s.change(&d, errand{key: key, findings: findings})
			return subject(), err
		},
	})
	d.coverage = outcome.Report
	d.rewritten = s.markRewritten(s.draft.Design, d.Design)
	// Even if an edit that was sent back cut the check short, the next round starts from d.
	s.draft = d
	return err
}

func (d draft) checkedText() string { return d.text() + d.coverageText() }

// baseline is what has been checked of the draft, for a change that was asked for in those words.
func (d draft) baseline(asked string) review.Baseline {
	return review.Baseline{Text: d.checkedText(), Report: d.coverage, Asked: asked}
}

// ownFaults returns what the design itself says is wrong with it.
func (d draft) ownFaults() []review.Finding {
	var faults []review.Finding
	for _, f := range d.admittedGaps(d.list) {
		r := d.list.get(f.Claim)
		faults = append(faults, review.Finding{Grade: review.Blocks, Issue: f.Issue, Requirement: r.ID, Required: r.InContext(), By: f.By})
	}
	for _, t := range d.Design.failedTests() {
		faults = append(faults, review.Finding{Grade: review.Blocks, Issue: t.issue(), By: "the design's own " + t.name})
	}
	return faults
}

// disputes returns the open findings about the design, by the requirement that each names.
func (s *session) disputes() []verify.Finding {
	var all []verify.Finding
	for _, f := range s.ledger.Open(designPart) {
		all = append(all, verify.Finding{Claim: f.Requirement, Issue: f.Issue})
	}
	return all
}

func (s *session) coverageReview() review.Check {
	check := s.newReview(s.round.key+"/coverage", "Coverage", verify.CheckClass, designPart)
	check.Against = "every requirement is met, the Guiding Policy is kept, what each decision cites supports it, each part has a clear name and one job, and the design works in this code"
	check.Requirements = job("check_design_requirements", s.survey.Exists(), review.Look{})
	check.Requirements.Claims += len(s.checklist())
	check.Code = job("check_design_code", s.caller.Repo != nil, s.effort().hunt)
	check.SpareMend = true
	return check
}
