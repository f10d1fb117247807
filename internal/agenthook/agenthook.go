// Package agenthook owns all that is particular to a coding agent: the event that it sends to
// a hook when it has a plan, the replies that it understands, and our entry in its settings.
package agenthook

import "time"

const (
	// MostFeedback is how many bytes of a reason or a note each agent passes on whole. Codex
	// cuts the middle out of more than 10,000, and our own words take some of those.
	MostFeedback = 9000

	// Timeout is how long an agent is told to wait for the hook.
	Timeout = 96 * time.Hour
)

// An Agent is a coding agent whose plans can be gated.
type Agent struct {
	// Name is its word on the command line.
	Name string
	// Title is what its makers call it.
	Title string

	protocol protocol
	wiring   wiring
}

// A protocol is how one agent talks to a hook. The methods of Agent say what each call means.
type protocol interface {
	read(input []byte) (Event, error)
	pass(e Event) Reply
	allow(e Event, notes string) Reply
	revise(e Event, feedback string) Reply
	halt(e Event, reason string) Reply
}

// Agents returns every agent that has a hook.
func Agents() []Agent {
	return []Agent{
		{Name: "claude", Title: "Claude Code", protocol: claude{}, wiring: claudeWiring},
		{Name: "codex", Title: "Codex", protocol: codex{}, wiring: codexWiring},
	}
}

// Named returns the agent with that Name.
func Named(name string) (Agent, bool) {
	for _, agent := range Agents() {
		if agent.Name == name {
			return agent, true
		}
	}
	return Agent{}, false
}

// An Event is what an agent has sent to its hook.
type Event struct {
	// Conversation is the agent's id for it, which every round of a plan shares.
	Conversation string
	// Dir is the folder that the agent works in.
	Dir string
	// Plan is "" if the event is in order and is not about a plan.
	Plan string

	claude claudeCall
	codex  codexTurn
}

// Read fails on anything unreadable, and on an event about a plan that cannot be had.
// The Event that comes with an error is fit only for Halt.
func (a Agent) Read(input []byte) (Event, error) { return a.protocol.read(input) }

// Pass gives no opinion, on an event that is not about a plan.
func (a Agent) Pass(e Event) Reply { return a.protocol.pass(e) }

// Allow lets the plan go ahead. The notes are the operator's comments on it, or "".
// If the plan is no longer the one that was read, the model is told to present it again.
func (a Agent) Allow(e Event, notes string) Reply { return a.protocol.allow(e, notes) }

// Revise gives the model the feedback, and has it plan again.
func (a Agent) Revise(e Event, feedback string) Reply { return a.protocol.revise(e, feedback) }

// Halt stops the plan, and tells the model and the user why. The event may be zero.
func (a Agent) Halt(e Event, reason string) Reply { return a.protocol.halt(e, reason) }
