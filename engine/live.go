package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"gatehouse/gates"
)

// Live is a workflow running in the background. Its events queue without bound,
// so a slow screen never stalls a model call. Pictures of one lane, and of the
// board, are merged while they wait; no other event is merged or dropped.
type Live struct {
	session *Session
	stop    context.CancelFunc
	answers chan gates.Answer
	done    chan struct{}
	final   gates.State
	// editCheck is nil unless the workflow is at a gate that can be edited.
	editCheck atomic.Pointer[editCheckAt]

	mu     sync.Mutex
	ready  *sync.Cond
	events []gates.Event
	ended  bool
}

// Start runs the workflow on the session's files in dir, until it ends, fails
// or is stopped.
func (s *Session) Start(ctx context.Context, dir string, workflow Workflow) *Live {
	ctx, stop := context.WithCancel(ctx)
	l := &Live{session: s, stop: stop, answers: make(chan gates.Answer, 1), done: make(chan struct{})}
	l.ready = sync.NewCond(&l.mu)
	s.workIn(dir, l)
	go func() {
		defer stop()
		l.send(s.State().Usage)
		l.final = s.Confirm(l.drive(ctx, workflow))
		s.workIn(dir, nil)
		l.send(l.final)
		close(l.done)
	}()
	return l
}

// Events waits for events and returns those that are queued. The last event is
// a gates.State; after it, Events returns nil.
func (l *Live) Events() []gates.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.events) == 0 && !l.ended {
		l.ready.Wait()
	}
	events := l.events
	l.events = nil
	return events
}

// Answer offers an answer to the open gate. The engine looks at the disk before
// it takes one, so the gate may yet be withdrawn; the next events tell.
func (l *Live) Answer(a gates.Answer) error {
	if repeat, err := l.session.Vet(a); err != nil || repeat {
		return err
	}
	if err := l.vetEdit(a); err != nil {
		return err
	}
	select {
	case l.answers <- a:
		return nil
	default:
		return gates.Errorf("stale_answer", "this gate already has an answer")
	}
}

// Pause is Session.Pause.
func (l *Live) Pause() { l.session.Pause() }

// KeepUnsent saves half-typed text for a gate that is still open.
func (l *Live) KeepUnsent(gate string, u gates.Unsent) error {
	s := l.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if open := s.ledger.open(); open != nil && open.Gate.ID == gate {
		return s.saveUnsent(open.key, u)
	}
	return nil
}

// Stop cancels the calls in flight, leaves an open gate waiting, and returns the
// state that the run ended in.
func (l *Live) Stop() gates.State {
	l.stop()
	<-l.done
	return l.final
}

func (l *Live) send(e gates.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.ready.Signal()
	switch e := e.(type) {
	case gates.State:
		l.ended = true
	case gates.Board:
		l.events = slices.DeleteFunc(l.events, func(queued gates.Event) bool {
			_, board := queued.(gates.Board)
			return board
		})
	case gates.Lane:
		if i := l.outdatedBy(e); i >= 0 {
			l.events[i] = e
			return
		}
	}
	l.events = append(l.events, e)
}

// outdatedBy returns the place of the queued picture that lane may replace, or -1. Only
// a lane's latest picture gives way, or a call would overtake the one before it.
func (l *Live) outdatedBy(lane gates.Lane) int {
	for i, event := range slices.Backward(l.events) {
		queued, ok := event.(gates.Lane)
		if !ok || queued.Key != lane.Key {
			continue
		}
		if queued.Ended.IsZero() && lane.Ended.IsZero() {
			return i
		}
		break
	}
	return -1
}
