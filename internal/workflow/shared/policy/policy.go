// Package policy owns the rules that workflows share and that pick branches outside a
// journaled step. Replay applies them again, so each revision of a workflow keeps one
// Policy for good, and a change to any of them is a new Policy.
package policy

import (
	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/verify"
	"gatehouse/store/format/thought"
)

// A Policy is what a revision of a workflow has in common with the others of its time.
type Policy struct {
	// Agent bounds each judgment: its look at the repository, and its repairs.
	Agent agent.Policy
	// Panel seats the checkers.
	Panel    func(verify.Rigor, verify.Class) []verify.Seat
	Thoughts Thoughts
}

// Thoughts is how a thought file is read. Each field does what its namesake in package thought does.
type Thoughts struct {
	Parse func(name, text string) (thought.Thought, error)
	Body  func(text, section string) string
	Lacks func(text, section string) string
}

// Caller returns a caller whose judgments keep to the policy.
func (p Policy) Caller(run *engine.Run, models llm.Models) agent.Caller {
	return agent.Caller{Run: run, Models: models, Policy: p.Agent}
}

// Second returns the policy of revision 2, in which a model looks and replies in one
// conversation. Its reading is that of the standard rigor.
func Second() Policy {
	p := First()
	p.Agent = agent.Policy{Repairs: 2, Reading: reading(verify.Standard)}
	return p
}

// At returns the policy with the reading that a rigor pays for. Revision 1 has one for all.
func (p Policy) At(rigor verify.Rigor) Policy {
	if p.Agent.Reading != (agent.Reading{}) {
		p.Agent.Reading = reading(rigor)
	}
	return p
}

func reading(rigor verify.Rigor) agent.Reading {
	switch rigor {
	case verify.Thorough:
		return agent.Reading{Turns: 6, Calls: 40, Bytes: 64_000}
	case verify.Light, verify.Minimal:
		return agent.Reading{Turns: 3, Calls: 40, Bytes: 40_000}
	}
	return agent.Reading{Turns: 4, Calls: 40, Bytes: 56_000}
}
