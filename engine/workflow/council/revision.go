package council

import (
	"fmt"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/policy"
	"gatehouse/store/format/madr"
)

// A revision holds all that picks a branch and is not in the journal. A session keeps
// the one that it began with, so the values of a released revision never change.
type revision struct {
	policy.Policy
	// steps is the top function.
	steps func(*session) (gates.Outcome, error)
	// fileName makes that of the record from its title.
	fileName func(title string) string

	approaches, seats bounds
	maxRounds         int
	// A round needs a position from firstQuorum members if it is the first, and otherwise from laterQuorum.
	firstQuorum, laterQuorum int
	// catalogue holds the built-in lenses. The journal has only the names of those that
	// the operator picks at a gate, so replay takes their order and briefs from here.
	catalogue []Lens
	// unresolved heads the findings, and so the summary, of a debate with no recommendation.
	unresolved string
	// standsFirst has the members' positions follow that heading at once.
	standsFirst bool

	// surveys has the repository read once, before the first round. Members and the facilitator
	// then have memberTurns and facilitatorTurns with the tools; 0 is as many as the policy gives.
	surveys                       bool
	memberTurns, facilitatorTurns int
	// asksOnce gives a member the operator's answers before its own question is put to them.
	asksOnce bool
	// record takes the decision, and the answer that gave it.
	record func(*session, decision, gates.Answer) madr.Record
	// leadsOn has each ending say what can be done next.
	leadsOn bool
}

// bounds include both ends.
type bounds struct{ least, most int }

func (b bounds) allows(n int) bool { return n >= b.least && n <= b.most }

func (b bounds) String() string { return fmt.Sprintf("%d to %d", b.least, b.most) }

// quorum takes the round's number, from 1.
func (r revision) quorum(round int) int {
	if round == 1 {
		return r.firstQuorum
	}
	return r.laterQuorum
}

// revisions are oldest first.
func revisions() []revision { return []revision{revision1(), revision2()} }

// latest is the revision that a new session gets.
func latest() revision {
	all := revisions()
	return all[len(all)-1]
}

// Revisions returns every revision of the workflow on the given models, oldest first.
func Revisions(models llm.Models) engine.Revisions {
	var all engine.Revisions
	for _, r := range revisions() {
		all = append(all, r.workflow(models))
	}
	return all
}

// Workflow returns the workflow on the given models. It runs each session's own revision.
func Workflow(models llm.Models) engine.Workflow { return Revisions(models).Run }

func (r revision) workflow(models llm.Models) engine.Workflow {
	return func(run *engine.Run) (gates.Outcome, error) {
		stored := storedInput{revision: r}
		if err := run.Input(&stored); err != nil {
			return gates.Outcome{}, err
		}
		s := &session{run: run, revision: r, caller: r.Caller(run, models), input: stored.Input}
		s.costs().Register(run)
		return r.steps(s)
	}
}
