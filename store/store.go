// Package store owns what gatehouse keeps on disk: session folders with their
// journals and locks, and safe reads and writes of the operator's text files.
package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A Store is the .gatehouse folder of one project. Nothing is created until
// something is written.
type Store struct{ dir string }

// At returns the store of the project whose top folder is root.
func At(root string) Store { return Store{dir: filepath.Join(root, ".gatehouse")} }

// root returns the project's top folder.
func (s Store) root() string { return filepath.Dir(s.dir) }

func (s Store) sessionDir(id string) string { return filepath.Join(s.dir, "sessions", id) }

var sessionID = regexp.MustCompile(`^[0-9a-f]{8}$`)

// isID reports whether text has the shape of a session id.
func isID(text string) bool { return sessionID.MatchString(text) }

// NewID returns a random session id.
func NewID() string {
	var b [4]byte
	_, _ = rand.Read(b[:]) // never fails
	return hex.EncodeToString(b[:])
}

// Digest returns the first 12 hex digits of the SHA-256 of text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:6])
}

// Sessions returns the ids of the sessions in the store.
func (s Store) Sessions() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.dir, "sessions"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, readFailed(err)
	}
	var ids []string
	for _, e := range entries {
		if _, err := s.Dir(e.Name()); err == nil {
			ids = append(ids, e.Name())
		}
	}
	return ids, nil
}

// Dir returns the folder of a session that exists.
func (s Store) Dir(id string) (string, error) {
	if !isID(id) {
		return "", s.notFound(id)
	}
	dir := s.sessionDir(id)
	journal := filepath.Join(dir, journalName)
	_, err := os.Lstat(journal)
	if errors.Is(err, fs.ErrPermission) {
		return "", readFailed(err)
	}
	if err != nil {
		return "", s.notFound(id)
	}
	return dir, refuseLinks(s.dir, filepath.Dir(dir), dir, journal, filepath.Join(dir, lockName))
}

func (s Store) notFound(id string) error {
	return errorf("session_not_found", "there is no session %q in %s; `gatehouse list` shows the sessions of this project", id, s.root())
}

// Folder returns a folder of the store, and creates it and the store if need be. It never
// creates the project's own folder, which may have been moved or removed.
func (s Store) Folder(name string) (string, error) {
	dir := filepath.Join(s.dir, name)
	if err := refuseLinks(s.dir, dir, s.ignoreFile()); err != nil {
		return "", err
	}
	if err := os.Mkdir(s.dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	shutOthersOut(s.dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if s.ignoresItself() {
		return dir, nil
	}
	if err := WriteFile(s.ignoreFile(), []byte("*\n"), 0o600); err != nil {
		return "", err
	}
	return dir, syncDir(s.root())
}

func (s Store) ignoreFile() string { return filepath.Join(s.dir, ".gitignore") }

func (s Store) ignoresItself() bool {
	_, err := os.Stat(s.ignoreFile())
	return err == nil
}

// refuseLinks keeps a store that came with a cloned repository from steering
// our writes to somewhere else.
func refuseLinks(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return errorf("path_outside_project", "%s is a symbolic link, and sessions are never kept behind one; remove the link", path)
		}
	}
	return nil
}

// Remove deletes a session that no process holds, even a damaged one.
func (s Store) Remove(id string) error {
	dir, err := s.Dir(id)
	if err != nil {
		return err
	}
	if s.Held(id) {
		return busy(id)
	}
	// Without its journal the folder is no session, whatever becomes of the rest.
	if err := os.Remove(filepath.Join(dir, journalName)); err != nil {
		return errorf("write_failed", "cannot delete session %s: %v", id, cause(err))
	}
	return writeFailed(os.RemoveAll(dir))
}
