package app

import (
	"context"
	"errors"

	"gatehouse/engine"
	"gatehouse/engine/workflow/detail"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
)

// Some sessions need a thing to themselves: a solve its tree, and a detail the name of a file that
// is yet to be written. A session on disk is its claim, so the last look at the others and the
// making of the new one happen under one lock.

// errNameTaken has the task opened again, to pick another name.
var errNameTaken = errors.New("another session has just taken the name")

func (d *draft) claimAndRecord(ctx context.Context, w Workflow, o opening) (*Session, error) {
	if o.claim == nil {
		return d.record(w, o)
	}
	unlock, err := d.project.Store().Lock(ctx, "new sessions")
	if err != nil {
		return nil, d.cannotStart(err)
	}
	defer unlock()
	if err := o.claim(); err != nil {
		return nil, err
	}
	return d.record(w, o)
}

// unfinishedHere returns the workflow's unfinished sessions that this account started in the draft's folder.
func (d *draft) unfinishedHere(workflow string) ([]rival, error) {
	all, err := history.List(d.project.Store())
	if err != nil {
		return nil, err
	}
	var rivals []rival
	for _, state := range history.Unfinished(all) {
		if state.Workflow != workflow {
			continue
		}
		header, err := engine.HeaderOf(d.project.Store(), state.Session)
		if err != nil {
			continue // it has just been removed
		}
		at, err := d.app.locate(d.project, state.Session, header)
		if err == nil && at.ours && at.dir == d.dir {
			rivals = append(rivals, rival{State: state, header: header})
		}
	}
	return rivals, nil
}

// A rival is a session that may have a claim on what a new one wants.
type rival struct {
	gates.State
	header engine.Header
}

// researchClaimed reports whether another session is going to write a stage1 file. One with
// the same task that is not running has been given up, and does not keep the name.
func (d *draft) researchClaimed(rel, task string) bool {
	rivals, _ := d.unfinishedHere(Detail{}.workflow()) // at worst, the later write is refused
	for _, r := range rivals {
		var input detail.Input
		if decodeInput(r.header.Input, &input) != nil || input.Stage1 != rel {
			continue
		}
		if r.Status == gates.Running || input.Task != task {
			return true
		}
	}
	return false
}

// claimResearch makes sure that the name which was picked for a new stage1 file is still free.
func (d *draft) claimResearch(input *detail.Input) func() error {
	if exists(d.own(input.Stage1).path) {
		return nil
	}
	return func() error {
		if exists(d.own(input.Stage1).path) || d.researchClaimed(input.Stage1, input.Task) {
			return errNameTaken
		}
		return nil
	}
}
