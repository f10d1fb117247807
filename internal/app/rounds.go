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

// A pastRound is a review's session as it was found.
type pastRound struct {
	input planreview.Input
	state gates.State
	// unheard is true if its verdict never reached the agent that was to get it.
	unheard bool
}

// lastRound returns the latest round of a thread in the draft's folder, or nil.
func (d *draft) lastRound(thread string) *pastRound {
	states, _ := history.List(d.project.Store()) // at worst, the review starts from its first round
	var last *pastRound
	for _, state := range states {
		if state.Workflow != (Review{}).workflow() {
			continue
		}
		round := d.readRound(state.Session)
		if round == nil || round.input.Thread != thread {
			continue
		}
		// A round that gave way was written to after the one that took its place.
		if last == nil || round.input.Round() > last.input.Round() || last.gaveWay() && !round.gaveWay() {
			last = round
		}
	}
	return last
}

// readRound returns nil for a session that cannot be read, works elsewhere, or came with a clone.
func (d *draft) readRound(id string) *pastRound {
	header, err := engine.HeaderOf(d.project.Store(), id)
	if err != nil {
		return nil
	}
	at, err := d.app.locate(d.project, id, header)
	if err != nil || !at.ours || at.dir != d.dir {
		return nil
	}
	var round pastRound
	if decodeInput(header.Input, &round.input) != nil {
		return nil
	}
	if round.state, err = engine.Peek(d.project.Store(), id); err != nil {
		return nil
	}
	return &round
}

func (r *pastRound) gaveWay() bool { return r.state.Status == gates.Stopped }

// isOpenFor reports whether the round is unfinished, and is all that a new one with this input would be.
func (r *pastRound) isOpenFor(next planreview.Input) bool {
	lacksCheck := next.Check && !r.input.Check
	return !r.state.Over && !lacksCheck && planreview.RoundOf(r.input, r.state).Showed(next.Plan)
}

// leadTo tells the next round of this one, and passes on whatever the plan's author has not heard.
func (r *pastRound) leadTo(ctx context.Context, d *draft, next *planreview.Input) {
	if state, err := d.app.recordVerdict(ctx, d.project, r.state.Session); err == nil {
		r.state = state
	}
	round := planreview.RoundOf(r.input, r.state)
	next.Earlier = &round
	if r.state.Over {
		if r.unheard {
			next.Unsent = round.AsUnsent()
		}
		return
	}
	next.Unsent = engine.Unheard(d.project.Store(), r.state.Session)
	if neverOpened := r.state.Gate == nil && next.Unsent.Empty(); neverOpened {
		next.Unsent = r.input.Unsent
	}
	round.Comments = gates.Answer{Text: next.Unsent.Text, Comments: next.Unsent.Comments}.AsComments()
	// What matters is how the plan differs from the last that the operator had something to say about.
	passedOver := len(round.Comments) == 0 && r.input.Earlier != nil
	if passedOver || round.Showed(next.Plan) {
		next.Earlier = r.input.Earlier
	}
}

// giveWay ends a round that has no verdict, now that another has its comments. One that is open
// on somebody's screen stays theirs to finish.
func (r *pastRound) giveWay(d *draft) {
	if r.state.Over {
		return
	}
	s, err := d.app.hold(d.project, r.state.Session)
	if err != nil {
		return
	}
	defer s.held.Close()
	if !s.State().Over {
		_ = s.held.End("Session " + d.id + " took this round's place, and has its comments.") // or else it stays in the list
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
