package app

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
)

// Discarded says how far DiscardSolves got.
type Discarded struct {
	// Message says what it did.
	Message string
	// Waiting is a session whose changes clash with the operator's, or "". It ends once its gate is answered.
	Waiting string
	// wrote is true if a hand-over has changed the operator's files.
	wrote bool
}

// DiscardSolves ends the unfinished solve sessions. The steps that passed are left in the
// operator's tree, and an attempt that one was in the middle of is not.
func (a *App) DiscardSolves(ctx context.Context) (Discarded, error) {
	all, err := a.Solves()
	if err != nil {
		return Discarded{}, err
	}
	unfinished := history.Unfinished(all)
	sentences := []string{"Discarded " + gates.Count(len(unfinished), "unfinished solve session") + "."}
	for _, state := range unfinished {
		s, err := a.hold(a.Project(), state.Session)
		if err != nil {
			return Discarded{}, err
		}
		d, err := s.discard(ctx)
		if err := s.release(err); err != nil || d.Waiting != "" {
			return d, err
		}
		if d.Message != "" {
			sentences = append(sentences, d.Message)
		}
	}
	solve.RemoveAudit(a.Project().Top)
	solve.Sweep(ctx, a.Project().Top)
	return Discarded{Message: strings.Join(sentences, " ")}, nil
}

// discard never puts the snapshots of a session that came with a clone over the operator's files.
func (s *Session) discard(ctx context.Context) (Discarded, error) {
	const why = "It was discarded with --clean."
	if err := s.recall(); err != nil {
		return Discarded{}, err
	}
	if !s.startedHere() {
		return Discarded{Message: s.notHandedOver()}, s.held.End(why)
	}
	defer solve.RemoveAudit(s.dir)
	if s.held.WindsUp() {
		return s.windUp(ctx, why)
	}
	kept, err := solve.Abandon(ctx, s.dir, s.held.Folder())
	if err != nil {
		return Discarded{}, coded("undo_failed", err)
	}
	var d Discarded
	if kept != "" {
		d.Message = "An unfinished attempt was undone, and its files are kept in " + kept + "."
	}
	return d, s.held.End(why)
}

// notHandedOver is for a session that cannot be run here. It is "" unless its steps may be in it alone.
func (s *Session) notHandedOver() string {
	if !s.held.WindsUp() {
		return ""
	}
	why := "nothing on this account says that you started it"
	if s.missing {
		why = "its work tree has gone"
	}
	return "Any steps that passed in session " + s.id + " were not applied, because " + why + "."
}

// cannotHandOver adds the way out to a failure that will not go away.
func (s *Session) cannotHandOver(err error) error {
	cause := gates.AsError(err, "internal_error")
	return s.refuse(gates.Errorf(cause.Code, "session %s cannot hand over the steps that passed: %s. To give them up, delete the folder %s",
		s.id, cause.Message, s.held.Folder()))
}

// windUp has a session hand its finished work over and end. That needs no model, so none is set up.
func (s *Session) windUp(ctx context.Context, why string) (Discarded, error) {
	s.supply = s.supply.lacking(errors.New("a session that is ending calls no model"))
	if err := errors.Join(s.guard(), s.workflow.equip(s)); err != nil {
		return Discarded{}, s.cannotHandOver(err)
	}
	if err := s.held.WindUp(why); err != nil {
		return Discarded{}, coded("write_failed", err)
	}
	e, err := s.advanceAlone(ctx)
	switch {
	case err != nil:
		return Discarded{}, err
	case e.Status == gates.Waiting:
		return Discarded{Waiting: s.id}, nil
	case !e.Over && e.Err != nil:
		return Discarded{}, s.cannotHandOver(e.Err)
	case !e.Over:
		return Discarded{}, s.refuse(gates.Errorf("solve_unfinished", "session %s was interrupted while it handed its changes over; resume it to finish that", s.id))
	case len(e.Outcome.Files) == 0:
		return Discarded{}, nil
	}
	var files []string
	for _, name := range e.Outcome.Files {
		if !exists(filepath.Join(s.dir, name)) {
			name += " (deleted)"
		}
		files = append(files, name)
	}
	return Discarded{Message: "The steps that passed are in your work tree: " + strings.Join(files, ", ") + ".", wrote: true}, nil
}
