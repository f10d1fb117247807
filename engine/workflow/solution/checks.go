package solution

import "gatehouse/engine/verify"

// newCheck returns a check whose sources are the requirements and what the operator
// has asked for since.
func (s *session) newCheck(key, name string, class verify.Class, requests []string) verify.Check {
	asked := ""
	if len(requests) > 0 {
		asked = prompt("requested", requests)
	}
	cited := map[string]string{}
	for _, r := range s.thought.Requirements {
		cited[r.ID] = r.InContext()
	}
	return verify.Check{
		Key:     key + "/check",
		Name:    name,
		Class:   class,
		Rigor:   s.input.Rigor,
		Panel:   s.rev.Panel(s.input.Rigor, class),
		Sources: s.sources(),
		Asked:   asked,
		Cited:   cited,
	}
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
	if !s.draft.contest.ranked() {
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
