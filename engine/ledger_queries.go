package engine

import (
	"fmt"
	"slices"

	"gatehouse/gates"
)

// frontier returns the workflow's latest gate, open or answered, and the zero entry if there is none.
func (l *ledger) frontier() gateEntry {
	for _, g := range slices.Backward(l.gates) {
		if g.Watch != budgetWatch {
			return g
		}
	}
	return gateEntry{}
}

func (l *ledger) lastGate() *gateEntry {
	if len(l.gates) == 0 {
		return nil
	}
	return &l.gates[len(l.gates)-1]
}

// open returns the gate that waits, or nil.
func (l *ledger) open() *gateEntry {
	if last := l.lastGate(); last != nil && last.answer == nil {
		return last
	}
	return nil
}

func (l *ledger) openAt(key string) (*gateEntry, error) {
	open := l.open()
	if open == nil || open.key != key {
		return nil, fmt.Errorf("the gate %q is not open", key)
	}
	return open, nil
}

// answered returns the gate with this id, if it has an answer.
func (l *ledger) answered(id string) (gateEntry, bool) {
	for _, g := range l.gates {
		if g.Gate.ID == id && g.answer != nil {
			return g, true
		}
	}
	return gateEntry{}, false
}

func (l *ledger) comments() []gates.Comment {
	var all []gates.Comment
	for _, g := range l.gates {
		if g.answer != nil {
			all = append(all, g.answer.Comments...)
		}
	}
	return all
}

// state says where the session stands. held is whether some process has hold of it.
func (l *ledger) state(id string, held bool) gates.State {
	s := gates.State{
		Session:  id,
		Workflow: l.header.Workflow,
		Title:    l.header.Title,
		Updated:  l.updated,
		Status:   gates.Interrupted,
		Files:    slices.Clone(l.files),
		Usage:    l.usage,
		Parent:   l.header.Parent,
		Next:     l.handoff.to,
	}
	switch open := l.open(); {
	case l.outcome != nil:
		s.Status = l.outcome.Status
		s.Over = true
		s.Outcome = *l.outcome
		s.Files = append(s.Files, l.outcome.Files...)
		if s.Status == gates.Failed {
			s.Err = &gates.Error{Code: l.outcome.Code, Message: l.outcome.Message}
		}
	case l.failure != nil:
		s.Status = gates.Failed
		s.Err = l.failure
	case open != nil:
		s.Status = gates.Waiting
		s.Gate = new(open.Gate)
	case held:
		s.Status = gates.Running
	}
	return s
}
