package app

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/secret"
	"gatehouse/record"
	"gatehouse/store/format/design"
	"gatehouse/store/format/markdown"
)

// A Slice names one slice of a chosen design, as the task of another workflow.
type Slice struct {
	ID string
	// Design names the design file. Without it the project must have only one.
	Design string
}

// An assignment is a task, with what it carries if it is a slice.
type assignment struct {
	name, task string
	// session made the design that the slice is of.
	slice, session  string
	background      string
	policy, targets []string
	// designFile is the path of that design from the session's folder.
	designFile string
	// acceptance is how to tell that the slice is done. It is "" if the design does not say.
	acceptance string
	// warnings are shown to the operator when the session starts.
	warnings []string
}

// assignment takes the task from a slice if one is named, and else from the words. With a
// slice, the first word may name the design file, and any others add to the task.
func (d *draft) assignment(s Slice, words []string, what string) (assignment, error) {
	if s == (Slice{}) {
		task, err := d.sentence(words, what)
		return assignment{name: task, task: task}, err
	}
	if s.Design == "" && len(words) > 0 && design.Named(words[0]) {
		s.Design = words[0]
		words = words[1:]
	}
	f, err := d.designFile(s.Design)
	if err != nil {
		return assignment{}, err
	}
	r, err := record.Read(f.path)
	if err != nil {
		return assignment{}, f.rename(err)
	}
	if problem, tooNew := record.TooNew(r.Block); tooNew {
		return assignment{}, f.rename(&markdown.Invalid{Name: f.path, Problems: []markdown.Problem{problem}})
	}
	r.Alternative = r.Plain()
	slice, err := findSlice(r, s.ID)
	if err != nil {
		return assignment{}, err
	}
	if r.Unread != nil {
		return assignment{}, fmt.Errorf("the slice carries the Guiding Policy of its thought file: %w", f.rename(r.Unread))
	}
	var warnings []string
	if r.Digest != "" && r.Digest != r.Thought.Digest() {
		warnings = append(warnings, "The requirements have changed since this design was approved; `gatehouse check` says how.")
	}
	for _, warning := range warnings {
		d.warn(warning)
	}
	designFile, err := d.enter(f)
	if err != nil {
		return assignment{}, err
	}
	task := fmt.Sprintf("%s (slice %s of %s). %s %s",
		strings.TrimRight(slice.Name, "."), slice.ID, path.Base(designFile), demand(slice), strings.Join(words, " "))
	keys := d.app.keys()
	var policy []string
	for _, rule := range r.Thought.Policy() {
		policy = append(policy, secret.Blank(rule, keys))
	}
	return assignment{
		name:       r.Topic + " " + slice.ID,
		task:       d.blank(strings.TrimSpace(task), what),
		slice:      slice.ID,
		session:    r.Session,
		designFile: designFile,
		background: d.blank(background(r, slice), "the design and its Guiding Policy"),
		policy:     policy,
		targets:    slice.WriteTargets,
		acceptance: secret.Blank(slice.Acceptance, keys),
		warnings:   warnings,
	}, nil
}

func (d *draft) designFile(name string) (file, error) {
	if name != "" {
		return d.app.file(name), nil
	}
	found := d.project.Find("_DESIGN.md")
	if len(found) != 1 {
		count := gates.Count(len(found), "design file")
		return file{}, gates.Errorf("design_ambiguous", "this project has %s; name one with --design. %s", count, strings.Join(found, ", "))
	}
	return d.app.file(filepath.Join(d.project.Top, found[0])), nil
}

func findSlice(r record.Record, id string) (design.Slice, error) {
	ids := strings.Join(r.Plan().IDs(), ", ")
	i := slices.IndexFunc(r.Slices, func(s design.Slice) bool { return strings.EqualFold(s.ID, id) })
	switch {
	case len(r.Slices) == 0:
		return design.Slice{}, badUsage("this design is to be built in one piece, so it has no slices; give the task in words, and the design with --context")
	case id == "":
		return design.Slice{}, badUsage("--slice is missing: give one of %s", ids)
	case i < 0:
		return design.Slice{}, badUsage("--slice takes one of %s, not %q", ids, id)
	}
	return r.Slices[i], nil
}

// demand says what a slice must do, and how to tell that it does.
func demand(s design.Slice) string {
	if s.Acceptance == "" {
		return s.Description
	}
	return s.Description + " Acceptance: " + s.Acceptance
}

// background is what a model is told of the design that a slice belongs to.
func background(r record.Record, s design.Slice) string {
	return r.Block.Design() +
		"\n\n#### Guiding Policy\n\n- " + strings.Join(r.Thought.Policy(), "\n- ") +
		"\n\n#### Slices\n\n" + gates.Graph(r.Plan()).Words() +
		"#### Write targets of " + s.ID + "\n\n" + strings.Join(s.WriteTargets, "\n")
}
