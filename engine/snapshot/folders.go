package snapshot

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A snapshot holds no folders. So that an undo removes those that we made and none of the
// operator's, each is noted in a file before it is made.

func (s *Store) ownFoldersPath() string { return filepath.Join(s.Dir, "folders") }

// realFolders tells a file from one that is reached through a link, which has taken its folder's place.
type realFolders struct {
	root  *os.Root
	known map[string]bool
}

func (r realFolders) hold(name string) bool {
	folder := path.Dir(name)
	if folder == "." {
		return true
	}
	if _, known := r.known[folder]; !known {
		info, err := r.root.Lstat(folder)
		r.known[folder] = err == nil && info.IsDir() && r.hold(folder)
	}
	return r.known[folder]
}

var errNotAFolder = errors.New("something else is in a folder's place")

func (s *Store) makeOwnFolders(root *os.Root, folder string) error {
	if folder == "." {
		return nil
	}
	if err := s.makeOwnFolders(root, path.Dir(folder)); err != nil {
		return err
	}
	info, err := root.Lstat(folder)
	switch {
	case err == nil && info.IsDir():
		return nil
	case err == nil:
		return errNotAFolder
	}
	if err := s.persist(func() error { return s.noteOwnFolder(folder) }); err != nil {
		return err
	}
	return root.MkdirAll(folder, 0o777)
}

func (s *Store) noteOwnFolder(folder string) error {
	noted, err := os.OpenFile(s.ownFoldersPath(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = noted.WriteString(folder + "\x00")
	return errors.Join(err, noted.Close())
}

// removeOwnFolders goes up from a folder for as long as it is ours and empty.
func (s *Store) removeOwnFolders(root *os.Root, folder string) error {
	noted, err := os.ReadFile(s.ownFoldersPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	own := strings.Split(string(noted), "\x00")
	for slices.Contains(own, folder) && removeEmptyFolder(root, folder) {
		folder = path.Dir(folder)
	}
	return nil
}

func removeEmptyFolder(root *os.Root, folder string) bool {
	info, err := root.Lstat(folder)
	// Removing a folder fails if it holds anything.
	return err == nil && info.IsDir() && root.Remove(folder) == nil
}

// removeEmptyFolders makes room for a file, and reports whether it could. It leaves all of a folder that holds any file.
func removeEmptyFolders(root *os.Root, top string) bool {
	var folders []string
	err := filepath.WalkDir(filepath.Join(root.Name(), top), func(full string, d fs.DirEntry, err error) error {
		if err != nil || !d.IsDir() {
			return errors.Join(err, errNotAFolder)
		}
		folder, err := filepath.Rel(root.Name(), full)
		folders = append(folders, folder)
		return err
	})
	if err != nil {
		return false
	}
	for _, folder := range slices.Backward(folders) {
		if !removeEmptyFolder(root, folder) {
			return false
		}
	}
	return true
}
