package solution

import (
	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
)

// A revision holds what picks a branch and is not journaled. Replay applies it again, so
// a released revision never changes. The next starts as a copy of it, with other values
// and with steps of its own beside the shared ones.
type revision struct {
	policy.Policy

	// steps returns those that follow a verdict.
	steps func(s *session, last verdict) []step
	// stages make the timeline.
	stages []string
	// hasLedger is true if findings live in the session's ledger, and approvals can be amended.
	hasLedger    bool
	recordFormat int
	// imports is true if a session can start from a document that is no thought file.
	imports bool
	// effort says what a rigor pays for. Revision 1 has no use for it.
	effort func(verify.Rigor) effort

	// variations holds one for each candidate that a round may have.
	variations []variation
	assessors  []assessorSeat
	rounds     checkRounds
	// maxConflicts is how many conflicts with locked fields one session may put to the
	// operator. One more means that the fields themselves need work.
	maxConflicts int
	// qaEntry words an answer for the thought file. The watch on that file knows the
	// session's own entries by these words.
	qaEntry func(question, answer, date, session string) string
}

// checkRounds says how many rounds each check gets before the operator is asked.
type checkRounds struct {
	ranking, coverage, slicing, final int
	// most is the most that Input.Rounds may ask for.
	most int
}

// revisions returns them all, oldest first.
func revisions() []revision { return []revision{revision1(), revision2()} }

func latest() revision {
	all := revisions()
	return all[len(all)-1]
}

// Revisions returns every revision of the workflow, on the given models.
func Revisions(models llm.Models) engine.Revisions {
	var all engine.Revisions
	for _, rev := range revisions() {
		all = append(all, rev.workflow(models))
	}
	return all
}

// Workflow returns the workflow on the given models. A session runs the revision that it began with.
func Workflow(models llm.Models) engine.Workflow { return Revisions(models).Run }

func (rev revision) workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		s := &session{rev: rev, run: run, caller: rev.Caller(run, models)}
		s.costs().Register(run)
		return s.conduct()
	}
}
