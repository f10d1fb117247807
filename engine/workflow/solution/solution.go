// Package solution owns the main workflow: from a thought file, through rival
// candidates and independent checks, to an approved, sliced and recorded design.
// docs/solution.md describes it for the operator.
//
// Start reading at steps2, which gives the order of the steps. A step is a method of
// the session that returns a verdict, and the verdict decides which steps come next.
// That order, and every limit, belongs to a revision; the steps, gates, views and
// files are there for all revisions to share.
package solution

import (
	"errors"
	"fmt"

	"gatehouse/gates"
)

// A step does one piece of the work. Its verdict means nothing if it returns an error.
type step func() (verdict, error)

// A verdict says what came of a step. Whatever goes with it, such as the operator's
// notes, is left in the session.
type verdict string

const (
	// goOn leaves the next step to follow. After any other verdict, the steps are chosen anew.
	goOn verdict = ""

	started          verdict = "started"
	designChecked    verdict = "design checked"
	designApproved   verdict = "design approved"
	changesRequested verdict = "changes requested"
	reRolled         verdict = "re-rolled"
	// designAmended and slicesAmended mean that one author is to make the session's amendment.
	designAmended verdict = "design amended"
	slicesAmended verdict = "slices amended"
	// designEdited and runnerUpTaken mean that the operator has written the next draft, or picked its candidate.
	designEdited  verdict = "design edited"
	runnerUpTaken verdict = "runner-up taken"
	// designFaulted means that the operator wants findings fixed in the design.
	designFaulted       verdict = "design faulted"
	assumptionsReplaced verdict = "assumptions replaced"
	slicesSentBack      verdict = "slices sent back"
	// slicesEdited and rivalPlanTaken mean that the operator has given the next plan themselves.
	slicesEdited   verdict = "slices edited"
	rivalPlanTaken verdict = "rival plan taken"
	// fieldsNeedWork means that no design can be chosen until the locked fields are revised.
	fieldsNeedWork verdict = "fields need work"
	ended          verdict = "ended"
)

// conduct takes steps until the session has its ending.
func (s *session) conduct() (gates.Outcome, error) {
	for last := started; last != ended; {
		next, err := take(s.rev.steps(s, last))
		if err != nil {
			return gates.Outcome{}, err
		}
		if next == goOn {
			return gates.Outcome{}, fmt.Errorf("the steps after the verdict %q lead nowhere", last)
		}
		last = next
	}
	return s.ending, nil
}

// take runs the steps in order, up to the first whose verdict is not goOn.
func take(steps []step) (verdict, error) {
	for _, do := range steps {
		v, err := do()
		if errors.Is(err, errEditSentBack) {
			return changesRequested, nil
		}
		if errors.Is(err, errEditKept) {
			return designEdited, nil
		}
		if err != nil || v != goOn {
			return v, err
		}
	}
	return goOn, nil
}
