package app

import (
	"context"
	"fmt"
	"slices"

	"gatehouse/engine/repo"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/git"
	"gatehouse/internal/secret"
	"gatehouse/store"
)

// Secrets says what is withheld from the models in the caller's work tree.
type Secrets struct {
	// Patterns are the operator's, from both configs.
	Patterns []string `json:"keep_back"`
	repo.Withheld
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
		return Secrets{}, gates.Errorf("no_view", "a session here would show the models no files: %v", err)
	}
	withheld, err := view.Withheld(ctx)
	if err != nil {
		return Secrets{}, coded("git_failed", fmt.Errorf("cannot list the files of %s: %w", p.Top, err))
	}
	return Secrets{Patterns: append([]string{}, view.KeepBack...), Withheld: withheld}, nil
}

// Added is what KeepBack did.
type Added struct {
	// Config is the file's path, and Changed is true if it lacked any of the patterns.
	Config  string
	Changed bool
	// Unmatched holds the project's new patterns that cover none of its files, and may be mistyped.
	Unmatched []string
}

// KeepBack adds patterns to the project's config, or to the user's for all their projects.
func (a *App) KeepBack(ctx context.Context, patterns []string, allProjects bool) (Added, error) {
	for _, pattern := range patterns {
		if err := secret.CheckPattern(pattern); err != nil {
			return Added{}, badUsage("%q is no pattern for files: %v", pattern, err)
		}
	}
	p := a.Project()
	view, err := a.filter(p, p.Top)
	if err != nil {
		return Added{}, err
	}
	if allProjects {
		return a.keepBackEverywhere(patterns)
	}
	if p.Refusal != nil { // the top of the project is not known
		return Added{}, p.Refusal
	}
	// The config may have come with a clone, as a link to some other file.
	path, err := store.Confine(p.Top, config.ProjectFile)
	if err != nil {
		return Added{}, err
	}
	changed, err := config.AddKeepBack(path, 0o644, patterns)
	if err != nil {
		return Added{}, err
	}
	return Added{Config: path, Changed: changed, Unmatched: unmatched(ctx, view, patterns)}, nil
}

func (a *App) keepBackEverywhere(patterns []string) (Added, error) {
	path := config.UserPath(a.caller.Env)
	if path == "" {
		return Added{}, gates.Errorf("write_failed", "there is no home folder to keep your config in; set HOME")
	}
	changed, err := config.AddKeepBack(path, 0o600, patterns)
	return Added{Config: path, Changed: changed}, err
}

// unmatched returns the patterns that cover no file, ignored or not. It is only a hint, so it
// names none if the files cannot all be listed.
func unmatched(ctx context.Context, view repo.View, patterns []string) []string {
	const mostListed = 64 << 20
	if view.Usable() != nil {
		return nil
	}
	out, more, err := view.Git(ctx, "", mostListed, "ls-files", "-z", "--cached", "--others")
	if err != nil || more {
		return nil
	}
	files := git.Paths(string(out))
	var idle []string
	for _, pattern := range patterns {
		isCovered := func(file string) bool { return secret.Matching([]string{pattern}, file) != "" }
		if !slices.ContainsFunc(files, isCovered) {
			idle = append(idle, pattern)
		}
	}
	return idle
}
