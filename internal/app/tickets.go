package app

import (
	"context"
	"slices"
	"time"

	"gatehouse/gates"
	"gatehouse/internal/app/inbox"
	"gatehouse/internal/workflow/planreview"
)

// This file finds what has gone before a plan that an agent hands in. All of it needs the inbox's lock.

// tidy brings the project's tickets up to date. A hook that was killed may have left some behind.
func (s *Submitted) tidy(d *draft) {
	for _, t := range s.box.Waiting() {
		_, err := d.project.Store().Dir(t.Session)
		switch isHere := err == nil; {
		case isHere && t.Project != d.project.Root:
			s.followMove(d, t)
		case isHere:
			s.dropForerunners(d, t)
		case t.Project == d.project.Root:
			s.box.Drop(t.Session)
		}
	}
}

// followMove is for a project that has been renamed. A copy's session is not this account's own.
func (s *Submitted) followMove(d *draft, t inbox.Ticket) {
	if round, dir := d.readRound(t.Session); round != nil {
		t.Project = d.project.Root
		t.Dir = dir
		_ = s.box.Put(t) // the new ticket's own write says what is wrong
	}
}

// dropForerunners keeps one that was finished after it was followed, since nobody has its last words yet.
func (s *Submitted) dropForerunners(d *draft, t inbox.Ticket) {
	for _, absorbed := range t.Absorbs {
		s.box.Drop(absorbed)
	}
	for _, followed := range t.Follows {
		if _, waits := s.box.Find(followed); waits && d.giveWay(followed, t.Session) {
			s.box.Drop(followed)
		}
	}
}

// sameTicket finds the round of this very plan, if the agent never heard its verdict. Another
// conversation gets it only once its own hook has gone, and never gets its approval.
func (s *Submitted) sameTicket(d *draft) (ticket inbox.Ticket, found bool) {
	for _, t := range s.box.Waiting() {
		if !t.SamePlan(s.ticket) {
			continue
		}
		round, _ := d.readRound(t.Session)
		switch {
		case round == nil || gaveWay(round):
		case round.State.Status != gates.Waiting && s.box.Overtaken(t):
		case t.Conversation == s.ticket.Conversation:
			return t, true
		case !s.box.Awaited(t.Session) && !mayBeApproved(round):
			ticket = t
			found = true
		}
	}
	return ticket, found
}

// mayBeApproved counts a round that is between two records, and may have its answer.
func mayBeApproved(r *planreview.Past) bool {
	if r.State.Over {
		return isApproved(r)
	}
	return r.State.Status != gates.Waiting
}

func isApproved(r *planreview.Past) bool {
	result, _ := planreview.ResultOf(r.State)
	return result.Verdict == planreview.Approved
}

// nextRound makes the plan follow the latest round that it may revise, and notes that on the ticket.
func (s *Submitted) nextRound(ctx context.Context, d *draft, input *planreview.Input) nextRound {
	task := nextRound{input: input}
	var since time.Time
	heard, _ := s.box.LastHeard(s.ticket.Thread())
	// After an approval that the agent has heard, its next plan is for other work.
	if round, _ := d.readRound(heard.Session); round != nil {
		since = heard.Since
		if !isApproved(round) {
			task.last = round
		}
	}
	for _, t := range slices.Backward(s.box.Waiting()) {
		round := s.unheardRound(ctx, d, t, input.Plan)
		switch {
		case round == nil:
			continue
		case t.Since.After(since):
			since = t.Since
			task.last = round
		case task.last != nil:
			task.late = append(task.late, round)
		}
		if round.State.Over {
			s.ticket.Absorbs = append(s.ticket.Absorbs, t.Session)
		} else {
			s.ticket.Follows = append(s.ticket.Follows, t.Session)
		}
	}
	return task
}

// unheardRound returns a ticket's round if no hook waits on it, and the plan may revise it. An agent
// that has been started afresh has a new conversation, so its plan is known by its words.
func (s *Submitted) unheardRound(ctx context.Context, d *draft, t inbox.Ticket, plan string) *planreview.Past {
	if t.Project != s.ticket.Project || t.Agent != s.ticket.Agent || s.box.Awaited(t.Session) {
		return nil
	}
	round, _ := d.readRound(t.Session)
	if round == nil || t.Conversation != s.ticket.Conversation && !round.Resembles(plan) {
		return nil
	}
	s.app.callAway(ctx, t)
	d.settle(ctx, round)
	round.Unheard = true
	return round
}
