package engine

import (
	"cmp"
	"encoding/json"
	"slices"

	"gatehouse/gates"
)

// An Estimator says about what a workflow will spend up to its next gate. It is asked only
// when a gate opens for the first time, so replay never depends on it. nil stands for nothing.
type Estimator interface {
	// Opening is for the work before the first gate.
	Opening() *gates.Estimate
	// Choices is for the gate under key, by the ids of its choices.
	Choices(key string, gate gates.Gate) map[string]*gates.Estimate
	// Starts names the workflows that a choice hands over to, by the ids of the gate's choices.
	Starts(key string, gate gates.Gate) map[string][]string
}

// A PaidCall is a step that cost something.
type PaidCall struct {
	Key    string
	Usage  gates.Usage
	Result json.RawMessage
}

// callsRemembered bounds the work of an estimate in a long session.
const callsRemembered = 300

// LatestCalls returns the session's last few hundred, oldest first, with those that a restart or
// a rewind has set aside. They differ in replay, so they may never pick a branch.
func (r *Run) LatestCalls() []PaidCall {
	return read(r.session, func(l *ledger) []PaidCall { return slices.Clone(l.latestCalls) })
}

func (l *ledger) rememberCall(call PaidCall) {
	l.latestCalls = append(l.latestCalls, call)
	l.latestCalls = l.latestCalls[max(len(l.latestCalls)-callsRemembered, 0):]
	l.callsSinceAnswer += call.Usage.Calls
}

// estimated returns the gate with an estimate on each choice that spends.
func (r *Run) estimated(key string, d gateData) gateData {
	if r.Estimator == nil {
		return d
	}
	var estimates map[string]*gates.Estimate
	if d.Watch == budgetWatch {
		estimates = map[string]*gates.Estimate{raiseBudget: r.restOfTheWork()}
	} else {
		estimates = r.Estimator.Choices(key, d.Gate)
	}
	d.Gate.Choices = slices.Clone(d.Gate.Choices)
	starts := r.Estimator.Starts(key, d.Gate)
	for i := range d.Gate.Choices {
		choice := &d.Gate.Choices[i]
		choice.Estimate = estimates[choice.ID]
		for _, workflow := range starts[choice.ID] {
			choice.Estimate = inTurn(choice.Estimate, r.session.estimateOf(workflow))
		}
	}
	return d
}

// Then returns the workflow that starts unasked once this one is done, or "".
func (r *Run) Then() string { return r.session.Header().Then }

func (s *Session) estimateOf(workflow string) *gates.Estimate {
	if s.EstimateOf == nil {
		return nil
	}
	return s.EstimateOf(workflow)
}

// inTurn adds up two pieces of work. Its cost is known only if both are.
func inTurn(a, b *gates.Estimate) *gates.Estimate {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	e := &gates.Estimate{Calls: a.Calls + b.Calls, Tokens: a.Tokens + b.Tokens, Seconds: a.Seconds + b.Seconds}
	if a.CostUSD != nil && b.CostUSD != nil {
		e.CostUSD = new(*a.CostUSD + *b.CostUSD)
	}
	return e
}

// restOfTheWork is what the last answer was to set off, less the calls that it has had.
// The budget has stopped a call, so at least one is left.
func (r *Run) restOfTheWork() *gates.Estimate {
	last := read(r.session, (*ledger).frontier)
	made := read(r.session, func(l *ledger) int { return l.callsSinceAnswer })
	opening := r.Estimator.Opening()
	switch chosen := last.chosenEstimate(); {
	case chosen != nil:
		return part(*chosen, chosen.Calls-made)
	case opening == nil:
		return nil
	case last.answer == nil:
		return part(*opening, opening.Calls-made)
	}
	return part(*opening, 1)
}

// part returns the share of an estimate that so many of its calls have, and at least one's.
func part(whole gates.Estimate, calls int) *gates.Estimate {
	calls = max(calls, 1)
	of := max(whole.Calls, 1)
	e := &gates.Estimate{Calls: calls, Tokens: whole.Tokens * calls / of, Seconds: whole.Seconds * calls / of}
	if whole.CostUSD != nil {
		e.CostUSD = new(*whole.CostUSD * float64(calls) / float64(of))
	}
	return e
}

// chosenEstimate is nil for a gate that has no answer.
func (g gateEntry) chosenEstimate() *gates.Estimate {
	for _, choice := range g.Gate.Choices {
		if g.answer != nil && choice.ID == g.answer.Choice() {
			return choice.Estimate
		}
	}
	return nil
}
