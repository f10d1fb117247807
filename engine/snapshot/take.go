package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"gatehouse/engine/internal/pathset"
	"gatehouse/internal/git"
)

// Files over this size are not copied, and count as outside the snapshots.
const maxFileSize = 32 << 20

// Take copies the tree as it is. What was inside the previous snapshot stays inside and
// what was outside stays outside, so that an edit to .gitignore neither hides a change
// nor exposes the operator's ignored files to an undo. Ignored secrets are inside.
func (s *Store) Take(ctx context.Context, previous string) (id string, err error) {
	before, err := s.load(previous)
	if err != nil {
		return "", err
	}
	visible, err := s.list(ctx, "--cached")
	if err != nil {
		return "", err
	}
	ignored, err := s.list(ctx, "--ignored", "--directory")
	if err != nil {
		return "", err
	}
	outside := pathset.Of(before.Outside)
	paths := slices.DeleteFunc(visible, func(path string) bool { return outside.Covers(path) })
	paths = slices.AppendSeq(paths, maps.Keys(before.Files))
	for _, path := range ignored {
		name, isFolder := strings.CutSuffix(path, "/")
		switch {
		case !isFolder && !outside[name] && s.Tree.KeptBack(name):
			paths = append(paths, name)
		case !s.holdsSkipped(name):
			outside[name] = true
		}
	}
	var files map[string]entry
	err = s.packing(func(pack *os.File) (err error) {
		files, err = s.copyAll(pack, paths, before, outside)
		return err
	})
	if err != nil {
		return "", err
	}
	s.outside = slices.Sorted(maps.Keys(outside))
	return s.save(previous, snapshot{Files: files, Outside: s.outside})
}

func (s *Store) list(ctx context.Context, args ...string) ([]string, error) {
	args = append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, args...)
	out, more, err := s.Tree.Git(ctx, "", 256<<20, args...)
	if err != nil {
		return nil, err
	}
	if more {
		return nil, errors.New("the work tree has too many files")
	}
	return slices.DeleteFunc(git.Paths(string(out)), func(path string) bool {
		return strings.HasPrefix(path, ".gatehouse/") || isTemp(path) || slices.Contains(s.Skip, path)
	}), nil
}

func (s *Store) holdsSkipped(folder string) bool {
	return slices.ContainsFunc(s.Skip, func(ours string) bool { return strings.HasPrefix(ours, folder+"/") })
}

// copyAll puts the files into the pack, and adds to outside those that are not to be copied.
func (s *Store) copyAll(pack *os.File, paths []string, before snapshot, outside pathset.Set) (map[string]entry, error) {
	root, err := os.OpenRoot(s.Tree.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	folders := realFolders{root: root, known: map[string]bool{}}
	files := map[string]entry{}
	for _, path := range paths {
		if _, done := files[path]; done {
			continue
		}
		_, wasInside := before.Files[path]
		switch info, err := root.Lstat(path); {
		case err != nil || !folders.hold(path): // it has been deleted
		case !wasInside && (info.IsDir() || info.Size() > maxFileSize):
			outside[strings.TrimSuffix(path, "/")] = true
		case isFileOrLink(info):
			e, err := s.copyOne(root, pack, path, info)
			if vanished(err) {
				continue
			}
			if err != nil {
				return nil, fmt.Errorf("cannot copy %s, so no change to it could be undone: %w; make it readable, or have git ignore it", path, err)
			}
			files[path] = e
		}
	}
	return files, nil
}

// A sighting spares reading a file again while it stays as it is.
type sighting struct {
	info  fs.FileInfo
	entry entry
}

func (was sighting) matches(now fs.FileInfo) bool {
	return os.SameFile(was.info, now) &&
		was.info.ModTime().Equal(now.ModTime()) &&
		was.info.Size() == now.Size() &&
		was.info.Mode() == now.Mode()
}

func (s *Store) copyOne(root *os.Root, pack *os.File, path string, info fs.FileInfo) (entry, error) {
	if old, ok := s.seen[path]; ok && old.matches(info) {
		return old.entry, nil
	}
	data, err := readFileOrLink(root, path, info)
	if err != nil {
		return entry{}, err
	}
	e, err := s.addToPack(pack, data)
	if err != nil {
		return entry{}, err
	}
	e.Mode = info.Mode()
	// A file written a moment ago could change again within one tick of the disk's clock.
	if time.Since(info.ModTime()) > 3*time.Second {
		s.seen[path] = sighting{info: info, entry: e}
	}
	return e, nil
}

func readFileOrLink(root *os.Root, path string, info fs.FileInfo) ([]byte, error) {
	if info.Mode().IsRegular() {
		return root.ReadFile(path)
	}
	target, err := root.Readlink(path)
	return []byte(target), err
}
