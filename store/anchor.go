package store

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// An anchor knows a project's folder by what it is, and not by its name. So a folder that
// has been renamed is told from one that has been removed, and both from a new one at the same path.
type anchor struct {
	path string
	info fs.FileInfo
	// open keeps the system from giving the folder's number to another. It is nil
	// for a folder that may be entered and not listed.
	open *os.File
}

func anchorAt(path string) (anchor, error) {
	info, err := os.Stat(path)
	if err != nil {
		return anchor{}, readFailed(err)
	}
	open, _ := os.Open(path)
	return anchor{path: path, info: info, open: open}, nil
}

func (a anchor) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(a.info, info)
}

// find returns where the folder is now, or "" if it is nowhere to be found.
func (a anchor) find() string {
	if a.isAt(a.path) {
		return a.path
	}
	// Linux says where an open folder is. Elsewhere, only a new name in the same place is found.
	if path, err := os.Readlink(fmt.Sprintf("/proc/self/fd/%d", a.open.Fd())); err == nil && a.isAt(path) {
		return path
	}
	parent := filepath.Dir(a.path)
	neighbours, _ := os.ReadDir(parent) // it may have gone too
	for _, neighbour := range neighbours {
		if path := filepath.Join(parent, neighbour.Name()); a.isAt(path) {
			return path
		}
	}
	return ""
}

func (a anchor) close() {
	_ = a.open.Close() // nothing was written through it
}

// Project returns where the session's project is now, or "" if it cannot be found.
func (j *Journal) Project() string { return j.project.find() }

// InPlace fails if the project's folder is no longer where it was when the session was opened.
func (j *Journal) InPlace() error {
	switch now := j.project.find(); now {
	case j.project.path:
		return nil
	case "":
		return j.projectGone()
	default:
		return errorf("project_moved", "the project was moved from %s to %s while session %s was running, and the session went with it; quit, and resume it there",
			j.project.path, now, j.id)
	}
}

func (j *Journal) projectGone() error {
	return errorf("project_gone", "the project %s was removed or moved away while session %s was running, so nothing more can be saved; if you still have the folder, run `gatehouse resume %s` in it",
		j.project.path, j.id, j.id)
}
