package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"os"
	"path/filepath"
)

func (s *Store) packPath() string { return filepath.Join(s.Dir, "pack") }

func (s *Store) openPack() (*os.File, error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(s.packPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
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
	pack, err := os.Open(s.packPath())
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
