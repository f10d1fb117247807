package engine

import (
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"gatehouse/gates"
	"gatehouse/store"
)

// A Session is a journal that this process holds.
type Session struct {
	id, dir string
	store   store.Store
	// Operator, if it is set, says who is answering.
	Operator func() string
	// Spare, if it is set, is asked before a rewind changes the file at a real path from one
	// text to another. An error leaves the file as it is, and is the reason that is given.
	Spare func(path, now, undone string) error
	// Sift, if it is set, takes the secrets out of an answer before it is journaled. It returns any warning.
	Sift func(gates.Gate, gates.Answer) (sifted gates.Answer, warning string)
	// RefuseEdit, if it is set, is asked about each edit of a text, before the workflow is.
	RefuseEdit func(was, text string) error
	// EstimateOf, if it is set, says about what a session that this one hands over to would spend, or gives nil.
	EstimateOf func(workflow string) *gates.Estimate
	pause      atomic.Bool

	mu      sync.Mutex
	journal *store.Journal
	ledger  *ledger
	// live is the run under way, if any, and announced counts the restorations that runs were told of.
	live      *Live
	announced int
	// knownUnsaved is true once Confirm has reported that the disk does not hold the session.
	knownUnsaved bool
}

// Create starts a session.
func Create(st store.Store, id string, h Header) (*Session, error) {
	journal, records, err := st.Create(id, h)
	if err != nil {
		return nil, err
	}
	return hold(st, id, journal, records)
}

// Open takes hold of a session that exists.
func Open(st store.Store, id string) (*Session, error) {
	journal, records, err := st.Open(id)
	if err != nil {
		return nil, err
	}
	return hold(st, id, journal, records)
}

func hold(st store.Store, id string, journal *store.Journal, records []store.Record) (*Session, error) {
	l, err := newLedger(records)
	if err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	return &Session{id: id, store: st, journal: journal, ledger: l}, nil
}

// Close lets go of the session, and restores its files first if need be. No run may be live.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var unsaved error
	if !s.knownUnsaved {
		unsaved = s.journal.Check()
	}
	return errors.Join(unsaved, s.journal.Close())
}

// Folder is Run.Folder.
func (s *Session) Folder() string { return s.journal.Dir() }

// End stops a session for good, wherever it stands. No run may be live.
func (s *Session) End(message string) error {
	return s.append(endRecord, "", gates.Outcome{Status: gates.Stopped, Message: message, Summary: message})
}

// Pause asks the workflow to open a gate at the next point where it can be steered.
func (s *Session) Pause() { s.pause.Store(true) }

// Header returns what the session was started with.
func (s *Session) Header() Header {
	return read(s, func(l *ledger) Header { return l.header })
}

// State returns where the session stands when nothing is running.
func (s *Session) State() gates.State {
	return read(s, func(l *ledger) gates.State { return l.state(s.id, false) })
}

// Vet checks an answer without changing anything. An answer that is already on
// record is a repeat, and no error.
func (s *Session) Vet(a gates.Answer) (repeat bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if g, answered := s.ledger.answered(a.Gate); answered {
		if repeats(a, *g.answer) {
			return true, nil
		}
		return false, gates.Errorf("stale_answer", "gate %s (%s) was answered differently, and stands until you rewind; `gatehouse resume %s` shows where the session is",
			a.Gate, g.Gate.Title, s.id)
	}
	if open := s.ledger.open(); open != nil {
		return false, open.Gate.Validate(a)
	}
	return false, gates.Errorf("stale_answer", "session %s has no open gate; `gatehouse resume %s` shows where it stands", s.id, s.id)
}

func read[T any](s *Session, from func(*ledger) T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return from(s.ledger)
}

// next returns the number that the next record will get.
func (s *Session) next() int { return read(s, func(*ledger) int { return s.journal.Next() }) }

func (s *Session) step(key string) (json.RawMessage, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, ok := s.ledger.steps[key]
	return e.value, ok
}

// gate returns the journaled gate at key.
func (s *Session) gate(key string) (gateEntry, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i, ok := s.ledger.gateAt[key]; ok {
		return s.ledger.gates[i], true
	}
	return gateEntry{}, false
}

func (s *Session) append(kind, key string, data any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announceRestoration()
	if err := s.inPlace(); err != nil && !paidFor(data) {
		return err
	}
	record, err := s.journal.Append(kind, key, data)
	if err != nil {
		return err
	}
	return s.ledger.add(record)
}
