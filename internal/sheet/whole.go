package sheet

import "errors"

// This file has an editor take a whole text, as it comes back from the operator's own editor.

const editedAsText = "The plan was edited as text"

// Text returns the plan in its text form, or the text that has a Fault.
func (e *Editor) Text() string {
	if e.fault != nil {
		return e.faulty
	}
	return e.plan.Text()
}

// Fault says why the Text is no plan, if so. No operation on a slice should be offered until it is one.
func (e *Editor) Fault() error { return e.fault }

// Changed reports whether the Text means anything other than the gate's own.
func (e *Editor) Changed() bool { return e.fault != nil || len(e.Changes()) > 0 }

// Replace takes a whole text, unless it has faults.
func (e *Editor) Replace(text string) error {
	plan, err := e.vet(text)
	if err != nil {
		return err
	}
	return e.commit(plan, editedAsText)
}

// Take is Replace that keeps a text with faults too, as a step of its own.
func (e *Editor) Take(text string) {
	err := e.Replace(text)
	if err == nil || text == e.Text() {
		return
	}
	e.record(editedAsText)
	e.faulty = text
	e.fault = err
}

// load goes to a version, and makes no step.
func (e *Editor) load(text string) {
	plan, err := e.vet(text)
	e.faulty = text
	e.fault = err
	if err == nil {
		e.plan = plan
	}
}

// vet reads a text, and has the workflow check it unless it is the gate's own.
func (e *Editor) vet(text string) (Plan, error) {
	plan, err := e.Read(text)
	if err != nil {
		return nil, err
	}
	var faults Faults
	if e.Check != nil && plan.Text() != e.Base.Text() && errors.As(e.Check(text), &faults) {
		return nil, faults
	}
	return plan, nil
}
