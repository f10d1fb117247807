// Package intake owns the making of a thought file from a document of another kind. Code cuts the
// document into passages, and a model only says where each belongs, so none is retyped or lost.
// The operator sees what was carried over, left out and guessed. docs/specs.md describes it.
package intake

import (
	"context"
	"fmt"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/spec"
	"gatehouse/internal/workflow/shared/policy"
)

// A Task is one document to take in.
type Task struct {
	Caller   agent.Caller
	Thoughts policy.Thoughts
	Source   repo.Document
	// Context helps the model to guess, and holds no requirements.
	Context []repo.Document
	// File is where the thought file will go, or "" if it is not to be written.
	File string
}

// Accepted is the thought file that the operator has agreed to.
type Accepted struct {
	Text string
	// Account is of the file as it was shown, before any edit.
	Account Account
	// Stop is true if they want the file and no design.
	Stop bool
}

// Run asks until the operator accepts. It writes nothing.
func (t Task) Run() (Accepted, error) {
	run := t.Caller.Run
	doc, err := engine.Step(run, "import/passages", func(context.Context) (spec.Document, error) { return spec.Cut(t.Source.Text), nil })
	if err != nil {
		return Accepted{}, err
	}
	im := &importer{Task: t, doc: doc}
	if err := im.sort(); err != nil {
		return Accepted{}, err
	}
	for {
		d, err := engine.Step(run, im.key("draft"), func(context.Context) (draft, error) { return im.confirmed(im.sorting) })
		if err != nil {
			return Accepted{}, err
		}
		answer, err := engine.AskWithEdit(run, im.key("approval"), func() gates.Gate { return im.gate(d) }, im.checkEdit)
		if err != nil {
			return Accepted{}, err
		}
		im.answered++
		switch answer.Choice() {
		case acceptAll, writeOnly:
			return Accepted{Text: d.Text, Account: d.Account, Stop: answer.Choice() == writeOnly}, nil
		case edit:
			return Accepted{Text: asFile(answer.Text), Account: d.Account}, nil
		case carryFlagged:
			im.sorting = im.sorting.withFlagged(doc)
		case requestChanges:
			im.requests = append(im.requests, answer.Feedback())
			if err := im.sort(); err != nil {
				return Accepted{}, err
			}
		default:
			return Accepted{}, engine.UnknownChoice(answer)
		}
	}
}

// An importer is a task under way. Replay rebuilds all of it.
type importer struct {
	Task
	doc     spec.Document
	sorting sorting
	// requests are the changes that the operator has asked for, and answered counts their answers.
	requests []string
	answered int
	// scripted is true if a reply came from a script, which the file then says.
	scripted bool
}

func (im *importer) round() int { return im.answered + 1 }

func (im *importer) key(step string) string { return fmt.Sprintf("import/%d/%s", im.round(), step) }
