package solve

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
)

func (w *inPlace) check(c command) (ran, error) {
	return touch(w, c.key, func(ctx context.Context) (touched[ran], error) {
		r, err := w.spawn(ctx, c)
		if err != nil {
			return touched[ran]{}, err
		}
		return w.dropChanges(ctx, r)
	})
}

func (w *inPlace) try(c command, veto func(file string) string) (ran, error) {
	return touch(w, c.key, func(ctx context.Context) (touched[ran], error) {
		r, err := w.spawn(ctx, c)
		if err != nil {
			return touched[ran]{}, err
		}
		now, err := w.snapshots.Take(ctx, w.tree)
		if err != nil {
			return touched[ran]{}, err
		}
		files, err := w.snapshots.Changed(w.tree, now)
		if err != nil {
			return touched[ran]{}, err
		}
		for _, file := range files {
			if reason := veto(file); reason != "" {
				r.Refused = reason
				return w.dropChanges(ctx, r)
			}
		}
		return touched[ran]{Value: r, Tree: now}, nil
	})
}

func (w *inPlace) dropChanges(ctx context.Context, r ran) (touched[ran], error) {
	_, err := w.restore(ctx, w.tree)
	return touched[ran]{Value: r, Tree: w.tree}, err
}

func (w *inPlace) spawn(ctx context.Context, c command) (ran, error) {
	var box *sandbox.Box
	if c.boxed {
		var err error
		if box, err = w.box(ctx); err != nil {
			return ran{}, commandFailed(err)
		}
	}
	return c.spawn(ctx, w.run, w.run.Dir(), box)
}

var (
	buildFolders = []string{
		"target", "build", "dist", "out", "obj", "coverage",
		"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".gradle", ".next", ".cache",
	}
	packageFolders = []string{"node_modules", ".venv", "venv", "vendor"}
)

// box keeps a command from whatever a snapshot could not put back, and from secrets.
func (w *inPlace) box(ctx context.Context) (*sandbox.Box, error) {
	gitFolder, _, err := w.project.Git(ctx, "", 4096, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	inside, err := w.files()
	if err != nil {
		return nil, err
	}
	full := func(name string) string { return filepath.Join(w.run.Dir(), name) }
	b := &sandbox.Box{
		Cache:    w.cache,
		ReadOnly: []string{full(".git"), strings.TrimSpace(string(gitFolder)), full(auditFile), full(auditIgnore)},
		Masked:   []string{full(".gatehouse")},
	}
	for _, name := range inside {
		if repo.Secret(name) {
			b.Masked = append(b.Masked, full(name))
		}
	}
	for _, name := range w.snapshots.Outside() {
		if !slices.Contains(buildFolders, path.Base(name)) {
			b.ReadOnly = append(b.ReadOnly, full(name))
			b.Masked = append(b.Masked, secretsUnder(full(name))...)
		}
	}
	return b, nil
}

// secretsUnder does not look among installed packages.
func secretsUnder(top string) []string {
	var secrets []string
	// A folder that cannot be read hides its secrets itself.
	_ = filepath.WalkDir(top, func(file string, d fs.DirEntry, _ error) error {
		if d == nil {
			return nil
		}
		secret := repo.Secret(d.Name())
		if secret {
			secrets = append(secrets, file)
		}
		if d.IsDir() && (secret || slices.Contains(packageFolders, d.Name())) {
			return fs.SkipDir
		}
		return nil
	})
	return secrets
}
