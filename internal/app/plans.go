package app

import (
	"context"
	"time"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/inbox"
	"gatehouse/internal/app/project"
	"gatehouse/store"
)

// This file is the operator's side of the plans that agents hand in.

// A WaitingPlan has no verdict yet. It may be from any of the account's projects.
type WaitingPlan struct {
	gates.State
	// Agent is its title, and Dir is where it works.
	Agent, Dir string
	// Awaited is false once the agent's hook has gone.
	Awaited bool
	// OnScreen is true while another process has it open.
	OnScreen bool
}

// WaitingPlans returns them oldest first.
func (a *App) WaitingPlans() []WaitingPlan {
	box := a.inbox()
	var plans []WaitingPlan
	for _, t := range box.Waiting() {
		state, err := glance(t)
		if err != nil || state.Over {
			continue
		}
		plans = append(plans, WaitingPlan{
			State: state, Agent: t.Agent, Dir: t.Dir,
			Awaited: box.Awaited(t.Session), OnScreen: store.At(t.Project).Held(t.Session),
		})
	}
	return plans
}

func glance(t inbox.Ticket) (gates.State, error) {
	return engine.Glance(store.At(t.Project), t.Session)
}

// Unawaited says what becomes of a verdict on a plan whose hook has gone.
func Unawaited(agent string) string {
	return agent + " has stopped waiting. What you say here reaches it when it next presents a plan."
}

// reopenAnywhere is reopen for a session of this project, or for a waiting plan of any.
func (a *App) reopenAnywhere(ctx context.Context, id string, settings Settings, answer *gates.Answer) (*Session, error) {
	t, isPlan := a.inbox().Find(id)
	if !isPlan {
		return a.reopen(a.Project(), id, settings, answer)
	}
	if person := a.caller.Person; person != nil && person.AtTerminal() {
		a.callAway(ctx, t)
	}
	s, err := a.reopen(project.Locate(t.Project, a.caller.Env), id, settings, answer)
	if err == nil && !s.State().Over && !a.inbox().Awaited(id) {
		s.addNote(Unawaited(t.Agent))
	}
	return s, err
}

// yieldTime is how long a screen gets to save what was typed, and to let go.
const yieldTime = 3 * time.Second

// callAway has any screen that shows a plan's gate let go of it. A popup may be where nobody
// can see it. One at which models are at work, or which has the operator's editor open, keeps it.
func (a *App) callAway(ctx context.Context, t inbox.Ticket) {
	st := store.At(t.Project)
	if !st.Held(t.Session) {
		return
	}
	defer a.inbox().Want(t.Session).Lower()
	ctx, cancel := context.WithTimeout(ctx, yieldTime)
	defer cancel()
	for st.Held(t.Session) && ctx.Err() == nil {
		time.Sleep(pollTime / 10)
	}
}

// Wanted returns a test of whether another process asks for the session. It is nil unless one could.
func (s *Session) Wanted() func() bool {
	if !fromAgent(s.held.Header()) {
		return nil
	}
	box := s.app.inbox()
	return func() bool {
		wanted := box.Wanted(s.id)
		if wanted {
			s.note = "The plan has moved to another screen, with all that you had typed."
		}
		return wanted
	}
}
