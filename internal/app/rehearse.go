package app

import (
	"context"
	"strings"
	"time"

	"gatehouse/engine/workflow/solve"
)

// Rehearse runs a command as solve would first run its criterion, and says how it went.
// It fails if a session would stop there.
func (a *App) Rehearse(ctx context.Context, command string, limit time.Duration) (string, error) {
	command = strings.TrimSpace(command)
	if command == "" {
		return "", badUsage("--verify needs a command")
	}
	p := a.Project()
	if err := a.needRepository(p.Top); err != nil {
		return "", err
	}
	view, err := a.filter(p, p.Top)
	if err != nil {
		return "", err
	}
	cache, err := p.Store().Folder("cache")
	if err != nil {
		return "", coded("write_failed", err)
	}
	report, err := solve.Rehearse(ctx, solve.Rehearsal{Project: view, Cache: cache, Command: command, Limit: limit})
	return strings.TrimSpace(report + "\n" + a.elsewhere(p.Top, command)), err
}
