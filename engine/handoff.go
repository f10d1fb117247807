package engine

import (
	"context"
	"errors"

	"gatehouse/gates"
	"gatehouse/store"
)

// errHandedOff ends a run that waits for another session.
var errHandedOff = errors.New("handed off")

// Delegated is how another session ended.
type Delegated struct {
	Session string        `json:"session"`
	Outcome gates.Outcome `json:"outcome"`
}

// Delegate has another workflow do part of the work, in a session of its own, and returns
// how that ended. Until it has, the run stops with State.Next set. What it spent counts
// as this session's too.
func Delegate(r *Run, key string, h gates.Handoff) (Delegated, error) {
	s := r.session
	defer func() { r.live.send(r.Usage()) }()
	return step(r, key, func(context.Context) (Delegated, *Spend, error) {
		handed := read(s, func(l *ledger) handoffEntry { return l.handoff })
		if handed.key != key {
			h.Session = store.NewID()
			if err := s.append(handoffRecord, key, h); err != nil {
				return Delegated{}, nil, err
			}
			return Delegated{}, nil, errHandedOff
		}
		child, err := Peek(s.store, handed.to.Session)
		if err != nil || !child.Over { // a child that cannot be read may not have been made yet
			return Delegated{}, nil, errHandedOff
		}
		spend := &Spend{Purpose: "The " + h.Workflow, Usage: child.Usage}
		return Delegated{Session: handed.to.Session, Outcome: child.Outcome}, spend, nil
	})
}

// HandOff records that a finished session's work goes on in another.
func (s *Session) HandOff(h gates.Handoff) error { return s.append(handoffRecord, "", h) }
