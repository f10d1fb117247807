// Package filelock owns the one way to look at another process's lock without waiting for it.
package filelock

import (
	"os"

	"github.com/gofrs/flock"
)

// Held reports whether a process holds the lock at a path now. It creates nothing. It takes
// a free lock for an instant, so whoever wants that lock must try for longer.
func Held(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}
