package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A session's folder is ignored in git, so `git clean -fdx` deletes it, and `git stash -a`
// swaps it for a copy. A Journal therefore keeps all that it needs to write the folder again.
// It does so only when it has something to save: a stash cannot be popped over files that exist.

// Check puts the session's folder right if its journal or lock has been deleted or replaced.
// It fails if it cannot, or if another process has taken the session meanwhile.
func (j *Journal) Check() error { return j.check(false) }

// Verify is Check that does not go by sizes and times: it reads the journal and its side files.
func (j *Journal) Verify() error { return j.check(true) }

// Restorations counts the times that something lost had to be written again.
func (j *Journal) Restorations() int { return j.restorations }

// restoreTries allows for a deletion that is still under way, and takes a folder that was just made.
const restoreTries = 3

func (j *Journal) check(thorough bool) error {
	root := j.project.find()
	if root == "" {
		return j.projectGone()
	}
	s := At(root)
	j.now = s.sessionDir(j.id)
	disturbed := !j.holdsLock() || !j.holdsJournal()
	if !disturbed && !thorough && s.ignoresItself() {
		return nil
	}
	var err error
	for range restoreTries {
		err = j.restore(s, disturbed)
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err == nil || codeOf(err) != "" {
		return err
	}
	return errorf("journal_lost", "the files of session %s were deleted or replaced, and cannot be written again: %v; the session is not saved until you mend that and try again, without quitting",
		j.id, err)
}

func (j *Journal) holdsLock() bool {
	held, err := j.lock.Stat()
	return err == nil && isFile(filepath.Join(j.now, lockName), held)
}

func (j *Journal) holdsJournal() bool {
	info, err := os.Lstat(filepath.Join(j.now, journalName))
	if err != nil || !os.SameFile(info, j.stamp) {
		return false
	}
	return info.Size() == j.stamp.Size() && info.ModTime().Equal(j.stamp.ModTime())
}

func isFile(path string, file fs.FileInfo) bool {
	info, err := os.Lstat(path)
	return err == nil && os.SameFile(info, file)
}

func (j *Journal) restore(s Store, disturbed bool) error {
	if err := j.makeFolder(s); err != nil {
		return err
	}
	found, err := j.reclaim()
	if err != nil {
		return err
	}
	// The journal comes last, because it is what makes the folder a session.
	if err := j.restoreSides(); err != nil {
		return err
	}
	if disturbed {
		if err := j.restorePreserved(); err != nil {
			return err
		}
	}
	if err := j.restoreJournal(found); err != nil {
		return err
	}
	s.makePrivate(j.id)
	return nil
}

func (j *Journal) makeFolder(s Store) error {
	sessions, err := s.Folder("sessions")
	if err != nil {
		return err
	}
	if err := refuseLinks(j.now, filepath.Join(j.now, lockName)); err != nil {
		return err
	}
	err = os.Mkdir(j.now, 0o700)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return syncDir(sessions)
}

// reclaim takes the lock again if it was lost, and returns what is now in the journal's place.
func (j *Journal) reclaim() ([]byte, error) {
	if j.holdsLock() {
		return j.readUnlessOvertaken()
	}
	lock, err := lockSession(j.now)
	if errors.Is(err, errLocked) {
		found, _ := j.readPlace() // if it cannot be read, all that we hold is kept
		return nil, errorf("session_busy", "the lock of session %s was deleted, and another gatehouse process has opened the session since; quit here, and go on there%s",
			j.id, j.keepOurs(found))
	}
	if err != nil {
		return nil, err
	}
	found, err := j.readUnlessOvertaken()
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	_ = j.lock.Unlock() // it guards a file that nobody can reach
	j.lock = lock
	return found, nil
}

// readPlace returns nothing if there is no file in the journal's place.
func (j *Journal) readPlace() ([]byte, error) {
	path := filepath.Join(j.now, journalName)
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	return os.ReadFile(path)
}

// readUnlessOvertaken refuses a sound journal of this session with records that we lack. Those
// may be a person's answers, so they are never written over.
func (j *Journal) readUnlessOvertaken() ([]byte, error) {
	found, err := j.readPlace()
	if err != nil {
		return nil, err
	}
	whole := wholeLines(found)
	header, _, _ := bytes.Cut(j.content, []byte("\n"))
	if bytes.HasPrefix(j.content, whole) || !bytes.HasPrefix(whole, header) {
		return found, nil
	}
	if _, damage := parseJournal(journalName, whole); damage != nil {
		return found, nil //nolint:nilerr // a damaged copy is set aside, and ours is written again
	}
	return nil, errorf("journal_replaced", "the journal of session %s now has records that this process did not write, and was left as it is; quit, and resume to go on from those%s",
		j.id, j.keepOurs(found))
}

// keepOurs saves the records of this process, unless found has them all. It returns the end of a message.
func (j *Journal) keepOurs(found []byte) string {
	if bytes.HasPrefix(found, j.content) {
		return ""
	}
	path, err := j.setAside(j.content)
	if err != nil {
		return ". The records that only this process had could not be kept: " + err.Error()
	}
	return ". The journal as this process had it is kept in " + path
}

func (j *Journal) setAside(content []byte) (string, error) {
	path := filepath.Join(j.now, "journal-"+Digest(string(content))+".jsonl")
	return path, WriteFile(path, content, 0o600)
}

// restoreJournal makes the journal ours again, given what was found in its place.
func (j *Journal) restoreJournal(found []byte) error {
	path := filepath.Join(j.now, journalName)
	whole := wholeLines(found)
	if !bytes.HasPrefix(j.content, whole) {
		if _, err := j.setAside(found); err != nil {
			return err
		}
	}
	if !bytes.Equal(whole, j.content) {
		if err := WriteFile(path, j.content, 0o600); err != nil {
			return err
		}
		j.restorations++
	}
	if !isOpenAt(j.file, path) {
		return j.openFile(path)
	}
	j.restamp()
	return nil
}
