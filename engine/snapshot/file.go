package snapshot

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"syscall"
)

// A File is one version of a file or a link. A nil one stands for no file.
type File struct {
	// Data is a link's target.
	Data []byte
	Mode fs.FileMode
}

// Read returns a snapshot's version of a file.
func (s *Store) Read(id, name string) (*File, error) {
	snap, err := s.load(id)
	if err != nil {
		return nil, err
	}
	e := snap.Files[name]
	if e.absent() {
		return nil, nil
	}
	data, err := s.content(e)
	return &File{Data: data, Mode: e.Mode}, err
}

// With returns a snapshot that is base, but for the files. It leaves the tree as it is.
func (s *Store) With(base string, files map[string]*File) (string, error) {
	under, err := s.load(base)
	if err != nil || len(files) == 0 {
		return base, err
	}
	snap := snapshot{Files: maps.Clone(under.Files), Outside: under.Outside}
	err = s.packing(func(pack *os.File) error {
		for name, f := range files {
			if f == nil {
				delete(snap.Files, name)
				continue
			}
			e, err := s.addToPack(pack, f.Data)
			if err != nil {
				return err
			}
			e.Mode = f.Mode
			snap.Files[name] = e
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return s.save(base, snap)
}

// Glimpse returns a snapshot that is base, but for the named files, which are as the tree has them now.
func (s *Store) Glimpse(base string, names []string) (string, error) {
	root, err := os.OpenRoot(s.Tree.Root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	files := map[string]*File{}
	for _, name := range names {
		if files[name], err = look(root, name); err != nil {
			return "", err
		}
	}
	return s.With(base, files)
}

// look returns nil for whatever no snapshot would hold at name, such as a folder.
func look(root *os.Root, name string) (*File, error) {
	info, err := root.Lstat(name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	}
	folders := realFolders{root: root, known: map[string]bool{}}
	if err != nil || !isFileOrLink(info) || !folders.hold(name) {
		return nil, nil //nolint:nilerr // it is gone, or so is its folder
	}
	data, err := readFileOrLink(root, name, info)
	if vanished(err) {
		return nil, nil
	}
	return &File{Data: data, Mode: info.Mode()}, err
}

func isFileOrLink(info fs.FileInfo) bool {
	return info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0
}

// vanished reports whether a file went away between a look at its folder and one at itself.
func vanished(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR)
}

func (e entry) holds(f *File) bool {
	if f == nil {
		return e.absent()
	}
	return e.same(entry{Sum: checksum(f.Data), Mode: f.Mode})
}

// Keep copies a snapshot's version of the named files to a folder of its own under keep. It
// returns that folder, or "" if the snapshot has none of them.
func (s *Store) Keep(id string, names []string, keep string) (string, error) {
	snap, err := s.load(id)
	if err != nil {
		return "", err
	}
	kept := snapshot{Files: map[string]entry{}}
	for _, name := range names {
		if e, ok := snap.Files[name]; ok {
			kept.Files[name] = e
		}
	}
	if len(kept.Files) == 0 {
		return "", nil
	}
	folder := filepath.Join(keep, id)
	return folder, s.persist(func() error {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		return s.change(folder, snapshot{}, kept)
	})
}
