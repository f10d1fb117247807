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
	// Since is when the agent last presented it.
	Since time.Time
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
			State: state, Agent: t.Agent, Dir: t.Dir, Since: t.Since,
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
	return agent + " has stopped waiting. What you say here reaches it if it presents this plan again, or a revision of it."
}

// reopenAnywhere is reopen for a session of this project, or for a waiting plan of any.
func (a *App) reopenAnywhere(ctx context.Context, id string, settings Settings, answer *gates.Answer) (*Session, error) {
	t, isPlan := a.inbox().Find(id)
	if !isPlan {
		return a.reopen(a.Project(), id, settings, answer)
	}
	if _, err := store.At(t.Project).Dir(id); err != nil {
		t.Project = a.Project().Root // it may have been renamed
	}
	if person := a.caller.Person; person != nil && person.AtTerminal() {
		a.callAway(ctx, t)
	}
	s, err := a.reopen(project.Locate(t.Project, a.caller.Env), id, settings, answer)
	if err == nil && !s.State().Over {
		s.noteWhoWaits()
	}
	return s, err
}

// noteWhoWaits warns of a round that an agent opened, and no longer waits on.
func (s *Session) noteWhoWaits() {
	box := s.app.inbox()
	if t, waits := box.Find(s.id); !waits {
		s.addNote("The agent has gone on to a later round, so nothing that you say here reaches it.")
	} else if !box.Awaited(s.id) {
		s.addNote(Unawaited(t.Agent))
	}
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

// Outside returns a look at what has happened around an agent's review since the last look: whether
// another process asks for the session, and any news of the agent. It is nil for any other session.
func (s *Session) Outside() func() (wanted bool, news string) {
	box := s.app.inbox()
	t, isPlan := box.Find(s.id)
	if !isPlan {
		return nil
	}
	wasAwaited := box.Awaited(s.id)
	return func() (bool, string) {
		if box.Wanted(s.id) {
			s.note = "The plan has moved to another screen, with all that you had typed."
			return true, ""
		}
		if box.Awaited(s.id) == wasAwaited {
			return false, ""
		}
		wasAwaited = !wasAwaited
		if wasAwaited {
			s.note = ""
			return false, t.Agent + " is waiting again."
		}
		s.note = Unawaited(t.Agent)
		return false, s.note
	}
}
