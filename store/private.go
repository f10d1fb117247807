package store

import (
	"io/fs"
	"os"
	"path/filepath"
)

const othersBits fs.FileMode = 0o077

// makePrivate shuts others out of a session again, after git or a copy has made its files anew.
// It leaves what lies in subfolders, whose modes may be those of the operator's files.
func (s Store) makePrivate(id string) {
	dir := s.sessionDir(id)
	for _, folder := range []string{s.dir, filepath.Dir(dir), dir} {
		shutOthersOut(folder)
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows nothing to others either
	for _, entry := range entries {
		shutOthersOut(filepath.Join(dir, entry.Name()))
	}
}

func shutOthersOut(path string) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink != 0 || info.Mode()&othersBits == 0 {
		return
	}
	_ = os.Chmod(path, info.Mode()&^othersBits) // some file systems have no modes
}
