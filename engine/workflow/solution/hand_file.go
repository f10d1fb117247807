package solution

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	designfile "gatehouse/store/format/design"
)

// A filedEdit is what can be kept of an edit to the draft in the design file.
type filedEdit struct {
	Design design `json:"design"`
	// Whole is false if the record would not say exactly what was typed, and where: as when the edit
	// touches the coverage map, or puts a table under a decision.
	Whole bool `json:"whole"`
}

// readFiledEdit compares the block as it was written with the block as it is. Its error says why the edit cannot be kept.
func (s *session) readFiledEdit(was, now string) (filedEdit, error) {
	if s.filedRound != s.designRounds.count {
		return filedEdit{}, errors.New("the models have since begun a newer draft")
	}
	before, _ := designfile.Of(was, s.run.Session())
	after, _ := designfile.Of(now, s.run.Session())
	d := s.draft
	d.Design = d.Design.asFiled(before.Written(), after.Written())
	if faults := d.Design.faults(d.list); len(faults) > 0 {
		return filedEdit{}, errors.New(strings.ReplaceAll(faults[0], "agreed_solution_", ""))
	}
	if d.text() == s.draft.text() {
		return filedEdit{}, errors.New("it changes nothing that the design itself says")
	}
	trial := *s
	trial.draft = d
	again, _ := designfile.Of(s.file().Draft(now, trial.alternative(d.date)), s.run.Session())
	return filedEdit{Design: d.Design, Whole: again.SaysTheSame(after)}, nil
}

// asFiled returns the design with the changes that turn one reading of its record into another.
func (d design) asFiled(was, now designfile.Alternative) design {
	written := design{
		Description:  d.Description,
		Architecture: filedDecisions(now.Architecture),
		UX:           filedDecisions(now.UX),
		Lines:        d.Lines,
	}
	if now.Description != was.Description {
		written.Description = now.Description
	}
	for _, dec := range written.eachDecision() {
		if old, found := d.forerunner(*dec, written); found {
			dec.Anchor = old.Anchor
			dec.File = old.File
		}
	}
	for _, sk := range now.Sketches {
		written.addSketch(sketch(sk))
	}
	written.Changes = filedEntries(d.Changes, was.BehaviourChanges, now.BehaviourChanges)
	written.Failure = filedEntries(d.Failure, was.FailureAndRollback, now.FailureAndRollback)
	written.Rejected = filedEntries(d.Rejected, was.RejectedAlternatives, now.RejectedAlternatives)
	written.Limits = filedEntries(d.Limits, was.KnownLimits, now.KnownLimits)
	written.TestPlan = filedEntries(d.TestPlan, was.TestPlan, now.TestPlan)
	written.Assumptions = without(filedEntries(d.Assumptions, was.Assumptions, now.Assumptions), written.assumptions())
	return written.over(d)
}

func filedDecisions(recorded []designfile.Decision) []decision {
	var all []decision
	for _, dec := range recorded {
		all = append(all, decision{Area: dec.Area, Choice: dec.Choice, Rationale: dec.Rationale, Anchor: none, File: none})
	}
	return all
}

// filedEntries returns one of a design's own lists as edited. The record's list may have
// entries that are not the design's, such as accepted findings, and lack some that are.
func filedEntries(own, was, now []string) []string {
	var shown []string
	for _, entry := range own {
		shown = append(shown, oneLine(entry))
	}
	return slices.Concat(without(now, without(was, shown)), without(shown, was))
}

// errEditKept is errEditSentBack for an edit that is kept. take turns it into the verdict designEdited.
var errEditKept = errors.New("an edit to the draft was kept")

// keepEdit hands the edit to the next step. Whatever the design cannot hold of it is set aside as a copy.
func (s *session) keepEdit(key, edit string, answer gates.Answer) error {
	kept, err := engine.Step(s.run, key+"/kept", func(context.Context) (filedEdit, error) {
		was, _, _, err := s.run.Edited(s.block())
		if err != nil {
			return filedEdit{}, err
		}
		return s.readFiledEdit(was, edit)
	})
	if err != nil {
		return err
	}
	if err := engine.Adopt(s.run, key+"/adopt", s.block(), edit); err != nil {
		return err
	}
	if !kept.Whole {
		if err := s.saveEdit(key+"/copy", edit, answer); err != nil {
			return err
		}
	}
	s.designRounds.note("the draft was edited by hand, and the edit kept" + answer.Mark())
	s.edited = kept.Design
	return errEditKept
}

// offerToKeep adds that choice to the gate about an edit, or says why it is missing.
func (s *session) offerToKeep(g *gates.Gate, was, now, copyName string) {
	kept, err := s.readFiledEdit(was, now)
	if err != nil {
		g.Why += " It cannot be kept as it is, because " + err.Error() + "."
		return
	}
	next := "Your words become the design, one checker looks at the change, and you approve the result."
	if !kept.Whole {
		next += " The design cannot hold the edit exactly as you typed it, so all of it is saved as " + copyName + " too."
	}
	g.Choices = append(g.Choices, gates.Choice{ID: keep, Label: "Keep my edit", Next: next})
}
