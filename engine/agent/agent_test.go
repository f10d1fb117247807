package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type opinion struct {
	Verdict string `json:"verdict"`
}

// judging returns a workflow of one judgment, which a gate follows.
func judging[T any](policy agent.Policy, looks bool) func(llm.Models) engine.Workflow {
	return func(models llm.Models) engine.Workflow {
		return func(run *engine.Run) (gates.Outcome, error) {
			caller := agent.Caller{Run: run, Models: models, Policy: policy}
			if _, err := caller.Ground(agent.Grounding{}); err != nil {
				return gates.Outcome{}, err
			}
			if _, err := agent.Do(caller, agent.Task[T]{Key: "opinion", Role: "Reviewer", Looks: looks}); err != nil {
				return gates.Outcome{}, err
			}
			_, err := engine.Ask(run, "gate", gates.Gate{Kind: "approval", Choices: []gates.Choice{{ID: "approve"}}})
			return gates.Outcome{Status: gates.Done}, err
		}
	}
}

func TestALookStopsAtTheFirstLimitOfItsPolicy(t *testing.T) {
	// Each read shows the model a little over 4,000 bytes.
	for name, c := range map[string]struct {
		policy       agent.Policy
		readsInATurn int
		turns, reads int
	}{
		"turns":            {policy: agent.Policy{Look: agent.Look{Turns: 2, ToolCalls: 99, Bytes: 1 << 20}}, readsInATurn: 3, turns: 2, reads: 6},
		"tool calls":       {policy: agent.Policy{Look: agent.Look{Turns: 9, ToolCalls: 4, Bytes: 1 << 20}}, readsInATurn: 3, turns: 2, reads: 4},
		"bytes":            {policy: agent.Policy{Look: agent.Look{Turns: 9, ToolCalls: 99, Bytes: 6000}}, readsInATurn: 3, turns: 1, reads: 2},
		"unset, its turns": {readsInATurn: 1, turns: 4, reads: 4},
		"unset, its bytes": {readsInATurn: 9, turns: 1, reads: 8},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.NewRunner(t, "toy", judging[opinion](c.policy, true))
			w.Write("long.txt", strings.Repeat(strings.Repeat("x", 195)+"\n", 20))
			w.Model.Says("^opinion$", `{"verdict":"fine"}`)
			w.Model.On("/look/", func(call *testkit.Call) {
				call.Tools = nil
				for i := range c.readsInATurn {
					call.Tools = append(call.Tools, llm.ToolCall{ID: fmt.Sprint("call", i), Name: "read", Arguments: `{"path":"long.txt"}`})
				}
			})
			w.At(w.Start(nil), "approval")
			w.Equal(w.Model.Count("/look/"), c.turns)
			w.Equal(strings.Count(w.Model.Prompt("^opinion$"), `<material name="read long.txt">`), c.reads)
		})
	}
}

func TestAnInvalidReplyGoesBackAsOftenAsThePolicyAllows(t *testing.T) {
	for repairs, want := range map[int]string{
		1: "Reviewer (small) gave no usable reply in 2 tries: the reply is empty",
		3: "Reviewer (small) gave no usable reply in 4 tries: the reply is empty",
	} {
		t.Run(fmt.Sprint(repairs), func(t *testing.T) {
			w := testkit.NewRunner(t, "toy", judging[opinion](agent.Policy{Repairs: repairs}, false))
			w.Model.Says("^opinion", " ")
			failed := w.Start(nil)
			w.Ended(failed, gates.Failed, "invalid_reply")
			w.Equal(failed.Err.Message, want)
			w.Equal(w.Model.Count(""), repairs+1)
			w.Equal(strings.Count(w.Model.Prompt("/repair/"), "That reply cannot be used"), 1)

			w.Model.Says("^opinion", `{"verdict":"fine"}`)
			w.At(w.Resume(failed), "approval")
		})
	}
}

func TestAnAcceptedReplyNeverLosesAFieldInReplay(t *testing.T) {
	type renamed struct {
		Verdict string `json:"ruling"`
	}
	w := testkit.NewRunner(t, "toy", judging[opinion](agent.FirstPolicy(), false))
	w.Model.Says("^opinion$", `{"verdict":"fine"}`)
	waiting := w.Start(nil)

	w.Workflow = judging[renamed](agent.FirstPolicy(), false)
	refused := w.Answer(waiting, "approve")
	w.Ended(refused, gates.Failed, "journal_diverged")
	w.Contains(refused.Err.Message, `unknown field "verdict"`)
	w.Equal(w.Model.Count(""), 1)
}
