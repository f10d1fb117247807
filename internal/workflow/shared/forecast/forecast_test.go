package forecast

import (
	"fmt"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

const (
	writing  Job = `^write/\d+$`
	checking Job = `^check/\d+$`
	mending  Job = `^mend/\d+$`
)

// basis has a capable model with a price, and a routine one with none.
func basis() Basis {
	service := &llm.Service{}
	models := llm.Models{
		Routine: &llm.Client{Service: service, Model: "small"},
		Capable: &llm.Client{Service: service, Model: "large", Price: &llm.Price{Input: 10, Output: 100, CachedInput: new(0.0)}},
	}
	return Basis{
		Caller: agent.Caller{Models: models, Policy: agent.Policy{Reading: agent.Reading{Turns: 4}}},
		Usual: map[Job]Usual{
			writing:  {Turns: AllTurns, Uses: 0.5, Input: 13_000, Output: 6000},
			checking: {Turns: 2, Uses: 1, Input: 23_000, Output: 600},
			mending:  {Input: 10_000, Output: 1200},
		},
	}
}

func paid(key, model string, seconds int, usage gates.Usage) engine.PaidCall {
	usage.Calls = 1
	return engine.PaidCall{Key: key, Usage: usage, Result: fmt.Appendf(nil, `{"model":%q,"ms":%d}`, model, seconds*1000)}
}

func TestEstimates(t *testing.T) {
	write := writing.By(llm.Capable)
	mend := mending.By(llm.Capable)
	// It looked half as much as is usual, read and wrote half as much, and was twice as slow.
	halfAWriting := []engine.PaidCall{
		paid("write/1", "large", 6, gates.Usage{InputTokens: 6000}),
		paid("write/1/turn/2", "large", 106, gates.Usage{InputTokens: 10_000, CachedTokens: 4000, OutputTokens: 3000}),
	}
	for name, c := range map[string]struct {
		work   Work
		calls  []engine.PaidCall
		adjust func(*Basis)
		want   *gates.Estimate
	}{
		"no work": {work: InTurn{If(false, write), Repeated{Work: write, Times: -1}}},
		"the usual figures, with half the input cached": {
			work: write,
			want: &gates.Estimate{Calls: 3, Tokens: 45_000, CostUSD: new(0.795), Seconds: 109},
		},
		"side by side counts once for time": {
			work: InTurn{SideBySide{write, mend}, mend},
			want: &gates.Estimate{Calls: 5, Tokens: 67_400, CostUSD: new(1.135), Seconds: 132},
		},
		"unless the service takes one call at a time": {
			work:   Several(2, mend),
			adjust: func(b *Basis) { b.Caller.Models.Capable.(*llm.Client).Service.MaxCalls = 1 },
			want:   &gates.Estimate{Calls: 2, Tokens: 22_400, CostUSD: new(0.34), Seconds: 46},
		},
		"one model with no price makes the cost unknown": {
			work: InTurn{mend, mending.By(llm.Routine)},
			want: &gates.Estimate{Calls: 2, Tokens: 22_400, Seconds: 46},
		},
		"a checker has its own model": {
			work:   Judgment{Job: mending, Tier: llm.Capable, Checks: true},
			adjust: func(b *Basis) { b.Caller.Models.Checker = b.Caller.Models.Routine },
			want:   &gates.Estimate{Calls: 1, Tokens: 11_200, Seconds: 23},
		},
		"with no repository nobody looks": {
			work:   write,
			adjust: func(b *Basis) { b.Blind = true },
			want:   &gates.Estimate{Calls: 1, Tokens: 19_000, CostUSD: new(0.665), Seconds: 103},
		},
		"a limit on calls holds": {
			work: Judgment{Job: checking, Tier: llm.Routine, MostCalls: 2},
			want: &gates.Estimate{Calls: 2, Tokens: 46_600, Seconds: 16},
		},
		"a job that the session has done takes what it took": {
			work:  write,
			calls: halfAWriting,
			want:  &gates.Estimate{Calls: 2, Tokens: 19_000, CostUSD: new(0.42), Seconds: 112},
		},
		"and corrects the others": {
			work:  checking.By(llm.Capable),
			calls: halfAWriting,
			want:  &gates.Estimate{Calls: 2, Tokens: 26_300, CostUSD: new(0.225), Seconds: 22},
		},
		"a service that reports costs gives the price": {
			work:  Several(2, mending.By(llm.Routine)),
			calls: []engine.PaidCall{paid("mend/1", "small", 4, gates.Usage{InputTokens: 5000, OutputTokens: 60, CostUSD: new(0.25)})},
			want:  &gates.Estimate{Calls: 2, Tokens: 10_120, CostUSD: new(0.5), Seconds: 4},
		},
		"a session whose checks have passed expects no mend": {
			work:  AsNeeded{Work: mend, Usually: 2, Check: checking, Mend: mending, Most: 2},
			calls: []engine.PaidCall{paid("check/1", "large", 1, gates.Usage{InputTokens: 5000})},
		},
		"mends stop at their limit": {
			work: AsNeeded{Work: mend, Usually: 2, Check: checking, Mend: mending, Most: 1},
			want: &gates.Estimate{Calls: 1, Tokens: 11_200, CostUSD: new(0.17), Seconds: 23},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := basis()
			if c.adjust != nil {
				c.adjust(&b)
			}
			testkit.T{TB: t}.Equal(newFigures(b, c.calls).estimate(c.work), c.want)
		})
	}
}
