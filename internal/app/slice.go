package app

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/handoff"
	"gatehouse/internal/secret"
)

// A Slice names one slice of a chosen design, or one PR of a design document, as the task of another workflow.
// With no ID it names the whole of a design that has no slices.
type Slice struct {
	ID string
	// Design names the design's file. Without it the project must have only one.
	Design string
}

// TakesWholeDesign reports whether a hand-off is of a design that has no slices.
func TakesWholeDesign(h gates.Handoff) bool {
	takesSlices := h.Workflow == Detail{}.workflow() || h.Workflow == Solve{}.workflow()
	return takesSlices && h.File != "" && h.Slice == ""
}

// An assignment is a task, with what it carries if it is a slice.
type assignment struct {
	// name is what its files are named for: the task, or the topic of a slice's design.
	name, task string
	// session made the design that the slice is of.
	slice, session string
	// background is the slice's brief.
	background      string
	policy, targets []string
	// designFile is the path of that design from the session's folder.
	designFile string
	// acceptance is how to tell that the slice is done. It is "" if the design does not say.
	acceptance string
	// warnings are shown to the operator when the session starts.
	warnings []string
	// unbuilt, if it is set, warns of the earlier slices whose files a work tree lacks.
	unbuilt func(top string) []string
	// order is that of all the design's slices.
	order gates.Plan
}

// assignment takes the task from a slice if one is named, and else from the words. With a
// slice, the first word may name the design file, and any others add to the task.
func (d *draft) assignment(s Slice, words []string, what string) (assignment, error) {
	if s == (Slice{}) {
		task, err := d.sentence(words, what)
		return assignment{name: task, task: task}, err
	}
	if s.Design == "" && len(words) > 0 && d.app.namesDesign(words[0], s.ID) {
		s.Design = words[0]
		words = words[1:]
	}
	f, err := d.designFile(s)
	if err != nil {
		return assignment{}, err
	}
	design, designFile, err := d.readDesign(f)
	if err != nil {
		return assignment{}, err
	}
	slice, err := design.Piece(s.ID)
	if err != nil {
		return assignment{}, err
	}
	if design.Unread != nil {
		return assignment{}, fmt.Errorf("the slice carries the Guiding Policy of its thought file: %w", f.rename(design.Unread))
	}
	task := demand(slice, path.Base(designFile)) + " " + strings.Join(words, " ")
	keys := d.app.keys()
	work := assignment{
		name:       design.Topic,
		task:       d.blank(strings.TrimSpace(task), what),
		slice:      slice.ID,
		session:    design.Session,
		designFile: designFile,
		background: d.blank(design.Brief(slice), "the design and its Guiding Policy"),
		targets:    slice.Targets,
		acceptance: secret.Blank(slice.Acceptance, keys),
		warnings:   slices.Concat(design.Warnings, design.Unbuilt(slice)),
		order:      design.Plan(),
		unbuilt: func(top string) []string {
			design.Tree.Top = top
			return design.Unbuilt(slice)
		},
	}
	for _, rule := range design.Policy {
		work.policy = append(work.policy, secret.Blank(rule, keys))
	}
	for _, warning := range work.warnings {
		d.warn(warning)
	}
	return work, nil
}

// demand says what a slice must do, and how to tell that it does.
func demand(s handoff.Slice, designName string) string {
	if s.ID == "" {
		return "Build the whole design in " + designName + "."
	}
	demand := fmt.Sprintf("%s (slice %s of %s). %s", strings.TrimRight(s.Name, "."), s.ID, designName, s.Description)
	if s.Acceptance == "" {
		return demand
	}
	return demand + " Acceptance: " + s.Acceptance
}

// warnOfWorktree is for a draft that has moved to a work tree of its own, which lacks what was never committed.
// It returns the warnings that are new.
func (d *draft) warnOfWorktree(work assignment) []string {
	if work.unbuilt == nil {
		return nil
	}
	said := len(d.warnings)
	for _, warning := range work.unbuilt(d.dir) {
		d.warn(warning)
	}
	if len(d.warnings) > said {
		d.warn("If you have built it, commit it: a work tree has only what is committed.")
	}
	return d.warnings[said:]
}

// nextSlice returns the first that can start after the one with an id, if slices are built in the design's order.
func nextSlice(order gates.Plan, id string) (gates.Node, bool) {
	at := slices.IndexFunc(order, func(n gates.Node) bool { return n.ID == id })
	if at < 0 {
		return gates.Node{}, false
	}
	before := order.Before()[id]
	built := func(other string) bool {
		return before[other] || slices.ContainsFunc(order[:at+1], func(n gates.Node) bool { return n.ID == other })
	}
	for _, n := range order[at+1:] {
		waits := slices.ContainsFunc(n.After, func(other string) bool { return !built(other) })
		if !built(n.ID) && !waits {
			return n, true
		}
	}
	return gates.Node{}, false
}
