package app

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/verify"
	"gatehouse/engine/workflow/solution"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/store/format/thought"
)

// Solution turns a thought file into an approved, sliced and recorded design.
type Solution struct {
	// Thought names the file. Without it the project's only one is taken, or the person picks.
	Thought string
	// From, if it has a name, is a document of another kind to make the thought file from.
	From Document
	Tuning
	// Inline and Standalone both print the result. Standalone changes none of the operator's files.
	Inline, Standalone bool
	// Worktree works in the topic's own git work tree.
	Worktree bool
	// Fresh keeps the Alternative in force from the candidates.
	Fresh bool
}

// Tuning says how much drafting and checking a Solution does. A nil number is left to the rigor.
type Tuning struct {
	Rigor string
	// Routine and Capable count the candidates of each tier. Candidates counts them all, and beats the two.
	Routine, Capable, Candidates *int
	// Rounds is for the ranking check and the final check, and Against adds to what they are held against.
	Rounds  *int
	Against string
	// Mend is how often an author mends findings before the operator is asked.
	Mend *int
}

func (Solution) workflow() string { return MainWorkflow }

// takeSolution takes a task in words as the document to start from.
func takeSolution(h gates.Handoff, file string) Task {
	if file == "" && h.Text != "" {
		return Solution{From: Document{Name: "your task", Given: true, Text: h.Text}}
	}
	return Solution{Thought: file}
}

func (t Solution) open(ctx context.Context, d *draft) (opening, error) {
	input, err := t.input(d)
	if err != nil {
		return opening{}, err
	}
	if t.From.Name != "" {
		return t.openDocument(d, input)
	}
	if t.Thought == "" {
		if t.Thought, err = d.findThought(ctx); err != nil {
			return opening{}, err
		}
	}
	named := d.app.file(t.Thought)
	if _, err := parseFile(named, thought.Parse); err != nil {
		return opening{}, SuggestFrom(named.name, err)
	}
	if err := d.screenFile(named); err != nil {
		return opening{}, err
	}
	if input.Thought, err = d.enter(named); err != nil {
		return opening{}, err
	}
	if t.Worktree && d.moved {
		return opening{}, badUsage("--worktree needs a thought file inside %s", d.project.Top)
	}
	if err := d.checkDesignFile(input.DesignPath()); err != nil {
		return opening{}, err
	}
	o := opening{title: thought.Base(input.Thought), input: input, grounding: &input.Grounding}
	if t.Worktree {
		o.ready = func() error { return d.enterWorktree(input) }
	}
	return o, d.keepEarlierSettings(input)
}

// input has all but the thought file.
func (t Solution) input(d *draft) (*solution.Input, error) {
	surface := solution.Record
	switch {
	case t.Standalone && t.Inline:
		return nil, badUsage("--inline writes the record and --standalone does not; give one of them")
	case t.Standalone && t.Worktree:
		return nil, badUsage("--standalone writes nothing, so it has no use for --worktree")
	case t.Standalone:
		surface = solution.Standalone
	case t.Inline:
		surface = solution.Inline
	}
	if t.Rounds != nil && *t.Rounds < 1 {
		return nil, badUsage("--rounds must be at least 1, not %d", *t.Rounds)
	}
	rigor, origin, err := d.rigor(t.Rigor)
	if err != nil {
		return nil, err
	}
	input := &solution.Input{
		Surface: surface, Rigor: rigor, RigorOrigin: origin,
		Rounds: valueOr(t.Rounds, 0), Mend: t.Mend, Against: d.blank(t.Against, "--against"), Fresh: t.Fresh,
	}
	input.Routine, input.Capable = t.candidates(rigor)
	return input, coded("bad_usage", input.Validate())
}

// candidates lets a number that the operator names beat the rigor's cap.
func (t Tuning) candidates(rigor verify.Rigor) (routine, capable int) {
	switch {
	case t.Candidates != nil:
		half := *t.Candidates / 2
		return *t.Candidates - half, half
	case t.Routine == nil && t.Capable == nil && rigor.Cap() < 2:
		return 1, 0
	}
	return valueOr(t.Routine, 1), valueOr(t.Capable, 1)
}

func valueOr(n *int, otherwise int) int {
	if n == nil {
		return otherwise
	}
	return *n
}

// rigor returns the one that was asked for, or else the project's, and where it came from.
func (d *draft) rigor(asked string) (verify.Rigor, string, error) {
	if d.chosenRigor != "" {
		return d.chosenRigor, "chosen in the app", nil
	}
	var local config.Project
	// A demo's settings are checked before it has a project.
	if d.project.Top != "" {
		var err error
		if local, err = config.LoadProject(d.project.Top); err != nil {
			return "", "", err
		}
	}
	return config.ChooseRigor(asked, d.app.caller.Env, local)
}

// keepEarlierSettings is for a solution that went off to revise its thought file, and has come back.
func (d *draft) keepEarlierSettings(input *solution.Input) error {
	parent, _ := engine.HeaderOf(d.project.Store(), d.parent) // most have none
	earlier, _ := engine.HeaderOf(d.project.Store(), parent.Parent)
	if earlier.Workflow != MainWorkflow {
		return nil
	}
	revised := input.Thought
	err := decodeInput(earlier.Input, input)
	input.Thought = revised
	input.From = nil // the revised file has taken the document's place
	return err
}

// checkDesignFile refuses a design file that could never be added to.
func (d *draft) checkDesignFile(rel string) error {
	path, err := store.Confine(d.dir, rel)
	if err != nil {
		return err
	}
	if _, err := store.ReadText(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d *draft) enterWorktree(input *solution.Input) error {
	named, _ := d.own(input.Thought).read() // it was read a moment ago
	dir, err := d.project.Worktree(thought.Base(input.Thought), d.id, input.Thought, input.DesignPath())
	if err != nil {
		return err
	}
	d.dir = dir
	f := d.own(input.Thought)
	text, err := f.read()
	if err != nil {
		return err
	}
	if _, err := thought.Parse(f.name, text); err != nil {
		return err
	}
	if text != named {
		d.note = "The work tree has its own, different copy of the thought file, and this session uses that: " + d.app.Shown(f.path) + "."
	}
	return nil
}

// findThought returns the name of the project's only thought file, or of the one that the person picks.
func (d *draft) findThought(ctx context.Context) (string, error) {
	choices := d.thoughts()
	switch {
	case len(choices) == 0:
		return "", gates.Errorf("discovery_section_absent", "there is no *_THOUGHT.md in %s; name a thought file, make one with `gatehouse clarify IDEA`, or start from a PRD, an issue or a spec with `gatehouse solution --from FILE`", d.project.Top)
	case len(choices) == 1:
		return choices[0].ID, nil
	case d.app.caller.Person != nil:
		return d.app.pick(ctx, gates.Gate{Title: "Which thought file?", Why: "This project has more than one.", Choices: choices})
	}
	var names []string
	for _, c := range choices {
		names = append(names, c.ID)
	}
	return "", gates.Errorf("thought_ambiguous", "this project has %d thought files; name one of: %s",
		len(names), strings.Join(names, ", "))
}

// thoughts returns a choice for each thought file. Its id is the name that the caller would give the file.
func (d *draft) thoughts() []gates.Choice {
	var choices []gates.Choice
	for _, rel := range d.project.Find(thought.Suffix) {
		name := filepath.Join(d.project.Top, rel)
		if near, ok := store.Within(d.app.caller.Dir, name); ok {
			name = near
		}
		t, err := parseFile(d.app.file(name), thought.Parse)
		if errors.Is(err, fs.ErrNotExist) {
			continue // deleted, and still in git's index
		}
		about := t.Outcome
		if err != nil {
			about = "Not ready: " + err.Error()
		}
		choices = append(choices, gates.Choice{ID: name, Label: rel, Next: safetext.Line(about)})
	}
	return choices
}
