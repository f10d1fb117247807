package app

import (
	"context"
	"slices"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/internal/app/project"
	"gatehouse/internal/workflow/planreview"
)

// Each round of a review is a session. This file leads from one round to the next.

// lastRound returns the latest round that a plan may revise in the draft's folder, or nil.
func (d *draft) lastRound(next planreview.Input) *planreview.Past {
	states, _ := history.List(d.project.Store()) // at worst, the review starts from its first round
	var last *planreview.Past
	for _, state := range states {
		if state.Workflow != (Review{}).workflow() {
			continue
		}
		round, dir := d.readRound(state.Session)
		if round == nil || dir != d.dir || round.Input.Thread != next.Thread {
			continue
		}
		if next.Thread == pipedThread && !round.Resembles(next.Plan) {
			continue
		}
		// A round that gave way was written to after the one that took its place.
		if last == nil || round.Input.Round() > last.Input.Round() || gaveWay(last) && !gaveWay(round) {
			last = round
		}
	}
	return last
}

// readRound returns a session of the project, and the folder that it works in. The round is nil
// if it cannot be read, or came with a clone.
func (d *draft) readRound(id string) (round *planreview.Past, dir string) {
	header, err := engine.BareHeader(d.project.Store(), id)
	if err != nil {
		return nil, ""
	}
	at, err := d.app.locate(d.project, id, header)
	round = &planreview.Past{Store: d.project.Store()}
	if err != nil || !at.ours || decodeInput(header.Input, &round.Input) != nil {
		return nil, ""
	}
	if round.State, err = engine.Peek(d.project.Store(), id); err != nil {
		return nil, ""
	}
	return round, at.dir
}

func gaveWay(r *planreview.Past) bool { return r.State.Status == gates.Stopped }

// isOpenFor reports whether a round is unfinished, and is all that a new one with this input would be.
func isOpenFor(r *planreview.Past, next planreview.Input) bool {
	lacksCheck := next.Check && !r.Input.Check
	return !r.State.Over && !lacksCheck && r.Showed(next.Plan)
}

// giveWay ends a round that has no verdict, now that the next has its comments, and reports whether
// it has ended so. One that is open on somebody's screen stays theirs to finish.
func (d *draft) giveWay(round, next string) bool {
	if state, err := engine.Glance(d.project.Store(), round); err != nil || state.Over {
		return state.Status != gates.Done
	}
	s, err := d.app.hold(d.project, round)
	if err != nil {
		return false
	}
	defer s.held.Close()
	return !s.State().Over && s.held.End("Session "+next+" took this round's place, and has its comments.") == nil
}

// settle brings a round that was not over up to date, and records a verdict that it had been given.
func (d *draft) settle(ctx context.Context, round *planreview.Past) {
	if round.State.Over {
		return
	}
	if state, err := d.app.recordVerdict(ctx, d.project, round.State.Session); err == nil {
		round.State = state
	}
}

// recordVerdict returns where a round stands. If its app was killed between the verdict and the
// ending, it first records that. It calls no model, and starts no session that the verdict asks for.
func (a *App) recordVerdict(ctx context.Context, p project.Project, id string) (gates.State, error) {
	state, err := engine.Peek(p.Store(), id)
	if err != nil || !slices.Contains([]gates.Status{gates.Interrupted, gates.Failed}, state.Status) || state.Over {
		return state, err
	}
	if !planreview.Decided(engine.AnsweredIn(p.Store(), id)) {
		return state, nil
	}
	s, err := a.reopen(p, id, Settings{}, nil)
	if err != nil {
		return state, nil //nolint:nilerr // whoever has just taken hold of it records the ending
	}
	e, err := s.advanceAlone(ctx)
	return e.State, s.release(err)
}
