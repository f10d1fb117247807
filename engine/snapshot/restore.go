package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"gatehouse/store"
)

// Restore makes the tree what a snapshot holds. Every file that this replaces or removes is
// first copied to a new folder under keep, which it returns; or "" if there was no such file.
//
// It cannot tell whose changes it undoes. In a tree that somebody else may be using, call Swap.
func (s *Store) Restore(ctx context.Context, id, keep string) (kept string, err error) {
	// Putting back a .gitignore or a folder can bring more differences to light.
	for range 4 {
		now, err := s.Take(ctx, id)
		if err != nil || now == id {
			return kept, err
		}
		folder, err := s.Keep(now, changed(s.loaded[now], s.loaded[id]), keep)
		if err != nil {
			return kept, err
		}
		kept = cmp.Or(kept, folder)
		if err := s.change(s.Tree.Root, s.loaded[now], s.loaded[id]); err != nil {
			return kept, err
		}
	}
	return kept, errors.New("the work tree keeps changing; stop whatever is writing to it")
}

// change works through os.Root, so that no link can lead it out of dir.
func (s *Store) change(dir string, from, to snapshot) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	// Removals come first, since a file may be in the place of a folder that is to return.
	paths := changed(from, to)
	for _, name := range paths {
		if _, stays := to.Files[name]; !stays {
			if err := removeWithEmptyFolders(root, name); err != nil {
				return err
			}
		}
	}
	for _, name := range paths {
		if e, stays := to.Files[name]; stays {
			if err := s.putBack(root, name, e); err != nil {
				return fmt.Errorf("cannot put back %s: %w", name, err)
			}
		}
	}
	return nil
}

func removeWithEmptyFolders(root *os.Root, name string) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Removing a folder fails if it holds anything.
	folder := path.Dir(name)
	for folder != "." && root.Remove(folder) == nil {
		folder = path.Dir(folder)
	}
	return nil
}

func (s *Store) putBack(root *os.Root, name string, e entry) error {
	data, err := s.content(e)
	if err != nil {
		return err
	}
	return Put(root, name, data, e.Mode)
}

// Every file that gatehouse has yet to rename into its place is named so.
const (
	tempPrefix = ".gatehouse-"
	tempSuffix = ".tmp"
)

func tempName(name string) string {
	return path.Join(path.Dir(name), tempPrefix+store.Digest(name)+tempSuffix)
}

func isTemp(name string) bool {
	return strings.HasSuffix(name, tempSuffix) && strings.HasPrefix(path.Base(name), tempPrefix)
}

// Put replaces a file or a link under root, atomically.
func Put(root *os.Root, name string, data []byte, mode fs.FileMode) (err error) {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	tmp := tempName(name)
	_ = root.Remove(tmp) // a crash may have left one
	defer func() {
		if err != nil {
			_ = root.Remove(tmp)
		}
	}()
	if err := create(root, tmp, data, mode); err != nil {
		return err
	}
	if info, err := root.Lstat(name); err == nil && info.IsDir() {
		if err := root.Remove(name); err != nil {
			return err
		}
	}
	return root.Rename(tmp, name)
}

func create(root *os.Root, name string, data []byte, mode fs.FileMode) error {
	if mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(data), name)
	}
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Chmod(mode), f.Sync(), f.Close())
}
