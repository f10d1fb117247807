package app

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"gatehouse/gates"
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
		s.ticket.Session = left.Session
		s.sign = s.box.Await(left.Session)
		return nil, s.box.Put(s.ticket)
	}
	input := &planreview.Input{
		Plan: plan.Plan, Name: plan.Agent + ", in " + filepath.Base(d.dir),
		Thread: "agent " + s.ticket.Thread(), Agent: plan.Agent, Check: plan.Check,
	}
	last := s.lastRound(ctx, d)
	if last != nil {
		s.ticket.Follows = last.State.Session
	}
	// The ticket comes first, so that a crash leaves no round that its plan cannot find again.
	s.sign = s.box.Await(d.id)
	if err := s.box.Put(s.ticket); err != nil {
		return nil, err
	}
	created, err := d.create(ctx, nextRound{input: input, last: last})
	s.tidy(d)
	return created, err
}

// tidy drops the tickets of this folder that have no round, or whose round another has followed.
// A hook that was killed may have left some.
func (s *Submitted) tidy(d *draft) {
	for _, t := range s.box.Waiting() {
		if t.Dir != d.dir {
			continue
		}
		if _, err := d.project.Store().Dir(t.Session); err != nil {
			s.box.Drop(t.Session)
			continue
		}
		if _, waits := s.box.Find(t.Follows); waits && d.giveWay(t.Follows, t.Session) {
			s.box.Drop(t.Follows)
		}
	}
}

// sameTicket finds the round of this very plan, if the agent never heard its verdict. Another
// conversation gets it only once its own hook has gone, and never gets its approval.
func (s *Submitted) sameTicket(d *draft) (inbox.Ticket, bool) {
	for _, t := range slices.Backward(s.box.Waiting()) {
		if !t.SamePlan(s.ticket) {
			continue
		}
		round := d.readRound(t.Session)
		if round == nil || gaveWay(round) {
			continue
		}
		if t.Conversation == s.ticket.Conversation || !s.box.Awaited(t.Session) && !mayBeApproved(round) {
			return t, true
		}
	}
	return inbox.Ticket{}, false
}

// mayBeApproved counts a round that is between two records, and may have its answer.
func mayBeApproved(r *planreview.Past) bool {
	result, decided := planreview.ResultOf(r.State)
	if decided {
		return result.Verdict == planreview.Approved
	}
	return r.State.Status != gates.Waiting
}

// lastRound returns the round that the plan revises, or nil. After an approval that the agent
// has heard, its next plan is for other work.
func (s *Submitted) lastRound(ctx context.Context, d *draft) *planreview.Past {
	for _, t := range slices.Backward(s.box.Waiting()) {
		if t.Thread() != s.ticket.Thread() || s.box.Awaited(t.Session) {
			continue
		}
		s.app.callAway(ctx, t)
		if round := d.readRound(t.Session); round != nil {
			round.Unheard = true
			return round
		}
	}
	heard, _ := s.box.LastHeard(s.ticket.Thread())
	round := d.readRound(heard.Session)
	if round == nil {
		return nil
	}
	if result, _ := planreview.ResultOf(round.State); result.Verdict == planreview.Approved {
		return nil
	}
	return round
}

// Session returns the id of the round.
func (s *Submitted) Session() string { return s.ticket.Session }

// Scratch returns a path that is the hook's to use.
func (s *Submitted) Scratch() string { return s.box.Scratch(s.ticket.Session) }

// NeedsScreen reports whether the hook should fetch a person: there is no verdict, nobody has
// the round open, and no other hook is seeing to that.
func (s *Submitted) NeedsScreen() bool {
	state, err := glance(s.ticket)
	return err == nil && !state.Over && s.sign.Raised() && !store.At(s.ticket.Project).Held(s.ticket.Session)
}

// Close says that the hook no longer waits. The round stays as it is.
func (s *Submitted) Close() { s.sign.Lower() }
