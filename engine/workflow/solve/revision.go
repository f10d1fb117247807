package solve

import (
	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
)

// A revision holds what picks a branch and is not in the journal. A session replays only
// with the values that it began with, so a change to any of them is a new revision.
type revision struct {
	policy.Policy
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)

	// openWorkspace gives the place where attempts are made, checked and undone.
	openWorkspace func(site) (workspace, error)
	// handsOver is true if the workspace has the last word before the summary.
	handsOver bool
	// heedsEnvironment stops at a criterion that cannot start, and lets a model say that the machine blocks it.
	heedsEnvironment bool
	// handsOnReading has the planner leave its facts for later calls, and name any fix that needs no research.
	handsOnReading bool
	// sparesCalls lets the surveyor look only for a criterion, and has no attempt judged that a command has failed.
	sparesCalls bool
	// remembersAnswers asks about no change or command twice, and wastes no attempt on a check that may not run.
	remembersAnswers bool
	// keepsUntouchedLines knows a red line again in the operator's list even if its own words start with a dash.
	keepsUntouchedLines bool
	// editsPlans offers to edit a plan by hand.
	editsPlans bool
	// provesSlices lets a slice write its own tests, and takes no pass for success that shows nothing built.
	provesSlices bool

	// turns and toolCalls bound one attempt.
	turns, toolCalls int
	// newKit equips an attempt whose prompt leaves so many bytes of the window.
	newKit func(room int) kit
	// glanceTurns is how many the first checker and the analysts get with the tools. With 0 they cannot look.
	glanceTurns int
	// judgedBytes is the longest diff that a checker is given. Past it, no judged red line holds.
	judgedBytes int

	// rubric decides which alternatives are tried, and in what order.
	rubric rubric

	// risks decides which edits wait at a gate.
	risks riskRules
	// shellSyntax holds the characters that keep a command from matching the allow list by its first words.
	shellSyntax string

	words wording
}

// A wording holds the words that a revision puts into the summary and the audit file.
type wording struct {
	// facts open the summary, and stepsHeading heads its table.
	facts        func(*session, result) []string
	stepsHeading []string
	// proxy, unless the facts tell of it, leads a note on a criterion that cannot show the objective itself.
	proxy string
	// tellsNoVerdict keeps a red line that no checker ruled on apart from one that is broken.
	tellsNoVerdict bool
}

// revisions are oldest first.
func revisions() []revision { return []revision{revision1(), revision2()} }

// latest is the revision that a new session gets.
func latest() revision {
	all := revisions()
	return all[len(all)-1]
}

// Revisions returns every revision of the workflow on the given means, oldest first.
func Revisions(means Means) engine.Revisions {
	var all engine.Revisions
	for _, r := range revisions() {
		all = append(all, r.workflow(means))
	}
	return all
}

// Workflow returns the workflow on the given means. It runs each session's own revision.
func Workflow(means Means) engine.Workflow { return Revisions(means).Run }

func (r revision) workflow(means Means) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		s := &session{
			rev:      r,
			run:      run,
			means:    means,
			caller:   r.Caller(run, means.Models),
			always:   map[string]bool{},
			answered: map[string]bool{},
		}
		s.costs().Register(run)
		return r.steps(s)
	}
}
