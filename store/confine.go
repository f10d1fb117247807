package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Confine returns the real path of rel below root. It fails when rel leads
// outside root or into .git, by its name or through a symbolic link.
func Confine(root, rel string) (string, error) {
	outside := errorf("path_outside_project", "%s leads outside %s, so it is neither read nor written", rel, root)
	rel = filepath.FromSlash(rel)
	if !filepath.IsLocal(rel) {
		return "", outside
	}
	root, err := realFolder(root)
	if err != nil {
		return "", err
	}
	// Resolve the part that exists; the rest is ours to create.
	existing, rest := splitExisting(root, rel)
	existing, err = filepath.EvalSymlinks(existing)
	if err != nil {
		return "", outside
	}
	path := filepath.Join(existing, rest)
	inside, ok := Within(root, path)
	if !ok || slices.Contains(strings.Split(strings.ToLower(inside), "/"), ".git") {
		return "", outside
	}
	return path, nil
}

func realFolder(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", notFoundError{path: dir}
	}
	return resolved, readFailed(err)
}

// splitExisting cuts the path of rel below root after its last part that exists.
func splitExisting(root, rel string) (existing, rest string) {
	existing = filepath.Join(root, rel)
	for existing != root {
		if _, err := os.Lstat(existing); err == nil {
			break
		}
		rest = filepath.Join(filepath.Base(existing), rest)
		existing = filepath.Dir(existing)
	}
	return existing, rest
}

// Within returns path relative to root, with forward slashes, if it is there.
func Within(root, path string) (string, bool) {
	rel, err := filepath.Rel(root, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}
