package store

import (
	"bufio"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gatehouse/internal/filelock"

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
	id      string
	project anchor
	// dir is the session's folder as it was opened, and now is where it was last found.
	dir, now string
	lock     *flock.Flock
	file     *os.File
	// stamp is the file as this process last left it.
	stamp fs.FileInfo
	// count is the number of whole records.
	count        int
	restorations int
	// It is a pointer because a Journal is comparable, and programs may rely on that.
	*spares
}

// spares is all that the session's folder can be written again from.
type spares struct {
	// content holds the whole records.
	content []byte
	// sides and preserved are the folder's other files, by their paths in it.
	sides     map[string][]byte
	preserved map[string]*os.File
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
	lock, err := lockSession(dir)
	if errors.Is(err, errLocked) {
		return nil, nil, busy(id)
	}
	if err != nil {
		return nil, nil, writeFailed(err)
	}
	j := &Journal{id: id, dir: dir, now: dir, lock: lock}
	j.spares = &spares{sides: readSides(dir), preserved: map[string]*os.File{}}
	records, err := j.load(s)
	if err != nil {
		return nil, nil, errors.Join(err, j.Close())
	}
	s.makePrivate(id)
	return j, records, nil
}

func (j *Journal) load(s Store) ([]Record, error) {
	var err error
	if j.project, err = anchorAt(s.root()); err != nil {
		return nil, err
	}
	path := filepath.Join(j.dir, journalName)
	records, content, err := readJournal(path)
	if err != nil {
		return nil, err
	}
	j.content = content
	j.count = len(records)
	return records, writeFailed(j.openFile(path))
}

// openFile makes the file at path the one to append to.
func (j *Journal) openFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	stamp, err := file.Stat()
	if err != nil {
		return errors.Join(err, file.Close())
	}
	_ = j.file.Close() // if there is one, all that it was given has been synced
	j.file = file
	j.stamp = stamp
	return nil
}

var errLocked = errors.New("another process holds the lock")

func lockSession(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockName))
	// Held takes the lock for an instant, which must not look like a rival.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errLocked
	}
	return lock, err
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

// First returns a session's first record, and reads no further.
func (s Store) First(id string) (Record, error) {
	dir, err := s.Dir(id)
	if err != nil {
		return Record{}, err
	}
	path := filepath.Join(dir, journalName)
	file, err := os.Open(path)
	if err != nil {
		return Record{}, readFailed(err)
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n') // a line that is cut short is no record
	return readRecord(path, 1, wholeLines(line))
}

// Held reports whether a process holds the session now.
func (s Store) Held(id string) bool { return filelock.Held(filepath.Join(s.sessionDir(id), lockName)) }

// Next returns the number that the next record will get.
func (j *Journal) Next() int { return j.count + 1 }

// Append adds a record, and returns once it is on disk. It does what Check does first.
func (j *Journal) Append(kind, key string, data any) (Record, error) {
	r, line, err := newRecord(j.Next(), kind, key, data)
	if err != nil {
		return Record{}, err
	}
	if err := j.Check(); err != nil {
		return Record{}, err
	}
	defer j.restamp()
	if err := j.writeLine(line); err != nil {
		// A whole line that was not synced must not pass for the work of another process.
		_ = j.file.Truncate(j.size())
		return Record{}, errorf("write_failed", "cannot add to the session's journal: %v; mend that and resume", err)
	}
	j.content = append(j.content, line...)
	j.count++
	return r, nil
}

// size is where the last whole record ends.
func (j *Journal) size() int64 { return int64(len(j.content)) }

func (j *Journal) writeLine(line []byte) error {
	// Cut off whatever a crash or a failed append left behind.
	if err := j.file.Truncate(j.size()); err != nil {
		return err
	}
	if _, err := j.file.WriteAt(line, j.size()); err != nil {
		return err
	}
	return j.file.Sync()
}

// restamp keeps the old stamp if it gets no new one, so that the next check reads the file.
func (j *Journal) restamp() {
	if stamp, err := j.file.Stat(); err == nil {
		j.stamp = stamp
	}
}

// Dir returns the session's folder.
func (j *Journal) Dir() string { return j.dir }

// Close lets go of the session.
func (j *Journal) Close() error {
	j.project.close()
	for _, file := range j.preserved {
		_ = file.Close() // it was only read
	}
	if j.file == nil {
		return j.lock.Unlock()
	}
	return errors.Join(j.file.Close(), j.lock.Unlock())
}
