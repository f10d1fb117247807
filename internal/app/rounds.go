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

// lastRound returns the latest round of a thread in the draft's folder, or nil.
func (d *draft) lastRound(thread string) *planreview.Past {
	states, _ := history.List(d.project.Store()) // at worst, the review starts from its first round
	var last *planreview.Past
	for _, state := range states {
		if state.Workflow != (Review{}).workflow() {
			continue
		}
		round := d.readRound(state.Session)
		if round == nil || round.Input.Thread != thread {
			continue
		}
		// A round that gave way was written to after the one that took its place.
		if last == nil || round.Input.Round() > last.Input.Round() || gaveWay(last) && !gaveWay(round) {
			last = round
		}
	}
	return last
}

// readRound returns nil for a session that cannot be read, works elsewhere, or came with a clone.
func (d *draft) readRound(id string) *planreview.Past {
	header, err := engine.HeaderOf(d.project.Store(), id)
	if err != nil {
		return nil
	}
	at, err := d.app.locate(d.project, id, header)
	if err != nil || !at.ours || at.dir != d.dir {
		return nil
	}
	round := planreview.Past{Store: d.project.Store()}
	if decodeInput(header.Input, &round.Input) != nil {
		return nil
	}
	if round.State, err = engine.Peek(d.project.Store(), id); err != nil {
		return nil
	}
	return &round
}

func gaveWay(r *planreview.Past) bool { return r.State.Status == gates.Stopped }

// isOpenFor reports whether a round is unfinished, and is all that a new one with this input would be.
func isOpenFor(r *planreview.Past, next planreview.Input) bool {
	lacksCheck := next.Check && !r.Input.Check
	return !r.State.Over && !lacksCheck && r.Showed(next.Plan)
}

// giveWay ends a round that has no verdict, now that the next has its comments, and reports whether
// it is over. One that is open on somebody's screen stays theirs to finish.
func (d *draft) giveWay(round, next string) bool {
	if state, err := engine.Glance(d.project.Store(), round); err != nil || state.Over {
		return true
	}
	s, err := d.app.hold(d.project, round)
	if err != nil {
		return false
	}
	defer s.held.Close()
	return s.State().Over || s.held.End("Session "+next+" took this round's place, and has its comments.") == nil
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
