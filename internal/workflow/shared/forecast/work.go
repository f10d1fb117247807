package forecast

import (
	"slices"

	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
)

// A Job is one kind of judgment. It is written as a regular expression for the keys of such
// judgments, by which the session's own are found.
type Job string

// Usual is what one judgment of a job takes, until the session has made one.
type Usual struct {
	// Turns is how many it may have with the tools, and Uses the share of them that a model takes.
	Turns int
	Uses  float64
	// Acts, unless it is 0, is how many calls it makes, for a model that works with the tools and gives no reply.
	Acts int
	// Input is the tokens of one call, and Output those of all its calls together.
	Input, Output int
}

// AllTurns stands in Usual for as many as the policy gives a task that names no number.
const AllTurns = -1

// Work is some judgments, and the order in which they are made. nil is no work.
type Work interface{ amount(*figures) amount }

// A Judgment is a job that one model does once.
type Judgment struct {
	Job  Job
	Tier llm.Tier
	// Checks gives it to the checkers' own model, if there is one.
	Checks bool
	// MostCalls, unless it is 0, is a limit that code holds it to.
	MostCalls int
}

// By returns the job as done by a tier's model.
func (j Job) By(tier llm.Tier) Judgment { return Judgment{Job: j, Tier: tier} }

// InSeat returns the job as done by a checker.
func (j Job) InSeat(seat verify.Seat) Judgment {
	return Judgment{Job: j, Tier: seat.Tier, Checks: true}
}

// ByPanel returns the job as done by every seat at once.
func (j Job) ByPanel(panel []verify.Seat) Work {
	var all SideBySide
	for _, seat := range panel {
		all = append(all, j.InSeat(seat))
	}
	return all
}

// InTurn is work whose parts follow one another.
type InTurn []Work

// SideBySide is work whose parts run at once.
type SideBySide []Work

// Several returns n of the same work, all at once.
func Several(n int, work Work) Work { return SideBySide(slices.Repeat([]Work{work}, n)) }

// Repeated is work that is done so many Times on average, which may be less than once.
type Repeated struct {
	Work  Work
	Times float64
}

// AsNeeded is work that a check sets off when it finds fault.
type AsNeeded struct {
	Work Work
	// Usually is how often it is done, until the session has made a Check. From then on its own
	// count of Mend for each Check takes the place of that.
	Usually     float64
	Check, Mend Job
	// Most is how often it may be done before the operator is asked.
	Most int
}

// If returns the work if it is due, and else none.
func If(due bool, work Work) Work {
	if !due {
		return nil
	}
	return work
}

// An amount is an estimate before it is rounded.
type amount struct {
	calls, tokens, usd, seconds float64
	unpriced                    bool
}

func (a amount) plus(b amount) amount {
	return amount{
		calls:    a.calls + b.calls,
		tokens:   a.tokens + b.tokens,
		usd:      a.usd + b.usd,
		seconds:  a.seconds + b.seconds,
		unpriced: a.unpriced || b.unpriced,
	}
}

func (a amount) times(n float64) amount {
	if n <= 0 {
		return amount{}
	}
	return amount{calls: a.calls * n, tokens: a.tokens * n, usd: a.usd * n, seconds: a.seconds * n, unpriced: a.unpriced}
}

func (f *figures) of(work Work) amount {
	if work == nil {
		return amount{}
	}
	return work.amount(f)
}

func (parts InTurn) amount(f *figures) amount {
	var sum amount
	for _, part := range parts {
		sum = sum.plus(f.of(part))
	}
	return sum
}

func (parts SideBySide) amount(f *figures) amount {
	var sum amount
	longest := 0.0
	for _, part := range parts {
		a := f.of(part)
		sum = sum.plus(a)
		longest = max(longest, a.seconds)
	}
	sum.seconds = max(longest, f.queued(sum.seconds))
	return sum
}

func (r Repeated) amount(f *figures) amount { return f.of(r.Work).times(r.Times) }

func (n AsNeeded) amount(f *figures) amount {
	times := n.Usually
	if checks := f.own[n.Check].judgments; checks > 0 {
		times = f.own[n.Mend].judgments / checks
	}
	return f.of(n.Work).times(min(times, float64(n.Most)))
}
