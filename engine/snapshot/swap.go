package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"gatehouse/store"
)

// A Swapped says what came of a Swap.
type Swapped string

// The outcomes of a Swap. Only Done has changed anything.
const (
	// Done is also for a file that was as wanted already.
	Done Swapped = "done"
	// Edited is for a file that is in neither version, and so is somebody's work.
	Edited Swapped = "edited"
	// Obstructed is for a folder in the file's place, or a file in its folder's.
	Obstructed Swapped = "obstructed"
)

// Order returns the paths at which two snapshots differ, in the order in which to swap them.
// Removals come first, since a file may be in the place of a folder that is to come.
func (s *Store) Order(a, b string) ([]string, error) {
	from, to, err := s.pair(a, b)
	if err != nil {
		return nil, err
	}
	var removed, written []string
	for _, name := range changed(from, to) {
		if to.Files[name].absent() {
			removed = append(removed, name)
		} else {
			written = append(written, name)
		}
	}
	return slices.Concat(removed, written), nil
}

// Swap changes one file of the tree from its version in one snapshot to that in another. It
// never replaces any other version, even one that is saved at that very moment. After a
// crash it can be called again, in either direction.
func (s *Store) Swap(a, b, name string) (Swapped, error) {
	from, to, err := s.pair(a, b)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(s.Tree.Root)
	if err != nil {
		return "", err
	}
	defer root.Close()
	w := swap{store: s, root: root, name: name, from: from.Files[name], to: to.Files[name]}
	swapped, err := w.make()
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", name, err)
	}
	return swapped, nil
}

type swap struct {
	store    *Store
	root     *os.Root
	name     string
	from, to entry
}

// draft is where the new version is written, and spare is where it waits once it is whole.
// The version that it displaces lands at spare too, and is looked at there.
func (w swap) draft() string { return tempName(w.name) }
func (w swap) spare() string {
	return path.Join(path.Dir(w.name), tempPrefix+store.Digest(w.name)+".spare"+tempSuffix)
}

func (w swap) make() (Swapped, error) {
	_ = w.root.Remove(w.draft()) // a crash may have left one
	if _, err := w.clearSpare(); err != nil {
		return "", err
	}
	now, err := look(w.root, w.name)
	switch {
	case err != nil:
		return "", err
	case w.to.holds(now):
		return Done, w.tidy()
	case !w.from.holds(now):
		return Edited, nil
	case w.to.absent():
		return w.remove()
	case w.from.absent():
		return w.add()
	case w.linkedElsewhere():
		return w.overwrite()
	}
	return w.replace()
}

// clearSpare looks at what was displaced. Anything but our two versions was saved since we
// last looked, and goes back to its place.
func (w swap) clearSpare() (Swapped, error) {
	w.awaitWriters()
	displaced, err := look(w.root, w.spare())
	if err != nil || displaced == nil {
		return Done, err
	}
	if w.from.holds(displaced) || w.to.holds(displaced) {
		return Done, w.root.Remove(w.spare())
	}
	now, err := look(w.root, w.name)
	if err != nil {
		return "", err
	}
	if w.to.holds(now) || w.from.holds(now) {
		return Edited, w.root.Rename(w.spare(), w.name)
	}
	// It has been saved yet again, so the earlier save goes beside it.
	return Edited, w.root.Rename(w.spare(), w.name+".saved-"+checksum(displaced.Data)[:8])
}

// awaitWriters gives a program that opened the file before it was displaced time to finish its save.
func (w swap) awaitWriters() {
	const patience = 5 * time.Second
	for deadline := time.Now().Add(patience); beingWritten(w.root, w.spare()) && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (w swap) remove() (Swapped, error) {
	if err := w.root.Rename(w.name, w.spare()); err != nil && !vanished(err) {
		return "", err
	}
	swapped, err := w.clearSpare()
	return swapped, errors.Join(err, w.syncFolder(), w.tidy())
}

// tidy takes away the folders that we made for a file which is now gone.
func (w swap) tidy() error {
	if !w.to.absent() {
		return nil
	}
	return w.store.removeOwnFolders(w.root, path.Dir(w.name))
}

func (w swap) add() (Swapped, error) {
	err := w.store.makeOwnFolders(w.root, path.Dir(w.name))
	if errors.Is(err, errNotAFolder) {
		return Obstructed, nil
	}
	if err != nil {
		return "", err
	}
	if info, err := w.root.Lstat(w.name); err == nil && !isFileOrLink(info) && !removeEmptyFolders(w.root, w.name) {
		return Obstructed, nil
	}
	if err := w.write(); err != nil {
		return "", err
	}
	err = renameNew(w.root, w.spare(), w.name)
	if errors.Is(err, fs.ErrExist) {
		return Edited, w.root.Remove(w.spare())
	}
	return Done, errors.Join(err, w.syncFolder())
}

func (w swap) replace() (Swapped, error) {
	if err := w.write(); err != nil {
		return "", err
	}
	err := exchange(w.root, w.spare(), w.name)
	if errors.Is(err, fs.ErrNotExist) {
		return Edited, w.root.RemoveAll(w.spare())
	}
	if err != nil {
		return "", errors.Join(err, w.root.Remove(w.spare()))
	}
	swapped, err := w.clearSpare()
	return swapped, errors.Join(err, w.syncFolder())
}

// write puts the new version at spare, whole or not at all.
func (w swap) write() error {
	data, err := w.store.content(w.to)
	if err != nil {
		return err
	}
	if err := create(w.root, w.draft(), data, w.to.Mode); err != nil {
		_ = w.root.Remove(w.draft()) // it may never have been made
		return err
	}
	return w.root.Rename(w.draft(), w.spare())
}

func (w swap) linkedElsewhere() bool {
	info, err := w.root.Lstat(w.name)
	return err == nil && info.Mode().IsRegular() && w.to.Mode.IsRegular() && links(info) > 1
}

// overwrite is for a file with several names, which a rename would part. It is not atomic.
func (w swap) overwrite() (Swapped, error) {
	data, err := w.store.content(w.to)
	if err != nil {
		return "", err
	}
	f, err := w.root.OpenFile(w.name, os.O_WRONLY, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if _, err := f.Write(data); err != nil {
		return "", err
	}
	return Done, errors.Join(f.Truncate(int64(len(data))), f.Chmod(w.to.Mode), f.Sync())
}

func (w swap) syncFolder() error {
	folder, err := w.root.Open(path.Dir(w.name))
	if vanished(err) {
		return nil
	}
	if err != nil {
		return err
	}
	_ = folder.Sync() // some systems cannot sync a folder
	return folder.Close()
}
