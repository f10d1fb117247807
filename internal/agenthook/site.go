package agenthook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gatehouse/gates"
	"gatehouse/internal/shell"
	"gatehouse/store"
)

// onPath is how a project's entry names us, since that file is shared between machines.
const onPath = "gatehouse"

// A Site says whose settings are changed.
type Site struct {
	// Project is the top of the work tree, and ForProject picks its settings and not the user's.
	Project    string
	ForProject bool
	// Program is the absolute path of the running gatehouse.
	Program string
	// Receipts is a folder of ours, where an installation leaves what is needed to undo it. It may be "".
	Receipts string
	Env      shell.Env
}

// program returns what the entry runs. A link on the PATH outlives an upgrade, and its target may not.
func (s Site) program() string {
	if s.ForProject {
		return onPath
	}
	if link, err := s.Env.LookPath(onPath); err == nil && sameFile(link, s.Program) {
		return link
	}
	return s.Program
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// settingsPath follows links, so that a write replaces the file and not a link to it.
func (s Site) settingsPath(w wiring) (string, error) {
	if s.ForProject {
		// A link that came with a clone must not lead us to write elsewhere.
		return store.Confine(s.Project, filepath.Join(w.folder, w.file))
	}
	folder := s.Env.Get(w.folderVariable)
	if folder == "" {
		folder = filepath.Join(s.Env.Home(), w.folder)
	}
	if !filepath.IsAbs(folder) {
		return "", gates.Errorf("bad_usage", "the agent's folder %s is not an absolute path; set HOME or %s to one", folder, w.folderVariable)
	}
	return followLinks(filepath.Join(folder, w.file))
}

// followLinks returns the real path of a file, or the one that it will have once it is made.
func followLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	if target, err := os.Readlink(path); err == nil {
		return "", gates.Errorf("file_not_found", "%s is a link to %s, which does not exist; create that, or remove the link", path, target)
	}
	folder, err := followLinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path)), err
}
