package app

import (
	"context"
	"fmt"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// A toy is the task of a workflow that calls no model. It is its own input.
type toy struct {
	// Role is the session's title, and says how it ends: see toy.end.
	Role string
	Then string
	agent.Grounding
}

func (toy) Validate() error { return nil }

func (toy) workflow() string { return "toy" }

func (t toy) open(context.Context, *draft) (opening, error) {
	return opening{title: t.Role, input: &t, grounding: &t.Grounding, then: t.Then}, nil
}

// toyWorkflow returns the toy's entry in a version that has so many revisions of it.
func toyWorkflow(revisions int) Workflow {
	all := engine.Revisions{toyRevision(1, "first"), toyRevision(2, "added", "first")}
	return Workflow{
		Name:      "toy",
		revisions: func(means) engine.Revisions { return all[:revisions] },
		take:      func(h gates.Handoff, _ string) Task { return toy{Role: h.Text} },
	}
}

// toyRevision asks a gate of each kind, and then one of the kind "last".
func toyRevision(number int, kinds ...string) engine.Workflow {
	return func(r *engine.Run) (gates.Outcome, error) {
		var t toy
		if err := r.Input(&t); err != nil {
			return gates.Outcome{}, err
		}
		for _, kind := range append(kinds, "last") {
			gate := gates.Gate{Kind: kind, Title: kind, Choices: []gates.Choice{{ID: "go", Label: "Go on"}}}
			if _, err := engine.Ask(r, kind, gate); err != nil {
				return gates.Outcome{}, err
			}
		}
		return t.end(r, fmt.Sprint("revision ", number))
	}
}

func (t toy) end(r *engine.Run, message string) (gates.Outcome, error) {
	child := gates.Handoff{Workflow: "toy", Text: "child"}
	outcome := gates.Outcome{Status: gates.Done, Message: message}
	switch t.Role {
	case "offers":
		outcome.Offers = []gates.Offer{{Label: "More", Handoff: child}}
	case "stops":
		outcome.Status = gates.Stopped
		outcome.Handoff = &child
	case "delegates":
		done, err := engine.Delegate(r, "help", child)
		outcome.Message = "helped by " + done.Session
		return outcome, err
	}
	return outcome, nil
}

// throughGates answers the two gates of the toy's first revision.
func (w *world) throughGates(e Ending) Ending {
	w.Helper()
	return w.answer(w.answer(e, "go"), "go")
}
