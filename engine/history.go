package engine

import (
	"encoding/json"
	"fmt"
	"time"

	"gatehouse/gates"
	"gatehouse/store"
)

// A Moment is one record of a session, for reading. Only the fields of its type are set.
type Moment struct {
	Time      time.Time
	Type, Key string
	// Value is a step's result, and Spend is set if the step was a call.
	Value json.RawMessage
	Spend *Spend
	Gate  *gates.Gate
	// Answer is set for an answer, and Text says what any other record did.
	Answer  *gates.Answer
	Text    string
	Aside   *gates.Aside
	Outcome *gates.Outcome
	// Void is true for a record that a restart or a rewind has set aside.
	Void bool
}

// Peek returns the state of a session without taking hold of it.
func Peek(st store.Store, id string) (gates.State, error) {
	_, state, err := peek(st, id)
	return state, err
}

// Glance is Peek without a gate's views or an ending's result. It reads only the
// session's summary, and makes that again if the journal has changed since.
func Glance(st store.Store, id string) (gates.State, error) {
	state, err := store.Summary(st, id, func() (gates.State, error) {
		state, err := Peek(st, id)
		return abridged(state), err
	})
	// Whether a process holds the session is not in the journal, so the summary may be out of date on that.
	if state.Status == gates.Running || state.Status == gates.Interrupted {
		state.Status = gates.Interrupted
		if st.Held(id) {
			state.Status = gates.Running
		}
	}
	return state, err
}

func abridged(s gates.State) gates.State {
	s.Outcome = gates.Outcome{Status: s.Outcome.Status, Message: s.Outcome.Message, Verdict: s.Outcome.Verdict}
	if s.Gate != nil {
		s.Gate = &gates.Gate{ID: s.Gate.ID, Kind: s.Gate.Kind, Title: s.Gate.Title, Why: s.Gate.Why}
	}
	return s
}

// HeaderOf returns what a session was started with, without taking hold of it.
func HeaderOf(st store.Store, id string) (Header, error) {
	var h Header
	records, err := st.Read(id)
	if err != nil {
		return h, err
	}
	err = json.Unmarshal(records[0].Data, &h)
	return h, err
}

// BareHeader is HeaderOf at the cost of one line. It does not notice damage further on.
func BareHeader(st store.Store, id string) (Header, error) {
	var h Header
	first, err := st.First(id)
	if err != nil {
		return h, err
	}
	err = json.Unmarshal(first.Data, &h)
	return h, err
}

func peek(st store.Store, id string) ([]store.Record, gates.State, error) {
	l, records, err := readLedger(st, id)
	if err != nil {
		return nil, gates.State{}, err
	}
	return records, l.state(id, st.Held(id)), nil
}

func readLedger(st store.Store, id string) (*ledger, []store.Record, error) {
	records, err := st.Read(id)
	if err != nil {
		return nil, nil, err
	}
	l, err := newLedger(records)
	return l, records, err
}

// History returns all that has happened in a session, voided work included,
// without taking hold of it.
func History(st store.Store, id string) ([]Moment, gates.State, error) {
	records, state, err := peek(st, id)
	if err != nil {
		return nil, state, err
	}
	moments := make([]Moment, len(records))
	for i, r := range records {
		moments[i] = momentOf(r)
		if r.Type == voidRecord {
			for voided := max(decoded[voidData](r).From-1, 0); voided < i; voided++ {
				moments[voided].Void = true
			}
		}
	}
	return moments, state, nil
}

func momentOf(r store.Record) Moment {
	m := Moment{Time: r.Time, Type: r.Type, Key: r.Key}
	switch r.Type {
	case stepRecord:
		d := decoded[stepData](r)
		m.Value = d.Value
		m.Spend = d.Usage
	case gateRecord:
		m.Gate = new(decoded[gateData](r).Gate)
		m.Text = m.Gate.Title
	case answerRecord:
		m.Answer = new(decoded[gates.Answer](r))
		m.Answer.At = r.Time
	case writeRecord:
		m.Text = decoded[writeData](r).Path
	case failRecord:
		m.Text = decoded[failData](r).Message
	case endRecord:
		m.Outcome = new(decoded[gates.Outcome](r))
		m.Text = m.Outcome.Message
	case asideRecord:
		d := decoded[asideData](r)
		m.Aside = &d.Aside
		m.Spend = &d.Usage
	case undoRecord:
		m.Text = decoded[undoData](r).String()
	case handoffRecord:
		h := decoded[gates.Handoff](r)
		m.Text = h.Workflow + " session " + h.Session
	case voidRecord:
		m.Text = fmt.Sprintf("records from %d on no longer count", decoded[voidData](r).From)
	case budgetRecord:
		m.Text = string(r.Data)
	}
	return m
}

// decoded returns the data of a record that a ledger has taken.
func decoded[T any](r store.Record) T {
	var data T
	_ = json.Unmarshal(r.Data, &data) // it has been decoded once already
	return data
}
