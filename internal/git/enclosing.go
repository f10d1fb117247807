package git

import (
	"os"
	"path/filepath"
	"slices"
)

// Enclosing returns the nearest folder, at or above the runner's, that has a .git, or "" if
// none does. It does not ask git, which calls a repository that it cannot read no repository.
func (r Runner) Enclosing() string {
	ceilings := filepath.SplitList(r.env.Get("GIT_CEILING_DIRECTORIES"))
	for dir := r.dir; ; dir = filepath.Dir(dir) {
		if hasGit(dir) {
			return dir
		}
		above := filepath.Dir(dir)
		isCeiling := func(ceiling string) bool { return filepath.Clean(ceiling) == above }
		if above == dir || slices.ContainsFunc(ceilings, isCeiling) {
			return ""
		}
	}
}

// hasGit does not count an empty folder, which some tools leave behind.
func hasGit(dir string) bool {
	path := filepath.Join(dir, ".git")
	if _, err := os.Lstat(path); err != nil {
		return false
	}
	entries, err := os.ReadDir(path)
	return err != nil || len(entries) > 0
}
