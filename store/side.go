package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A side file is a small one beside the journal, such as half-typed text. The Journal holds
// each in memory, where nil stands for one that has been removed.

var sideFileName = regexp.MustCompile(`^[a-z]+-[0-9a-f]{12}\.json$`)

func sideName(kind, key string) string { return fmt.Sprintf("%s-%s.json", kind, Digest(key)) }

// SideFile returns the path for a small file that is kept beside the journal.
func (j *Journal) SideFile(kind, key string) string { return filepath.Join(j.dir, sideName(kind, key)) }

// Side returns what a side file holds, or nil.
func (j *Journal) Side(kind, key string) []byte { return j.sides[sideName(kind, key)] }

// Side returns what a session's side file holds, or nil, without taking hold of the session.
func (s Store) Side(id, kind, key string) []byte {
	dir, err := s.Dir(id)
	if err != nil {
		return nil
	}
	return readSide(filepath.Join(dir, sideName(kind, key)))
}

// SetSide writes a side file, or removes it if data is nil.
func (j *Journal) SetSide(kind, key string, data []byte) error {
	if err := j.Check(); err != nil {
		return err
	}
	name := sideName(kind, key)
	if err := saveSide(filepath.Join(j.now, name), data); err != nil {
		return err
	}
	j.sides[name] = data
	return nil
}

func saveSide(path string, data []byte) error {
	if data != nil {
		return WriteFile(path, data, 0o600)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// readSides passes over what it cannot read, which is no reason to hold up a session.
func readSides(dir string) map[string][]byte {
	sides := map[string][]byte{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !sideFileName.MatchString(entry.Name()) {
			continue
		}
		if data := readSide(filepath.Join(dir, entry.Name())); data != nil {
			sides[entry.Name()] = data
		}
	}
	return sides
}

func readSide(path string) []byte {
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	data, err := readRegular(path, info)
	if err != nil {
		return nil
	}
	return data
}

func (j *Journal) restoreSides() error {
	for name, data := range j.sides {
		path := filepath.Join(j.now, name)
		if bytes.Equal(readSide(path), data) {
			continue
		}
		if err := saveSide(path, data); err != nil {
			return err
		}
	}
	return nil
}
