package testkit

import (
	"cmp"
	"slices"

	"gatehouse/gates"
)

// TryEstimates makes each choice of a gate in turn, fails if one spends far from its estimate,
// and returns the gate open again. The choices in leaveOut are not made.
func (r *Runner) TryEstimates(at Stop, leaveOut ...string) Stop {
	r.Helper()
	if at.Gate == nil {
		r.Fatalf("there is no gate to try: the session is %s", at)
	}
	for _, choice := range at.Gate.Choices {
		if slices.Contains(leaveOut, choice.ID) {
			continue
		}
		answer := gates.Answer{Choices: []string{choice.ID}}
		if choice.NeedsText {
			answer.Text = cmp.Or(choice.Text, "Keep it simple.")
		}
		r.SpendsAsEstimated(at, answer)
		at = r.Rewind(at)
	}
	return at
}

// SpendsAsEstimated gives an answer, and fails if it spends with no estimate, has one and spends
// nothing, or is off by more than a scripted session explains: the scripts look and write less than a model.
func (r *Runner) SpendsAsEstimated(at Stop, answer gates.Answer) Stop {
	r.Helper()
	chosen := slices.IndexFunc(at.Gate.Choices, func(c gates.Choice) bool { return c.ID == answer.Choice() })
	estimate := at.Gate.Choices[chosen].Estimate
	next := r.Give(at, answer)
	calls := next.Usage.Calls - at.Usage.Calls
	tokens := next.Usage.Tokens() - at.Usage.Tokens()
	what := answer.Choice() + " at " + at.Gate.Kind
	r.Logf("%s: estimated %v, spent %d calls and %d tokens", what, estimate, calls, tokens)
	switch {
	case next.Err != nil:
		r.Fatalf("%s: the session is %s", what, next)
	case estimate == nil && calls > 0:
		r.Errorf("%s has no estimate, and made %d calls", what, calls)
	case estimate == nil:
	case calls == 0:
		r.Errorf("%s made no call, and its estimate is %s", what, estimate)
	case !near(estimate.Calls, calls, 2) || !near(estimate.Tokens, tokens, 4):
		r.Errorf("%s made %d calls with %d tokens, and its estimate is %s", what, calls, tokens, estimate)
	}
	return next
}

// FinishAsEstimated gives the usual answers to the end, and holds each to its estimate. At the
// first gate of each kind at which something spends, it tries the other choices too.
func (r *Runner) FinishAsEstimated(at Stop, leaveOut ...string) {
	r.Helper()
	tried := map[string]bool{}
	for at.Gate != nil {
		kind := at.Gate.Kind
		usual := UsualAnswers[kind]
		spends := slices.ContainsFunc(at.Gate.Choices, func(c gates.Choice) bool { return c.Estimate != nil })
		if spends && !tried[kind] {
			tried[kind] = true
			at = r.TryEstimates(at, slices.Concat(leaveOut, []string{usual})...)
		}
		at = r.SpendsAsEstimated(at, gates.Answer{Choices: []string{usual}})
	}
	r.Ended(at, gates.Done, "")
}

func near(a, b, factor int) bool { return a <= factor*b+1 && b <= factor*a+1 }
