package solve

import (
	"context"
	"slices"
)

// A delivery is what a hand-over has done.
type delivery struct {
	Whole whole `json:"whole"`
	// Deleted are those of its files that are gone, and Originals is the folder that has all of them as they were.
	Deleted   []string `json:"deleted"`
	Originals string   `json:"originals"`
	// movedOn is true if the operator's tree now has both the session's changes and later ones of their own.
	movedOn bool
}

// account keeps a copy of the operator's versions, since git has none of what they had not committed.
func (v *versions) account(context.Context) (d delivery, err error) {
	if d.Whole, err = v.sinceOrigin(v.tree); err != nil {
		return d, err
	}
	left, err := v.files()
	if err != nil {
		return d, err
	}
	d.Deleted = without(d.Whole.Files, left)
	origin, err := v.resolve(v.start)
	if err != nil {
		return d, err
	}
	d.Originals, err = v.keepCopy(origin, d.Whole.Files)
	return d, err
}

// end leaves what stands in the operator's tree, and nothing else.
func (s *session) end() error {
	s.run.BeginEnding()
	discarded := s.ending == woundUp && !s.windUp.AtBudget
	s.tree.beginEnding(discarded)
	if err := s.dropWhatFell(); err != nil || !s.rev.handsOver {
		return err
	}
	d, err := s.tree.handOver()
	if err != nil {
		return err
	}
	s.whole = d.Whole
	if len(d.Deleted) > 0 {
		s.note("Deleted: " + nameSome(d.Deleted))
	}
	if d.Originals != "" {
		s.note("The changed files, as you had them, are kept in " + d.Originals)
	}
	if !d.movedOn || s.ending == aborted || s.ending == woundUp {
		return nil
	}
	return s.checkResult()
}

func (s *session) dropWhatFell() error {
	switch s.ending {
	case aborted:
		return s.undoAll()
	case woundUp:
		return s.undoUnfinished()
	}
	return nil
}

// undoUnfinished goes back to the last attempt that stands, from wherever the work was cut off.
func (s *session) undoUnfinished() error {
	var first *attempt
	for _, a := range slices.Backward(s.attempts) {
		if a.stands {
			break
		}
		first = a
	}
	if first == nil {
		return nil
	}
	kept, err := s.undo("wind-up/undo", first.before)
	if last := s.latestAttempt(); last.underWay() {
		last.conclude("The session ended before it was finished.", "It was not checked.")
	}
	if kept != "" {
		s.note("An unfinished attempt was left out, and its files are kept in " + kept)
	}
	return err
}

// checkResult runs the criterion on the operator's tree as the hand-over has left it. That settles whether the objective is reached.
func (s *session) checkResult() error {
	v, err := s.tryCriterion("hand-over/criterion")
	switch {
	case err != nil:
		return err
	case v == reached:
		s.ending = reached
		s.note("Your tree had moved on, so the success criterion was run again on the result. It passes.")
	case s.achieved():
		s.ending = overtaken
	case !s.lastRan.passed():
		s.note("Your tree had moved on, so the success criterion was run again on the result. It still fails.")
	}
	return nil
}
