package app

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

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
	// offered is true once the person has said what to do with an idea that names a file.
	offered bool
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
		text, _ := from.read() // it was read a moment ago
		d.warn(input.OutsideWarning(text))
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

// The choices for an idea that names a file.
const (
	loadIdea   = "load"
	reviseFile = "revise"
	asTyped    = "as-typed"
)

// redirect is for an idea that is a file's path, which is seldom meant as words.
func (t Clarify) redirect(ctx context.Context, d *draft) (Task, error) {
	f := d.app.file(strings.Join(t.Idea, " "))
	if info, err := os.Stat(f.path); err != nil || !info.Mode().IsRegular() || t.offered {
		return t, nil //nolint:nilerr // it is words
	}
	t.offered = true
	if !d.app.mayOffer() {
		d.warn(fmt.Sprintf("The idea is taken as the words %q, and that file is not read. To design from the file, run `%s`.", f.name, fromCommand(f.name)))
		return t, nil
	}
	picked, err := d.app.pick(ctx, t.fileGate(f.name))
	switch picked {
	case loadIdea:
		text, err := d.readPrompt(f)
		t.Idea = []string{text}
		return t, err
	case reviseFile:
		t.Idea = nil
		t.From = f.name
	case designFromIt:
		return Solution{From: Document{Name: f.name}}, nil
	}
	return t, err
}

func (t Clarify) fileGate(name string) gates.Gate {
	choices := []gates.Choice{{ID: loadIdea, Label: "Load its text as the idea", Next: "The file stays as it is, and you are asked about what it leaves open."}}
	switch {
	case t.From != "" || t.Blank:
	case thought.Named(name):
		revise := gates.Choice{ID: reviseFile, Label: "Revise this thought file", Next: "As with --from, only the sections that you accept are changed."}
		choices = slices.Insert(choices, 0, revise)
	default:
		choices = append(choices, designFromChoice())
	}
	return gates.Gate{
		Title:   name + " is a file. What should be done with it?",
		Choices: append(choices, gates.Choice{ID: asTyped, Label: "Take its name as the idea", Next: "The file is not read."}),
	}
}
