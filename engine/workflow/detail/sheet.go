package detail

import (
	"fmt"
	"slices"

	"gatehouse/gates"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/stage1"
)

// A sheet is the items of the research, and the answers that they have so far.
type sheet struct {
	research stage1.File
	answers  decisions.File
}

func (sh sheet) assumptionAnswer(id string) (decisions.Assumption, bool) {
	for _, given := range sh.answers.Assumptions {
		if given.ID == id {
			return given, true
		}
	}
	return decisions.Assumption{}, false
}

func (sh sheet) decisionAnswer(id string) (decisions.Decision, bool) {
	for _, given := range sh.answers.Decisions {
		if given.ID == id {
			return given, true
		}
	}
	return decisions.Decision{}, false
}

// openAssumptions returns those with no answer, in the order of the research.
func (sh sheet) openAssumptions() []stage1.Assumption {
	var open []stage1.Assumption
	for _, a := range sh.research.Assumptions {
		if _, answered := sh.assumptionAnswer(a.ID); !answered {
			open = append(open, a)
		}
	}
	return open
}

// openDecisions returns those with no answer, in the order of the research.
func (sh sheet) openDecisions() []stage1.Decision {
	var open []stage1.Decision
	for _, d := range sh.research.Decisions {
		if _, answered := sh.decisionAnswer(d.ID); !answered {
			open = append(open, d)
		}
	}
	return open
}

// unanswered counts the items that are still open.
func (sh sheet) unanswered() int { return len(sh.openAssumptions()) + len(sh.openDecisions()) }

// begun reports whether any item of the research has an answer.
func (sh sheet) begun() bool {
	return sh.unanswered() < len(sh.research.Assumptions)+len(sh.research.Decisions)
}

// decidedOneByOne counts the decisions that were not left to triage.
func (sh sheet) decidedOneByOne() int {
	n := 0
	for _, d := range sh.answers.Decisions {
		if d.By != byTriage {
			n++
		}
	}
	return n
}

// progress returns, for example, "3 of 3 assumptions and 2 of 5 decisions".
func (sh sheet) progress() string {
	share := func(open, all int, noun string) string {
		return fmt.Sprintf("%d of %s", all-open, gates.Count(all, noun))
	}
	decided := share(len(sh.openDecisions()), len(sh.research.Decisions), "decision")
	if len(sh.research.Assumptions) == 0 {
		return decided
	}
	return share(len(sh.openAssumptions()), len(sh.research.Assumptions), "assumption") + " and " + decided
}

// strays returns the answered ids that the research lacks.
func (sh sheet) strays() []string {
	var ids []string
	for _, given := range sh.answers.Assumptions {
		if !slices.ContainsFunc(sh.research.Assumptions, func(a stage1.Assumption) bool { return a.ID == given.ID }) {
			ids = append(ids, given.ID)
		}
	}
	for _, given := range sh.answers.Decisions {
		if !slices.ContainsFunc(sh.research.Decisions, func(d stage1.Decision) bool { return d.ID == given.ID }) {
			ids = append(ids, given.ID)
		}
	}
	return ids
}

// mismatched reports whether the answers were given to other research than the one with this digest.
func (sh sheet) mismatched(digest string) bool {
	boundToAnother := sh.answers.Digest != "" && sh.answers.Digest != digest
	return len(sh.strays()) > 0 || (boundToAnother && sh.begun())
}

// finishedElsewhere reports whether another tool has answered every item, and marked its file complete.
func (sh sheet) finishedElsewhere() bool {
	return sh.answers.Digest == "" && sh.answers.Completed != nil && sh.unanswered() == 0
}

// resolutions returns how each answered item was settled, in the order of the research.
func (sh sheet) resolutions() []resolution {
	all := []resolution{}
	for _, a := range sh.research.Assumptions {
		if given, answered := sh.assumptionAnswer(a.ID); answered {
			all = append(all, resolveAssumption(a, given))
		}
	}
	for _, d := range sh.research.Decisions {
		if given, answered := sh.decisionAnswer(d.ID); answered {
			all = append(all, resolveDecision(d, given))
		}
	}
	return all
}
