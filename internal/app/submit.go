package app

import (
	"context"
	"path/filepath"
	"time"

	"gatehouse/internal/app/inbox"
	"gatehouse/internal/workflow/planreview"
	"gatehouse/store"
)

// A Submission is a plan that a coding agent hands in through its hook.
type Submission struct {
	// Agent is its title, and Conversation its own id for the conversation.
	Agent, Conversation string
	Plan                string
	Check               bool
}

// A Submitted plan is stored, and waits for a person. Close it when the hook ends.
type Submitted struct {
	app    *App
	box    inbox.Box
	ticket inbox.Ticket
	// sign is not raised while another hook waits on the same round, as when a hook is installed twice.
	sign inbox.Sign
	// joined is true if that was so from the start. The other hook has then fetched a person.
	joined bool
}

func (a *App) inbox() inbox.Box { return inbox.Of(a.caller.Env) }

// Submit returns once the plan has a round that a person can open, and holds no session by then.
func (a *App) Submit(ctx context.Context, plan Submission) (*Submitted, error) {
	decoded, err := store.DecodeText("the plan", []byte(plan.Plan))
	if err != nil {
		return nil, err
	}
	plan.Plan = decoded.Text
	d := a.newDraft(a.Project())
	submitted := &Submitted{app: a, box: a.inbox(), ticket: inbox.Ticket{
		Session: d.id, Project: d.project.Root, Dir: d.dir,
		Agent: plan.Agent, Conversation: plan.Conversation, PlanDigest: planreview.Digest(plan.Plan), Since: time.Now(),
	}}
	created, err := submitted.findOrCreate(ctx, d, plan)
	if err == nil && created != nil {
		err = openFirstGate(ctx, created)
	}
	if err != nil {
		submitted.Close()
		return nil, err
	}
	return submitted, nil
}

func openFirstGate(ctx context.Context, s *Session) error {
	r, err := s.runAndRelease(ctx)
	if err == nil && r.Err != nil {
		return r.Err
	}
	return err
}

// findOrCreate returns nil if the plan has a round already.
func (s *Submitted) findOrCreate(ctx context.Context, d *draft, plan Submission) (*Session, error) {
	unlock, err := s.box.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	s.tidy(d)
	if left, found := s.sameTicket(d); found {
		left.Conversation = s.ticket.Conversation
		left.Since = s.ticket.Since
		s.ticket = left
		s.sign = s.box.Await(left.Session)
		s.joined = !s.sign.Raised()
		return nil, s.box.Put(s.ticket)
	}
	task := s.nextRound(ctx, d, &planreview.Input{
		Plan: plan.Plan, Name: plan.Agent + ", in " + filepath.Base(d.dir),
		Thread: "agent " + s.ticket.Thread(), Agent: plan.Agent, Check: plan.Check,
	})
	// The ticket comes first, so that a crash leaves no round that its plan cannot find again.
	s.sign = s.box.Await(d.id)
	if err := s.box.Put(s.ticket); err != nil {
		return nil, err
	}
	created, err := d.create(ctx, task)
	s.tidy(d)
	return created, err
}

// Session returns the id of the round.
func (s *Submitted) Session() string { return s.ticket.Session }

// Scratch returns a path that is the hook's to use.
func (s *Submitted) Scratch() string { return s.box.Scratch(s.ticket.Session) }

// NeedsScreen reports whether the hook should fetch a person: there is no verdict, nobody has
// the round open, and no other hook is seeing to that.
func (s *Submitted) NeedsScreen() bool {
	state, err := glance(s.ticket)
	return err == nil && !state.Over && !s.joined && !store.At(s.ticket.Project).Held(s.ticket.Session)
}

// Close says that the hook no longer waits. The round stays as it is.
func (s *Submitted) Close() { s.sign.Lower() }
