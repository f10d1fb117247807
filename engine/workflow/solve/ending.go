package solve

import (
	"slices"
)

// A delivery is what a hand-over has done.
type delivery struct {
	whole whole
	// movedOn is true if the operator's tree now has both the session's changes and later ones of their own.
	movedOn bool
}

// end leaves what stands in the operator's tree, and nothing else.
func (s *session) end() error {
	s.run.BeginEnding()
	s.tree.beginEnding()
	if err := s.dropWhatFell(); err != nil || !s.rev.handsOver {
		return err
	}
	d, err := s.tree.handOver()
	if err != nil {
		return err
	}
	s.whole = d.whole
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
		s.note("Your tree had moved on, so the criterion was run again on the result. It passes.")
	case s.achieved():
		s.ending = overtaken
	default:
		s.note("Your tree had moved on, so the criterion was run again on the result. It still fails.")
	}
	return nil
}
