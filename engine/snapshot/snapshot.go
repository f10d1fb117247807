// Package snapshot owns exact copies of a work tree: the raw bytes and modes of its
// tracked and untracked files. It never touches git's index, refs or objects.
package snapshot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gatehouse/engine/internal/pathset"
	"gatehouse/engine/repo"
)

// A Store keeps snapshots of one work tree in a folder: one pack of contents that only
// grows, and a list for each snapshot of how it differs from an earlier one. It is not
// safe for concurrent use.
type Store struct {
	Tree repo.View
	Dir  string
	// Skip holds paths that are ours and no part of the tree.
	Skip []string
	// Keeper may be nil.
	Keeper Keeper

	// loaded is by id, packed by checksum, and seen by path.
	loaded map[string]snapshot
	packed map[string]entry
	seen   map[string]sighting
	// outside is from the latest look at the tree.
	outside []string
}

// An entry is a file's mode, and the place of its content in the pack.
type entry struct {
	Sum  string      `json:"sum"`
	Mode fs.FileMode `json:"mode"`
	At   int64       `json:"at"`
	Size int64       `json:"size"`
}

func (e entry) same(f entry) bool { return e.Sum == f.Sum && e.Mode == f.Mode }

func (e entry) absent() bool { return e.Sum == "" }

type snapshot struct {
	Version int    `json:"version"`
	Parent  string `json:"parent"`
	// On disk, Files holds only what differs from the parent, with a zero entry for a
	// path that is gone. Once loaded, it holds every file.
	Files map[string]entry `json:"files"`
	// Outside holds what git ignored, nested repositories and huge files.
	Outside Names `json:"outside"`
}

// load takes "" for the empty snapshot, which is the parent of the first.
func (s *Store) load(id string) (snapshot, error) {
	if s.loaded == nil {
		s.loaded = map[string]snapshot{"": {Files: map[string]entry{}}}
		s.packed = map[string]entry{}
		s.seen = map[string]sighting{}
	}
	if snap, ok := s.loaded[id]; ok {
		return snap, nil
	}
	snap, err := s.readList(id)
	if err != nil {
		return snapshot{}, fmt.Errorf("snapshot %s cannot be read: %w", id, err)
	}
	parent, err := s.load(snap.Parent)
	if err != nil {
		return snapshot{}, err
	}
	whole := maps.Clone(parent.Files)
	for stored, e := range snap.Files {
		path := decodeName(stored)
		if e.absent() {
			delete(whole, path)
			continue
		}
		whole[path] = e
		s.packed[e.Sum] = e
	}
	snap.Files = whole
	s.loaded[id] = snap
	return snap, nil
}

func (s *Store) listPath(id string) string { return filepath.Join(s.Dir, filepath.Base(id)+".json") }

func (s *Store) readList(id string) (snapshot, error) {
	var data []byte
	err := s.persist(func() (err error) {
		data, err = os.ReadFile(s.listPath(id))
		return err
	})
	if err != nil {
		return snapshot{}, err
	}
	var snap snapshot
	err = json.Unmarshal(data, &snap)
	return snap, err
}

// save returns an id that depends on nothing but the files.
func (s *Store) save(parent string, snap snapshot) (string, error) {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(snap.Files)) {
		fmt.Fprintf(sum, "%s\x00%s %d\n", path, snap.Files[path].Sum, snap.Files[path].Mode)
	}
	id := hex.EncodeToString(sum.Sum(nil)[:10])
	if s.has(id) {
		return id, nil
	}
	delta := snapshot{Version: 1, Parent: parent, Files: map[string]entry{}, Outside: snap.Outside}
	for _, path := range changed(s.loaded[parent], snap) {
		delta.Files[encodeName(path)] = snap.Files[path]
	}
	data, err := json.Marshal(delta)
	if err != nil {
		return "", err
	}
	if err := s.WriteKept(s.listPath(id), data); err != nil {
		return "", err
	}
	s.loaded[id] = snap
	return id, nil
}

// has reports whether a snapshot is stored, and can be read.
func (s *Store) has(id string) bool {
	_, loaded := s.loaded[id]
	if _, err := os.Lstat(s.listPath(id)); !loaded && err != nil {
		return false
	}
	_, err := s.load(id)
	return err == nil
}

// Outside returns what the latest snapshot left out.
func (s *Store) Outside() []string { return s.outside }

// Covers reports whether a change at path could be undone.
func (s *Store) Covers(ctx context.Context, id, path string) (bool, error) {
	snap, err := s.load(id)
	if err != nil {
		return false, err
	}
	if _, inside := snap.Files[path]; inside {
		return true, nil
	}
	ignored, err := s.Tree.Ignored(ctx, []string{path})
	if err != nil {
		return false, err
	}
	if pathset.Of(slices.Concat(s.outside, snap.Outside)).Covers(path) || isTemp(path) || slices.Contains(s.Skip, path) {
		return false, nil
	}
	return !ignored[path] || s.Tree.KeptBack(path), nil
}

// Paths returns those of a snapshot's files.
func (s *Store) Paths(id string) ([]string, error) {
	snap, err := s.load(id)
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(snap.Files)), nil
}
