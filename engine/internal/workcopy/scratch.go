package workcopy

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gatehouse/engine/repo"
	"gatehouse/store"
)

// A scratch is one copy's folder. It lies in the repository's git folder, which is on the
// project's file system, and which neither `git clean` nor a test runner looks into.
type scratch struct {
	// all holds every copy of the repository's work trees.
	all, dir string
	// lock is held for as long as the folder is in use.
	lock *flock.Flock
}

const (
	scratchName = "gatehouse-copies"
	lockSuffix  = ".lock"
)

func newScratch(gitFolder string) scratch {
	all := filepath.Join(gitFolder, scratchName)
	dir := filepath.Join(all, store.NewID())
	return scratch{all: all, dir: dir, lock: lockOf(dir)}
}

func lockOf(dir string) *flock.Flock { return flock.New(dir + lockSuffix) }

func (s scratch) path(name string) string { return filepath.Join(s.dir, name) }

// claim makes a folder in the scratch. The first claim clears away what dead processes have left.
func (s scratch) claim(folder string) error {
	if s.lock.Locked() {
		return os.MkdirAll(folder, 0o700)
	}
	sweep(s.all)
	// Mkdir, unlike MkdirAll, does not make a project again that has been moved away.
	if err := os.Mkdir(s.all, 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	if _, err := s.lock.TryLockContext(context.Background(), 10*time.Millisecond); err != nil {
		return err
	}
	return os.MkdirAll(folder, 0o700)
}

func (s scratch) remove() {
	if s.lock.Locked() {
		_ = s.lock.Unlock() // closing the file frees it whatever happens
		sweep(s.all)
	}
}

// Sweep removes the copies of a repository that no process is using.
func Sweep(ctx context.Context, project repo.View) {
	if git, err := findGit(ctx, project); err == nil {
		sweep(filepath.Join(git.common, scratchName))
	}
}

// sweep leaves whatever it cannot remove for the next time.
func sweep(all string) {
	entries, _ := os.ReadDir(all)
	for _, e := range entries {
		dir := filepath.Join(all, strings.TrimSuffix(e.Name(), lockSuffix))
		lock := lockOf(dir)
		if free, _ := lock.TryLock(); free && removeAll(dir) == nil {
			_ = os.Remove(lock.Path())
		}
		_ = lock.Close()
	}
	_ = os.Remove(all) // it stays if it holds anything
}

// removeAll also removes what is in read-only folders, such as a package manager makes.
// It changes the mode of no file, since a file may be a link to the operator's.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(name string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(name, 0o700) // RemoveAll says what is still in the way
		}
		return nil
	})
	return os.RemoveAll(path)
}
