package review

import (
	"context"
	"errors"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/gates"
)

// An Opinion is what one seat made of some work that it saw once.
type Opinion struct {
	Seat  string `json:"seat"`
	Model string `json:"model"`
	// Examined is the seat's own account of what it tried.
	Examined string `json:"examined"`
	// Failure says why it gave no verdict. It may have found something all the same.
	Failure string  `json:"failure"`
	Found   []Found `json:"found"`
}

// Checker returns the seat's name as the operator reads it.
func (o Opinion) Checker() string { return seatLabel(o.Seat) }

// Found is a fault as a seat reported it, after code has confirmed its quote and its places.
type Found struct {
	Grade       Grade          `json:"grade"`
	Issue       string         `json:"issue"`
	Quote       string         `json:"quote"`
	Places      []repo.Passage `json:"places"`
	Unconfirmed string         `json:"unconfirmed"`
	// SameAs is the id of a finding in the notes that it says it repeats, or "".
	SameAs string `json:"same_as"`
}

// Once has each seat look at work that nobody here can mend, and needs no Ledger. Whatever
// goes wrong with a model or its service is that seat's Failure, and the session goes on.
func (c Check) Once(caller agent.Caller, subject Subject) ([]Opinion, error) {
	c.Ledger = &Ledger{}
	h := c.begin(caller, subject, Baseline{})
	h.round++
	return engine.Step(caller.Run, h.roundKey()+"/opinions", func(context.Context) ([]Opinion, error) {
		return engine.Parallel(len(h.Panel), func(i int) (Opinion, error) { return h.opinionOf(h.Panel[i]) })
	})
}

func (h *hearing) opinionOf(s verify.Seat) (Opinion, error) {
	if absent, isAbsent := h.caller.Models.For(s.Tier).(llm.Unavailable); isAbsent {
		return Opinion{Seat: s.Name, Failure: absent.Err.Error()}, nil
	}
	result, err := agent.Do(h.caller, h.task(assignment{seat: s}))
	if isTheModels(err) {
		return Opinion{Seat: s.Name, Failure: err.Error()}, nil
	}
	if err != nil {
		return Opinion{}, err
	}
	v := result.Value
	o := Opinion{Seat: s.Name, Model: result.Model, Examined: v.Examined}
	if v.Verdict == couldNotCheck {
		o.Failure = "it could not check the work: " + v.Examined
	}
	for _, r := range v.Findings {
		found := Found{Grade: r.Grade, Issue: r.Issue, Quote: r.Quote, Places: r.Confirmed, Unconfirmed: r.Unconfirmed}
		if !strings.EqualFold(r.SameAs, none) {
			found.SameAs = strings.TrimSpace(r.SameAs)
		}
		o.Found = append(o.Found, found)
	}
	return o, nil
}

// isTheModels is false for what must stop the run: a quit, a spent budget, a journal that cannot be written.
func isTheModels(err error) bool {
	if err == nil {
		return false
	}
	_, isFault := errors.AsType[*llm.Fault](err)
	return isFault || agent.Unusable(err) || gates.AsError(err, "").Code == "budget_unpriced"
}
