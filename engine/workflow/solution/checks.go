package solution

import (
	"strings"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/review"
)

// The parts of the work that a finding can be about.
const (
	rankingPart = "ranking"
	designPart  = "design"
	slicesPart  = "slices"
)

const finalName = "Final"

// newReview returns a check of those parts by the rigor's panel. Its author mends as often as --mend says.
func (s *session) newReview(key, name string, class verify.Class, parts ...string) review.Check {
	check := review.Check{
		Key:      key + "/check",
		Name:     name,
		Class:    class,
		Panel:    review.Panel(s.input.Rigor, class),
		Ledger:   &s.ledger,
		Parts:    parts,
		Shared:   s.sources(),
		Lean:     s.lean(),
		Notes:    s.notes,
		Recheck:  s.effort().recheck,
		Required: s.checklist().words(),
		Mends:    s.input.mends(),
	}
	if check.Mends == 0 {
		check.Patience = review.MendThenAsk
	}
	return check
}

// ofAmendment narrows a check to one look at a small change, which is mended unasked only if it blocks.
func (s *session) ofAmendment(check review.Check) review.Check {
	check.Panel = review.OneSeat(s.input.Rigor)
	if check.Patience == review.MendThenShow {
		check.Patience = review.Show
	}
	return check
}

// job fills the named prompt, whose claims are the items of its lists.
func job(name string, data any, look review.Look) review.Job {
	brief := prompt(name, data)
	return review.Job{Brief: brief, Claims: strings.Count(brief, "\n- "), Look: look}
}

// A checkResult is one of the four checks, or the reason that it did not run.
type checkResult struct {
	verify.Report
	// label names it in the record, and stage on the timeline.
	label, stage string
	// skipped says why it did not run, and is empty if it did.
	skipped string
	// countsGaps is true for the check whose findings are reported as gaps.
	countsGaps bool
	// ledger holds its findings, and is nil in revision 1.
	ledger *review.Ledger
}

func (c checkResult) panel() string {
	if c.ledger == nil {
		return c.Checkers()
	}
	return review.Checkers(c.Report)
}

func (c checkResult) markdown() string {
	if c.ledger == nil {
		return c.Markdown()
	}
	return c.ledger.Markdown(c.Report)
}

func (c checkResult) fact() gates.Fact {
	fact := c.Fact()
	if c.ledger != nil && c.Passed() {
		fact.Value = c.ledger.Standing(c.Report)
	}
	return fact
}

// escalated reports whether the check ran, and was left without a pass.
func (c checkResult) escalated() bool { return c.Rounds > 0 && !c.Passed() }

// checkResults is where the checks of the present draft and plan stand.
type checkResults struct {
	ranking, coverage, slicing, final checkResult
}

func (s *session) checks() checkResults {
	c := checkResults{
		ranking:  checkResult{Report: s.draft.contest.check, label: "Selector ranking", stage: rankingStage},
		coverage: checkResult{Report: s.draft.coverage, label: "Coverage", stage: coverageStage, countsGaps: true},
		slicing:  checkResult{Report: s.plan.check, label: "Slicing", stage: slicesStage},
		final:    checkResult{Report: s.final, label: "Final output", stage: finalStage},
	}
	if s.rev.hasLedger {
		for _, result := range []*checkResult{&c.ranking, &c.coverage, &c.slicing, &c.final} {
			result.Report = s.ledger.Fill(result.Report)
			result.ledger = &s.ledger
		}
	}
	if s.draft.contest.identical() {
		c.ranking.skipped = "the candidates were identical, and there was nothing to rank"
	} else if !s.draft.contest.ranked() {
		c.ranking.skipped = "there was one candidate and nothing to rank"
	}
	if !s.plan.Needed {
		c.slicing.skipped = "no slicing was needed"
	}
	return c
}

func (c checkResults) ofDesign() []checkResult { return []checkResult{c.ranking, c.coverage} }

func (c checkResults) beforeFinal() []checkResult { return append(c.ofDesign(), c.slicing) }

func (c checkResults) all() []checkResult { return append(c.beforeFinal(), c.final) }
