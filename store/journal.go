package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	journalName    = "journal.jsonl"
	lockName       = "lock"
	journalVersion = 1
)

// A Journal is a session's append-only log, held by this process alone. It is
// not safe for concurrent use.
type Journal struct {
	dir  string
	lock *flock.Flock
	file *os.File
	// size is where the last whole record ends, and count is its number.
	size  int64
	count int
}

// Create starts a session whose first record holds header. The journal appears
// whole or not at all.
func (s Store) Create(id string, header any) (*Journal, []Record, error) {
	sessions, err := s.Folder("sessions")
	if err != nil {
		return nil, nil, err
	}
	_, line, err := newRecord(1, "session", "", header)
	if err != nil {
		return nil, nil, err
	}
	dir := filepath.Join(sessions, id)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, nil, err
	}
	if err := errors.Join(WriteFile(filepath.Join(dir, journalName), line, 0o600), syncDir(sessions)); err != nil {
		return nil, nil, err
	}
	return s.Open(id)
}

// Open takes hold of a session and returns its records.
func (s Store) Open(id string) (*Journal, []Record, error) {
	dir, err := s.Dir(id)
	if err != nil {
		return nil, nil, err
	}
	lock, err := lockSession(dir, id)
	if err != nil {
		return nil, nil, err
	}
	path := filepath.Join(dir, journalName)
	records, size, err := readJournal(path)
	if err != nil {
		return nil, nil, errors.Join(err, lock.Unlock())
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, nil, errors.Join(writeFailed(err), lock.Unlock())
	}
	return &Journal{dir: dir, lock: lock, file: file, size: size, count: len(records)}, records, nil
}

func lockSession(dir, id string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockName))
	// Held takes the lock for an instant, which must not look like a rival.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, busy(id)
	}
	return lock, writeFailed(err)
}

// Read returns a session's records without taking hold of it.
func (s Store) Read(id string) ([]Record, error) {
	dir, err := s.Dir(id)
	if err != nil {
		return nil, err
	}
	records, _, err := readJournal(filepath.Join(dir, journalName))
	return records, err
}

// Held reports whether a process holds the session now.
func (s Store) Held(id string) bool {
	lock := flock.New(filepath.Join(s.dir, "sessions", id, lockName), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Unlock()
	return err == nil && !free
}

// Next returns the number that the next record will get.
func (j *Journal) Next() int { return j.count + 1 }

// Append adds a record, and returns once it is on disk.
func (j *Journal) Append(kind, key string, data any) (Record, error) {
	r, line, err := newRecord(j.Next(), kind, key, data)
	if err != nil {
		return Record{}, err
	}
	if err := j.writeLine(line); err != nil {
		return Record{}, errorf("write_failed", "cannot add to the session's journal: %v; mend that and resume", err)
	}
	j.size += int64(len(line))
	j.count++
	return r, nil
}

func (j *Journal) writeLine(line []byte) error {
	// Cut off whatever a crash or a failed append left behind.
	if err := j.file.Truncate(j.size); err != nil {
		return err
	}
	if _, err := j.file.WriteAt(line, j.size); err != nil {
		return err
	}
	return j.file.Sync()
}

// Dir returns the session's folder.
func (j *Journal) Dir() string { return j.dir }

// SideFile returns the path for a small file that is kept beside the journal.
func (j *Journal) SideFile(kind, key string) string {
	return filepath.Join(j.dir, fmt.Sprintf("%s-%s.json", kind, Digest(key)))
}

// Close lets go of the session.
func (j *Journal) Close() error { return errors.Join(j.file.Close(), j.lock.Unlock()) }
