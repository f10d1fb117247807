// Package forecast owns the estimates of what work will spend. A workflow says, in its
// estimates.go, which judgments each choice sets off and what each usually takes. This
// package corrects those figures by the session's own calls, and prices them.
package forecast

import (
	"math"
	"regexp"
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// A Table is what a workflow knows of its own costs. It is read as a gate opens, so it may
// look at the session as that stands then.
type Table struct {
	Basis func() Basis
	// Opening is the work before the first gate.
	Opening func() Work
	// SetOff gives the work between a gate and the next.
	SetOff func(Place) Choices
	// Starts, if it is set, names the workflows that each choice hands over to.
	Starts func(Place) map[string][]string
}

// A Basis is all that is known of some work before it is done.
type Basis struct {
	// Caller has the models and the policy. Its Run is nil before there is a session.
	Caller agent.Caller
	// Blind is true if the models cannot look at the repository.
	Blind bool
	Usual map[Job]Usual
}

// A Place is a gate, and the key that it is asked under.
type Place struct {
	Key string
	gates.Gate
}

var counter = regexp.MustCompile(`(\d+) of (\d+)$`)

// EndsItsSeries is false for a question such as "2 of 3", which another follows at once.
func (p Place) EndsItsSeries() bool {
	match := counter.FindStringSubmatch(p.Title)
	return match == nil || match[1] == match[2]
}

// Offers reports whether the gate has a choice.
func (p Place) Offers(id string) bool {
	return slices.ContainsFunc(p.Choices, func(c gates.Choice) bool { return c.ID == id })
}

// Choices holds the work that each choice sets off, by its id.
type Choices map[string]Work

// AnyOther stands in Choices for each choice that has no entry of its own.
const AnyOther = "*"

// Register has the engine put the table's estimates on the run's gates.
func (t Table) Register(run *engine.Run) { run.Estimator = estimator{table: t} }

type estimator struct{ table Table }

func (e estimator) Opening() *gates.Estimate { return e.table.Basis().Estimate(e.table.Opening()) }

func (e estimator) Choices(key string, gate gates.Gate) map[string]*gates.Estimate {
	setOff := e.table.SetOff(Place{Key: key, Gate: gate})
	if len(setOff) == 0 {
		return nil
	}
	known := e.table.Basis().figures()
	estimates := map[string]*gates.Estimate{}
	for _, choice := range gate.Choices {
		work, listed := setOff[choice.ID]
		if !listed {
			work = setOff[AnyOther]
		}
		estimates[choice.ID] = known.estimate(work)
	}
	return estimates
}

func (e estimator) Starts(key string, gate gates.Gate) map[string][]string {
	if e.table.Starts == nil {
		return nil
	}
	return e.table.Starts(Place{Key: key, Gate: gate})
}

// Estimate returns nil for work that calls no model.
func (b Basis) Estimate(work Work) *gates.Estimate { return b.figures().estimate(work) }

func (f *figures) estimate(work Work) *gates.Estimate {
	total := f.of(work)
	if total.calls == 0 {
		return nil
	}
	e := &gates.Estimate{
		Calls:   max(int(math.Round(total.calls)), 1),
		Tokens:  int(math.Round(total.tokens)),
		Seconds: int(math.Ceil(total.seconds)),
	}
	if !total.unpriced {
		const millionths = 1e6
		e.CostUSD = new(math.Round(total.usd*millionths) / millionths)
	}
	return e
}
