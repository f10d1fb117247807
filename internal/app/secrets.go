package app

import (
	"context"
	"fmt"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/secret"
	"gatehouse/store"
)

// Secrets says what is withheld from the models in the caller's work tree.
type Secrets struct {
	// Patterns are the operator's, from both configs.
	Patterns []string `json:"keep_back"`
	repo.Survey
}

// Secrets reads the whole work tree.
func (a *App) Secrets(ctx context.Context) (Secrets, error) {
	p := a.Project()
	if p.Refusal != nil {
		return Secrets{}, p.Refusal
	}
	view, err := a.filter(p, p.Top)
	if err != nil {
		return Secrets{}, err
	}
	if err := view.Usable(); err != nil {
		return Secrets{}, gates.Errorf("no_view", "the models are shown no files here: %v", err)
	}
	survey, err := view.Survey(ctx)
	if err != nil {
		return Secrets{}, coded("git_failed", fmt.Errorf("cannot list the files of %s: %w", p.Top, err))
	}
	return Secrets{Patterns: append([]string{}, view.KeepBack...), Survey: survey}, nil
}

// KeepBack adds patterns to the project's config, or to the user's for all their projects.
// It returns the config's path, and whether that lacked any of them.
func (a *App) KeepBack(patterns []string, allProjects bool) (path string, changed bool, err error) {
	for _, pattern := range patterns {
		if err := secret.CheckPattern(pattern); err != nil {
			return "", false, badUsage("%q is no pattern for files: %v", pattern, err)
		}
	}
	p := a.Project()
	if _, err := a.filter(p, p.Top); err != nil {
		return "", false, err
	}
	if allProjects {
		path = config.UserPath(a.caller.Env)
		if path == "" {
			return "", false, gates.Errorf("write_failed", "there is no home folder to keep your config in; set HOME")
		}
		changed, err = config.AddKeepBack(path, 0o600, patterns)
		return path, changed, err
	}
	if p.Refusal != nil { // the top of the project is not known
		return "", false, p.Refusal
	}
	// The config may have come with a clone, as a link to some other file.
	if path, err = store.Confine(p.Top, config.ProjectFile); err != nil {
		return "", false, err
	}
	changed, err = config.AddKeepBack(path, 0o644, patterns)
	return path, changed, err
}
