package store

import (
	"context"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Lock waits until no other process of the project holds the lock of that name, and takes it.
// The name of a file's lock is its real path, and that of a folder's is for numbering its files.
func (s Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	locks, err := s.Folder("locks")
	if err != nil {
		return nil, writeFailed(err)
	}
	lock := flock.New(filepath.Join(locks, Digest(name)))
	if err := refuseLinks(lock.Path()); err != nil {
		return nil, err
	}
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, writeFailed(err)
	}
	// Closing the file frees the lock whatever happens.
	return func() { _ = lock.Unlock() }, nil
}
