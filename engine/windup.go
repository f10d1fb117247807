package engine

import (
	"context"
	"encoding/json"
)

// A session can be ended from outside its workflow: at the budget, or by being discarded.
// One that keeps finished work apart from the operator's files must hand it over first.
// So its workflow is run once more. It replays as far as the journal goes, and gets a
// WindUp in place of its first new work.

// The keys of the steps that say that a workflow needs this, and that it has been asked for.
const (
	windsUpKey = "winds-up"
	windUpKey  = "wind-up"
)

// A WindUp is the error that tells a workflow to come to its end. Message says why, for the operator.
type WindUp struct {
	Message string `json:"message"`
	// AtBudget is true for one that a higher budget takes back. Any other discards the session.
	AtBudget bool `json:"-"`
}

func (w WindUp) Error() string { return w.Message }

type windUpEntry struct {
	WindUp
	// seq is that of the record which asked for it.
	seq int
}

// NeedsWindUp says that the session is never to end without the workflow's last steps.
func NeedsWindUp(r *Run) error {
	_, err := Step(r, windsUpKey, func(context.Context) (bool, error) { return true, nil })
	return err
}

// BeginEnding says that the workflow has come to its last steps, which a WindUp does not stop.
func (r *Run) BeginEnding() { r.ending.Store(true) }

// WindsUp reports whether the session is to be ended with WindUp, and not with End.
func (s *Session) WindsUp() bool { return read(s, (*ledger).windsUp) }

// WindUp has the next run bring the session to its end. No run may be live.
func (s *Session) WindUp(message string) error {
	if read(s, func(l *ledger) bool { return l.windUp != nil }) {
		return nil
	}
	if open := read(s, (*ledger).open); open != nil {
		if err := s.append(withdrawRecord, open.key, struct{}{}); err != nil {
			return err
		}
	}
	value, err := json.Marshal(WindUp{Message: message})
	if err != nil {
		return err
	}
	return s.append(stepRecord, windUpKey, stepData{Value: value})
}

// woundUp returns the WindUp that stands in the way of new work, or nil.
func (r *Run) woundUp() error {
	asked := read(r.session, func(l *ledger) *windUpEntry { return l.windUp })
	if asked == nil || r.ending.Load() {
		return nil
	}
	return asked.WindUp
}

func (l *ledger) windsUp() bool {
	_, needed := l.steps[windsUpKey]
	return needed
}

func (l *ledger) askWindUp(seq int, value json.RawMessage) {
	l.windUp = &windUpEntry{seq: seq}
	_ = json.Unmarshal(value, &l.windUp.WindUp) // it ends the session, with or without a message
}
