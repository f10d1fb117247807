package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

func (s *Store) packPath() string { return filepath.Join(s.Dir, "pack") }

// openPack makes a pack only while there is no content, since a new one would pass for the one that was deleted.
func (s *Store) openPack() (*os.File, error) {
	if len(s.packed) > 0 {
		return os.OpenFile(s.packPath(), os.O_WRONLY|os.O_APPEND, 0)
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(s.packPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// packing has add put contents into the pack. They are all on disk afterwards, or none is.
func (s *Store) packing(add func(pack *os.File) error) error {
	return s.persist(func() error {
		pack, err := s.openPack()
		if err != nil {
			return err
		}
		defer pack.Close()
		start, err := pack.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		known := len(s.packed)
		err = add(pack)
		if err == nil && len(s.packed) > known {
			err = errors.Join(pack.Sync(), s.confirm(pack))
		}
		if err != nil {
			s.giveBack(pack, start)
		}
		return err
	})
}

// confirm fails with fs.ErrNotExist if the pack was deleted while it was being written.
func (s *Store) confirm(pack *os.File) error {
	if err := s.preserve(s.packPath()); err != nil {
		return err
	}
	written, err := pack.Stat()
	if err != nil {
		return err
	}
	found, err := os.Stat(s.packPath())
	if err == nil && !os.SameFile(written, found) {
		return fmt.Errorf("%s was replaced: %w", s.packPath(), fs.ErrNotExist)
	}
	return err
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// addToPack returns where the pack holds data. It holds each content once.
func (s *Store) addToPack(pack *os.File, data []byte) (entry, error) {
	sum := checksum(data)
	if e, ok := s.packed[sum]; ok {
		return e, nil
	}
	info, err := pack.Stat()
	if err != nil {
		return entry{}, err
	}
	if _, err := pack.Write(data); err != nil {
		return entry{}, err
	}
	e := entry{Sum: sum, At: info.Size(), Size: int64(len(data))}
	s.packed[sum] = e
	return e, nil
}

// giveBack drops what a failed snapshot added, or each try on a full disk would fill it again.
func (s *Store) giveBack(pack *os.File, start int64) {
	clear(s.seen)
	maps.DeleteFunc(s.packed, func(_ string, e entry) bool { return e.At >= start })
	_ = pack.Truncate(start) // at worst the room is wasted
}

func (s *Store) content(e entry) ([]byte, error) {
	if e.absent() {
		return nil, nil
	}
	var pack *os.File
	err := s.persist(func() (err error) {
		pack, err = os.Open(s.packPath())
		return err
	})
	if err != nil {
		return nil, err
	}
	defer pack.Close()
	data := make([]byte, e.Size)
	if _, err := pack.ReadAt(data, e.At); err != nil {
		return nil, err
	}
	if checksum(data) != e.Sum {
		return nil, errors.New("the pack of snapshots is damaged")
	}
	return data, nil
}

// Files returns the paths of all that the store has written.
func (s *Store) Files() ([]string, error) {
	entries, err := os.ReadDir(s.Dir)
	var files []string
	for _, e := range entries {
		if !isTemp(e.Name()) {
			files = append(files, filepath.Join(s.Dir, e.Name()))
		}
	}
	return files, err
}
