package survey

import (
	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/workflow/shared/forecast"
)

// Key is that of the surveyor's judgment, and LeadsKey that of the step before it.
const (
	Key      = "survey"
	LeadsKey = "survey/start"
)

// Job names the surveyor's calls in a workflow's estimates.
const Job forecast.Job = `^survey$`

// Usual is what a capable model's survey of a project of some hundreds of files takes.
func Usual(turns int) forecast.Usual {
	return forecast.Usual{Turns: turns, Uses: 0.7, Input: 40_000, Output: 5700}
}

// A Request says what a survey is to be about.
type Request struct {
	// Shared starts the prompt, as in agent.Task.
	Shared string
	// Task holds the words by which files are ranked, and Aim is as in Leads.Role.
	Task, Aim string
}

// Take has the repository read once, for as long as the caller's policy allows. With no
// repository on show it calls no model, and the survey does not exist.
func Take(caller agent.Caller, r Request) (Survey, error) {
	if caller.Repo == nil {
		return Survey{}, nil
	}
	leads, err := TakeLeads(caller, LeadsKey, r.Task)
	if err != nil {
		return Survey{}, err
	}
	task := Task[Survey](leads.Role(r.Aim))
	task.Shared = r.Shared
	task.Check = func(v *Survey) []string { return v.Settle(caller) }
	reply, err := agent.Do(caller, task)
	if err != nil {
		return Survey{}, err
	}
	reply.Value.Announce(caller.Run)
	return reply.Value, nil
}

// Task returns the surveyor's task, for a reply that is a Survey or embeds one.
func Task[T any](prompt string) agent.Task[T] {
	return agent.Task[T]{Key: Key, Role: "Surveying the project", Purpose: "Survey", Tier: llm.Capable, Looks: true, Prompt: prompt}
}

// Announce tells the operator what the survey found, if there was one.
func (v Survey) Announce(run *engine.Run) {
	if v.Exists() {
		run.Notify(false, "Survey: %s, and %s", gates.Count(len(v.Traps), "trap"), gates.Count(len(v.Excerpts), "cited passage"))
	}
}
