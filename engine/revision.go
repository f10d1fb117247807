package engine

import (
	"cmp"

	"gatehouse/gates"
)

// Revisions holds every revision of one workflow, from revision 1 on. A journal replays
// only on the steps that wrote it, so a session keeps the revision that it began with.
type Revisions []Workflow

// Latest returns the number of the revision that a new session gets.
func (all Revisions) Latest() int { return len(all) }

// For returns the revision that a session began with.
func (all Revisions) For(h Header) (Workflow, error) {
	revision := cmp.Or(h.Revision, 1)
	switch {
	case revision < 1:
		return nil, gates.Errorf("journal_damaged", "the session's first record gives revision %d of %s, and revisions start at 1", revision, h.Workflow)
	case revision > all.Latest():
		return nil, gates.Errorf(codeTooNew, "the session began with revision %d of %s, and this gatehouse runs up to revision %d; upgrade gatehouse",
			revision, h.Workflow, all.Latest())
	}
	return all[revision-1], nil
}

// Run is the Workflow that runs whichever revision the session began with.
func (all Revisions) Run(r *Run) (gates.Outcome, error) {
	workflow, err := all.For(r.session.Header())
	if err != nil {
		return gates.Outcome{}, err
	}
	return workflow(r)
}
