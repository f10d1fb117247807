package detail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	return len(sh.strays()) > 0 || (boundToAnother && (sh.begun() || sh.hasCorrectedCriteria()))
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

func (sh sheet) hasCorrectedCriteria() bool { return len(sh.answers.Criteria) > 0 }

// criteria returns the acceptance criteria that count: the operator's, or else the research's.
func (sh sheet) criteria() []string {
	if sh.hasCorrectedCriteria() {
		return sh.answers.Criteria
	}
	return sh.research.Criteria
}

// statements returns all that can still be chosen, and each answer that is not yet known to depart from the design.
func (sh sheet) statements() []statement {
	var all []statement
	for _, r := range sh.resolutions() {
		if r.Against == "" {
			all = append(all, statement{ID: answerID(r.ID), Question: r.Title, Answer: r.words()})
		}
	}
	for _, a := range sh.openAssumptions() {
		all = append(all, statement{ID: a.ID, Question: a.Title, Answer: a.Default})
	}
	for _, d := range sh.openDecisions() {
		for _, o := range d.Options {
			all = append(all, statement{ID: optionID(d.ID, o.ID), Question: d.Title, Answer: strings.TrimSuffix(o.Label+": "+o.Why, ": ")})
		}
	}
	return all
}

// noteConflicts marks the answers that were on disk already. Their entries in the file stay as they were written.
func (sh sheet) noteConflicts(found conflicts) {
	for i, a := range sh.answers.Assumptions {
		sh.answers.Assumptions[i].AgainstDesign = cmp.Or(a.AgainstDesign, found[answerID(a.ID)].Quote)
	}
	for i, d := range sh.answers.Decisions {
		sh.answers.Decisions[i].AgainstDesign = cmp.Or(d.AgainstDesign, found[answerID(d.ID)].Quote)
	}
}

func (sh sheet) departures() []departure {
	all := []departure{}
	for _, r := range sh.resolutions() {
		if r.Against != "" {
			all = append(all, departure{ID: r.ID, Title: r.Title, Answer: r.words(), Design: r.Against})
		}
	}
	return all
}
