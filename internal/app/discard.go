package app

import (
	"context"

	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
)

// DiscardSolves ends the unfinished solve sessions, and undoes any attempt that one was
// in the middle of. It returns what it did, in words.
func (a *App) DiscardSolves(ctx context.Context) (string, error) {
	all, err := a.Solves()
	if err != nil {
		return "", err
	}
	unfinished := history.Unfinished(all)
	message := "Discarded " + gates.Count(len(unfinished), "unfinished solve session") + "."
	for _, state := range unfinished {
		s, err := a.hold(a.Project(), state.Session)
		if err != nil {
			return "", err
		}
		kept, err := s.discard(ctx)
		if err := s.release(err); err != nil {
			return "", err
		}
		if kept != "" {
			message += " An unfinished attempt was undone, and its files are kept in " + kept + "."
		}
	}
	solve.RemoveAudit(a.Project().Top)
	return message, nil
}

// discard returns the folder that keeps what it undid, if anything. The snapshots of a
// session that came with a clone are never put over the operator's files.
func (s *Session) discard(ctx context.Context) (kept string, err error) {
	if err := s.recall(); err != nil {
		return "", err
	}
	if s.startedHere() {
		kept, err = solve.Abandon(ctx, s.dir, s.held.Folder())
		solve.RemoveAudit(s.dir)
		if err != nil {
			return "", coded("undo_failed", err)
		}
	}
	return kept, s.held.End("It was discarded with --clean.")
}
