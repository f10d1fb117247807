package workcopy

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"gatehouse/engine/snapshot"
)

type kind int

const (
	folder kind = iota + 1
	// empty is a masked file.
	empty
	fromDisk
	fromSnapshot
)

const maskMode = 0o600

// An item is what should be at one path.
type item struct {
	kind kind
	// source is the operator's file, for an item from disk.
	source string
	// store and tree hold the file, for one from a snapshot.
	store *snapshot.Store
	tree  string
	// mode and version are those of the operator's file. One that they do not have has no version.
	mode    fs.FileMode
	version stamp
}

func (i item) dated(info fs.FileInfo) item {
	i.mode = info.Mode()
	i.version = stampOf(info)
	i.version.changed = 0 // our own link to it changes that
	return i
}

// lasts reports whether a file that was made for i will do for next.
func (i item) lasts(next item) bool {
	undated := i.kind == fromSnapshot && i.version == stamp{}
	return !undated && i.kind == next.kind && i.mode == next.mode && i.version == next.version
}

// items holds an item for each path, and for each folder above one.
type items map[string]item

// add leaves out an item if another has its place, or a file is in the place of one of its folders.
func (all items) add(name string, i item) bool {
	if taken, ok := all[name]; ok {
		if taken.kind == folder && i.kind == folder && i.mode != 0 {
			all[name] = i
		}
		return taken.kind == folder && i.kind == folder
	}
	if above := path.Dir(name); above != "." && !all.add(above, item{kind: folder}) {
		return false
	}
	all[name] = i
	return true
}

func (all items) addAll(more items) {
	for name, i := range more {
		all.add(name, i)
	}
}

// A layer is a folder that we keep as a set of items says.
type layer struct {
	dir string
	// links is true for one that is never written through, and so may link to the operator's files.
	links bool
	made  map[string]made
}

// made is a file as we left it.
type made struct {
	item  item
	stamp stamp
}

// become touches only what differs, so that it is quick the second time.
func (l *layer) become(ctx context.Context, want items) error {
	if l.made == nil {
		l.made = map[string]made{}
	}
	missing := maps.Clone(want)
	if err := l.prune(".", missing); err != nil {
		return err
	}
	// A folder sorts before all that is in it.
	for _, name := range slices.Sorted(maps.Keys(missing)) {
		if err := errors.Join(ctx.Err(), l.make(name, missing[name])); err != nil {
			return err
		}
	}
	return nil
}

// forget has the named files made again.
func (l *layer) forget(names []string) {
	for _, name := range names {
		delete(l.made, name)
	}
}

// prune removes what is not as wanted, and takes the rest off the list.
func (l *layer) prune(dir string, missing items) error {
	entries, err := os.ReadDir(filepath.Join(l.dir, dir))
	if err != nil {
		return err
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		full := filepath.Join(l.dir, name)
		want := missing[name]
		switch {
		case want.kind == folder && e.IsDir():
			delete(missing, name)
			seeThrough(full)
			err = errors.Join(os.Chmod(full, folderMode(want.mode)), l.prune(name, missing))
		case l.stillGood(name, e, want):
			delete(missing, name)
		default:
			err = removeAll(full)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *layer) stillGood(name string, e fs.DirEntry, want item) bool {
	was, ours := l.made[name]
	if !ours || !was.item.lasts(want) {
		return false
	}
	info, err := e.Info()
	return err == nil && stampOf(info) == was.stamp
}

// folderMode lets us into any folder.
func folderMode(theirs fs.FileMode) fs.FileMode {
	if theirs == 0 {
		return 0o755
	}
	return theirs.Perm() | 0o700
}

func (l *layer) make(name string, i item) error {
	full := filepath.Join(l.dir, name)
	var err error
	switch i.kind {
	case folder:
		return os.Mkdir(full, folderMode(i.mode))
	case empty:
		err = os.WriteFile(full, nil, maskMode)
	case fromSnapshot:
		err = unpack(full, name, i)
	case fromDisk:
		err = l.bring(full, i)
		// The operator's builds come and go, and not all their files can be read.
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return nil
		}
	}
	if err != nil {
		return err
	}
	info, err := os.Lstat(full)
	if err != nil {
		return err
	}
	l.made[name] = made{item: i, stamp: stampOf(info)}
	return nil
}

func unpack(full, name string, i item) error {
	f, err := i.store.Read(i.tree, name)
	if err != nil {
		return err
	}
	if f.Mode&fs.ModeSymlink != 0 {
		return os.Symlink(string(f.Data), full)
	}
	if err := os.WriteFile(full, f.Data, 0o600); err != nil {
		return err
	}
	return finish(full, f.Mode, i.version)
}

func (l *layer) bring(full string, i item) error {
	if i.mode&fs.ModeSymlink != 0 {
		target, err := os.Readlink(i.source)
		if err != nil {
			return err
		}
		return os.Symlink(target, full)
	}
	// There is no link to another file system, or to another user's file.
	if l.links && os.Link(i.source, full) == nil {
		return nil
	}
	from, err := os.Open(i.source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(full, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), finish(full, i.mode, i.version))
}

func finish(full string, mode fs.FileMode, version stamp) error {
	if err := os.Chmod(full, mode.Perm()); err != nil || version == (stamp{}) {
		return err
	}
	return os.Chtimes(full, time.Time{}, time.Unix(0, version.modified))
}

// A stamp differs once a file has been written or replaced.
type stamp struct {
	size     int64
	inode    uint64
	modified int64
	// changed is the time that no program can set back.
	changed int64
}
