package app

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
)

// Resume goes on with a session from where it stands.
func (a *App) Resume(ctx context.Context, id string, settings Settings) (Ending, error) {
	s, err := a.reopenAnywhere(ctx, id, settings, nil)
	if err != nil {
		return Ending{}, err
	}
	return a.run(ctx, s)
}

// Peek says where a session stands, without running it or taking hold of it.
func (a *App) Peek(id string) (Ending, error) {
	p := a.Project()
	state, err := engine.Peek(p.Store(), id)
	return Ending{State: state, Project: p.Root, Dir: p.Root}, err
}

// Answer records an answer and runs on to the next gate. It asks nobody, even if there is a person.
func (a *App) Answer(ctx context.Context, id string, answer gates.Answer, settings Settings) (Ending, error) {
	alone := *a
	alone.caller.Person = nil
	alone.caller.Pace = 0
	s, err := alone.reopenAnywhere(ctx, id, settings, &answer)
	if err != nil {
		return Ending{}, err
	}
	return alone.run(ctx, s)
}

// Rewind opens an answered gate again, and goes on from there. If gate is "", the person picks one.
func (a *App) Rewind(ctx context.Context, id, gate string, settings Settings) (Ending, error) {
	if a.caller.Person == nil {
		if err := refuseIfAgentWaits(a.Project(), id); err != nil {
			return Ending{}, err
		}
	}
	s, err := a.reopen(a.Project(), id, settings, nil)
	if err != nil {
		return Ending{}, err
	}
	if s.missing {
		return Ending{}, s.release(s.refuse(s.folderGone()))
	}
	if gate, err = s.gateToReopen(ctx, gate); err != nil {
		return Ending{}, s.release(err)
	}
	notes, err := s.Rewind(ctx, gate)
	// A rewind that is interrupted is on record, and the next run finishes it.
	if err != nil && !interrupted(ctx) {
		return Ending{}, s.release(coded("write_failed", err))
	}
	s.addNote(notes...)
	if fromAgent(s.held.Header()) {
		a.inbox().Unhear(id)
		s.noteWhoWaits()
	}
	return a.run(ctx, s)
}

func (s *Session) gateToReopen(ctx context.Context, named string) (string, error) {
	answered := s.Answered()
	switch {
	case len(answered) == 0:
		return "", s.refuse(gates.Errorf("gate_not_found", "session %s has no answered gate to go back to", s.id))
	case named != "":
		return named, nil
	case s.app.caller.Person != nil:
		return s.app.pick(ctx, gates.Rewinding(answered))
	}
	var listed []string
	for _, c := range answered {
		listed = append(listed, fmt.Sprintf("%s  %s (%s)", c.Gate.ID, c.Gate.Title, c.Said()))
	}
	return "", s.refuse(gates.Errorf("gate_ambiguous", "name the gate with --gate:\n%s", strings.Join(listed, "\n")))
}

// hold takes hold of a session that this version can run. Every write to a stored
// session comes after it, so one that is too new is left as it is.
func (a *App) hold(p project.Project, id string) (*Session, error) {
	held, err := engine.Open(p.Store(), id)
	if err != nil {
		state, _ := engine.Peek(p.Store(), id) // nothing, unless the journal can be read
		return nil, cannotOpen(state, err)
	}
	s := &Session{app: a, id: id, held: held, project: p}
	held.Spare = s.spareApproved
	if s.workflow, err = a.workflowOf(held.Header()); err != nil {
		return nil, s.release(cannotOpen(held.State(), err))
	}
	return s, nil
}

func cannotOpen(s gates.State, err error) error {
	return &Refusal{Err: err, State: gates.State{Session: s.Session, Workflow: s.Workflow, Status: gates.Failed, Usage: s.Usage}}
}

// reopen makes a stored session ready to run. answer may be nil.
func (a *App) reopen(p project.Project, id string, settings Settings, answer *gates.Answer) (*Session, error) {
	if piped := a.caller.Person != nil && !a.caller.Person.AtTerminal(); piped || answer != nil {
		if err := refuseIfAgentWaits(p, id); err != nil {
			return nil, err
		}
	}
	s, err := a.hold(p, id)
	if err != nil {
		return nil, err
	}
	if answer != nil {
		if err := s.expect(*answer); err != nil {
			return nil, s.release(s.refuse(err))
		}
	}
	if err := s.recall(); err != nil {
		return nil, s.release(err)
	}
	if s.missing && !s.State().Over {
		return nil, s.release(s.refuse(s.folderGone()))
	}
	if err := s.apply(settings); err != nil {
		return nil, s.release(err)
	}
	return s, nil
}

// expect checks an answer, finds the places of its comments, and keeps it for the run.
func (s *Session) expect(answer gates.Answer) error {
	if _, err := s.held.Vet(answer); err != nil {
		return err
	}
	if gate := s.State().Gate; gate != nil && gate.ID == answer.Gate {
		answer.Comments = slices.Clone(answer.Comments)
		for i := range answer.Comments {
			if err := gate.Place(&answer.Comments[i]); err != nil {
				return err
			}
		}
	}
	s.answer = &answer
	return nil
}

// apply chooses the models, and keeps whatever the settings change.
func (s *Session) apply(settings Settings) error {
	was := s.supply
	now, err := s.app.provide(was, settings, s.held.Header().Demo)
	if models.Missing(err) {
		now = now.lacking(err)
	} else if err != nil {
		return err
	}
	s.supply = now
	s.flags = settings.Models
	if now.connected && !reflect.DeepEqual(now.memory, was.memory) {
		s.addNote(s.app.remember(s.id, now.memory))
	}
	if settings.Pause {
		s.held.Pause()
	}
	if now.budget != was.budget {
		return s.held.SetBudget(now.budget)
	}
	return nil
}
