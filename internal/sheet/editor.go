package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gatehouse/gates"
)

// An Editor holds a plan while the operator changes it. An operation that returns an error
// has changed nothing, and one that does not leaves a plan that can be sent.
type Editor struct {
	Ground
	// Check, if it is set, is the workflow's own check of the text, which every change must pass.
	Check func(text string) error

	plan Plan
	// While there is a fault, the faulty text stands in for the plan.
	faulty     string
	fault      error
	undo, redo []gates.Version
}

// Open starts to edit the text of a gate's Editing choice.
func Open(text string, sheet gates.Sheet) (*Editor, error) {
	ground := Ground{Requirements: sheet.Requirements}
	base, err := ground.Read(text)
	if err != nil {
		return nil, err
	}
	ground.Base = base
	return &Editor{Ground: ground, plan: base}, nil
}

// Plan returns the plan as it stands.
func (e *Editor) Plan() Plan { return e.plan }

// Changes says how the plan differs from the one that the gate shows.
func (e *Editor) Changes() []Change { return Compare(e.Base, e.plan) }

// Undelivered returns the requirements that the plan owes and no slice delivers.
func (e *Editor) Undelivered() []gates.Requirement { return e.plan.Undelivered(e.Requirements) }

// commit makes a plan the current one, unless it is no different.
func (e *Editor) commit(p Plan, did string) error {
	p = e.settle(p)
	switch {
	case len(p) > MostSlices:
		return fmt.Errorf("a plan has at most %d slices", MostSlices)
	case p.Text() == e.Text():
		return nil
	}
	if err := e.check(p); err != nil {
		return err
	}
	e.record(did)
	e.plan = p
	e.fault = nil
	return nil
}

// check leaves out the number of the line, since the operator is not looking at the text.
func (e *Editor) check(p Plan) error {
	if e.Check == nil {
		return nil
	}
	var faults Faults
	if errors.As(e.Check(p.Text()), &faults) {
		return errors.New(faults[0].Text)
	}
	return nil
}

// Reset goes back to the plan that the gate shows. That too can be undone.
func (e *Editor) Reset() error { return e.commit(e.Base, "Every edit was discarded") }

// Set changes one field of a slice to what was typed.
func (e *Editor) Set(id string, f Field, text string) error {
	if err := e.plan.Refuse(id, f); err != nil {
		return err
	}
	plan := slices.Clone(e.plan)
	s := &plan[plan.Index(id)]
	if err := s.set(f, text, e.Requirements); err != nil {
		return err
	}
	for _, on := range s.After {
		if err := plan.refuseDependency(id, on); err != nil {
			return err
		}
	}
	if err := plan.refuseCycle(); err != nil {
		return err
	}
	return e.commit(plan, fieldChange(f, e.plan.Get(id), *s).Sentence)
}

// Toggle adds a dependency or a requirement to a slice, or takes it away if it is there.
func (e *Editor) Toggle(id string, f Field, item string) error {
	items := readIDs(e.plan.Get(id).Value(f))
	if slices.Contains(items, ID(item)) {
		return e.Set(id, f, list(without(items, ID(item))))
	}
	return e.Set(id, f, list(sortedIDs(append(items, item))))
}

// SwitchModel gives a slice to the other model.
func (e *Editor) SwitchModel(id string) error {
	other := Slice{Capable: !e.plan.Get(id).Capable}
	return e.Set(id, Model, other.Model())
}

// Add makes a slice that depends on nothing, and returns its id.
func (e *Editor) Add(name string) (string, error) {
	s := Slice{ID: e.freshID()}
	if err := s.set(Name, name, nil); err != nil {
		return "", err
	}
	return s.ID, e.commit(append(slices.Clone(e.plan), s), s.ID+" was added")
}

// freshID returns one that no slice has, or had before the edit.
func (e *Editor) freshID() string { return slices.Concat(e.Base, e.plan).freshID() }

// Drop takes a slice out. Whatever waited for it waits for what it waited for.
func (e *Editor) Drop(id string) error {
	if err := e.plan.RefuseRecut(id); err != nil {
		return err
	}
	return e.commit(e.plan.dropped(id), id+" was dropped")
}

// Merge makes one slice part of another, which keeps its id and gains all that the first had.
func (e *Editor) Merge(id, into string) error {
	plan, err := e.plan.checkedMerge(id, into)
	if err != nil {
		return err
	}
	return e.commit(plan, mergeSentence(id, into))
}

// Split makes a second part of a slice, and returns its id. The part starts as a copy under
// another name. It follows the first, and whatever waited for the whole waits for it.
func (e *Editor) Split(id, name string) (string, error) {
	if err := e.plan.RefuseRecut(id); err != nil {
		return "", err
	}
	plan := e.plan.split(id, e.freshID())
	second := &plan[len(plan)-1]
	second.SplitFrom = cmp.Or(second.SplitFrom, id)
	if err := second.set(Name, name, nil); err != nil {
		return "", err
	}
	return second.ID, e.commit(plan, splitSentence(id, second.ID))
}

func (p Plan) checkedMerge(id, into string) (Plan, error) {
	if err := cmp.Or(p.RefuseRecut(id), p.RefuseRecut(into)); err != nil {
		return nil, err
	}
	if id == into {
		return nil, fmt.Errorf("%s cannot be merged into itself; name another slice", id)
	}
	plan := p.merged(id, into)
	if err := plan.Building().refuseCycle(); err != nil {
		return nil, fmt.Errorf("%w. Merge what comes between %s and %s first, or change a dependency", err, into, id)
	}
	return plan, nil
}

// Refuse says why a field of a slice cannot be changed, if so.
func (p Plan) Refuse(id string, f Field) error {
	switch {
	case len(p) == 0:
		return errors.New("there are no slices yet; add one first")
	case !p.has(id):
		return fmt.Errorf("there is no slice %s; choose from %s", id, list(p.Order().IDs()))
	case id == ClosingID && f == DependsOn:
		return fmt.Errorf("%s always depends on every other slice", id)
	}
	return nil
}

// RefuseRecut says why a slice cannot be dropped, merged or split, if so.
func (p Plan) RefuseRecut(id string) error {
	if id == ClosingID && p.has(id) {
		return fmt.Errorf("%s verifies the whole, so it stays as one slice while there are others; choose another", id)
	}
	return p.Refuse(id, Name)
}
