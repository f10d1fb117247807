package app

import (
	"context"

	"gatehouse/engine/workflow/clarify"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

// Clarify turns an idea into a thought file.
type Clarify struct {
	// Idea is the new idea, or what is to change in From.
	Idea []string
	// From names a thought file to complete or revise.
	From string
	// Blank asks for a template, which needs no model.
	Blank bool
	// Then is a workflow to go straight on to.
	Then string
}

func (Clarify) workflow() string { return "clarify" }

func takeClarify(h gates.Handoff, file string) Task { return Clarify{Idea: wordsOf(h), From: file} }

func (t Clarify) open(_ context.Context, d *draft) (opening, error) {
	if only := (Solution{}).workflow(); t.Then != "" && t.Then != only {
		return opening{}, badUsage("--then takes %s, not %q", only, t.Then)
	}
	if t.Then != "" && t.Blank {
		return opening{}, badUsage("a blank file is not ready for --then; fill it in first")
	}
	idea, err := t.idea(d)
	if err != nil {
		return opening{}, err
	}
	input := &clarify.Input{Idea: idea, Blank: t.Blank}
	o := opening{title: idea, input: input, grounding: &input.Grounding, noModel: t.Blank, then: t.Then}
	if t.From != "" {
		from := d.app.file(t.From)
		if err := d.screenFile(from); err != nil {
			return opening{}, err
		}
		if input.From, err = d.enter(from); err != nil {
			return opening{}, err
		}
		o.title = thought.Base(input.From)
	}
	return o, d.writable(input.Path(1))
}

func (t Clarify) idea(d *draft) (string, error) {
	switch {
	case len(t.Idea) == 0 && t.Blank:
		return "Untitled", nil
	case len(t.Idea) == 0 && t.From != "":
		return "", nil
	}
	return d.sentence(t.Idea, "the idea")
}
