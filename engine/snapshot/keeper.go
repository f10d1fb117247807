package snapshot

import (
	"errors"
	"io/fs"
	"os"

	"gatehouse/store"
)

// A Keeper can write a store's files again after somebody has deleted them, as `git clean -fdx` does.
type Keeper interface {
	// Preserve is told of each file that the store has made, and Recover brings them all back.
	Preserve(file string) error
	Recover() error
}

// persist does some work on the store's files, and does it again if they vanish meanwhile.
func (s *Store) persist(work func() error) error {
	const tries = 10
	err := work()
	for n := 1; n < tries && s.Keeper != nil && errors.Is(err, fs.ErrNotExist); n++ {
		if err := s.Keeper.Recover(); err != nil {
			return err
		}
		err = work()
	}
	return err
}

// WriteKept writes a private file in the keeper's care, also if a clean takes its folder at that moment.
func (s *Store) WriteKept(file string, data []byte) error {
	return s.persist(func() error {
		if err := store.WriteFile(file, data, 0o600); err != nil {
			return err
		}
		return s.preserve(file)
	})
}

// preserve fails with fs.ErrNotExist if the file has vanished before the keeper could get it.
func (s *Store) preserve(file string) error {
	if s.Keeper == nil {
		return nil
	}
	if _, err := os.Lstat(file); err != nil {
		return err
	}
	return s.Keeper.Preserve(file)
}
