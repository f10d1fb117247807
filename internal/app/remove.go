package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/history"
)

// Remove deletes a session, of any revision, and says what it did. Without force, a person is asked about one that is unfinished.
func (a *App) Remove(ctx context.Context, id string, force bool) (string, error) {
	st := a.Project().Store()
	dir, err := st.Dir(id)
	if err != nil {
		return "", err
	}
	// The store itself refuses a session that another process holds.
	idle := !st.Held(id)
	if idle && solve.InFlight(dir) && !a.folderIsGone(id) {
		return "", gates.Errorf("solve_unfinished", "session %s is in the middle of an attempt, and holds the only copy of your files from before it; resume it, or undo the attempt with `gatehouse solve --clean`", id)
	}
	if idle && !force && a.caller.Person != nil {
		if err := a.confirmRemoval(ctx, id); err != nil {
			return "", err
		}
	}
	handed, err := a.handOverFirst(ctx, id)
	if err != nil {
		return "", err
	}
	if err := st.Remove(id); err != nil {
		return "", coded("write_failed", err)
	}
	config.Forget(a.caller.Env, id)
	return strings.TrimSpace("Session " + id + " is deleted. " + handed), nil
}

// handOverFirst puts the steps that passed into the operator's tree, if only the session has them.
func (a *App) handOverFirst(ctx context.Context, id string) (string, error) {
	state, err := engine.Peek(a.Project().Store(), id)
	if err != nil || state.Over || state.Status == gates.Running || state.Workflow != (Solve{}).workflow() {
		return "", nil //nolint:nilerr // a session that cannot be read can only be deleted
	}
	s, err := a.hold(a.Project(), id)
	if err != nil {
		return "", nil //nolint:nilerr // and so can one of a later revision
	}
	if !s.held.WindsUp() || s.recall() != nil || !s.startedHere() {
		return s.notHandedOver(), s.release(nil)
	}
	d, err := s.windUp(ctx, "It was ended with rm.")
	solve.RemoveAudit(s.dir)
	solve.Sweep(ctx, s.dir)
	if d.Waiting != "" {
		err = gates.Errorf("solve_unfinished", "session %s has changes that clash with your own edits; resume it to say which stay, and then delete it", id)
	}
	if err != nil || !d.wrote {
		return "", s.release(err)
	}
	kept, err := s.spareUndone()
	return d.Message + kept, s.release(coded("write_failed", err))
}

// spareUndone moves the operator's versions of the files out of a session that is about to be
// deleted, since they had no chance to look. It returns a sentence on where, if there are any.
func (s *Session) spareUndone() (string, error) {
	undone := solve.UndoneFolder(s.held.Folder())
	if !exists(undone) {
		return "", nil
	}
	all, err := s.project.Store().Folder("undone")
	if err != nil {
		return "", err
	}
	kept := filepath.Join(all, s.id)
	return " Your versions from before are kept under " + kept + ".", os.Rename(undone, kept)
}

func (a *App) confirmRemoval(ctx context.Context, id string) error {
	s, err := engine.Peek(a.Project().Store(), id)
	if unfinished := err == nil && !s.Over; !unfinished {
		return nil
	}
	picked, err := a.pick(ctx, gates.Gate{
		Title: "Delete this unfinished session?",
		Why:   fmt.Sprintf("%s · %s · %s · %s", s.Workflow, s.Title, history.Standing(s), s.Usage),
		Choices: []gates.Choice{
			{ID: "keep", Label: "Keep it", Next: "Nothing changes."},
			{ID: "delete", Label: "Delete it", Next: "Its calls and answers are gone for good. The files that it wrote stay, and so do the steps of a solve that passed."},
		},
	})
	if err != nil {
		return err
	}
	if picked != "delete" {
		return ErrDeclined
	}
	return nil
}
