package snapshot

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"gatehouse/engine/repo"
)

// Versions of a file that add up to more than this are not compared line by line.
const maxCompared = 4 << 20

func (s *Store) pair(a, b string) (from, to snapshot, err error) {
	if from, err = s.load(a); err != nil {
		return snapshot{}, snapshot{}, err
	}
	to, err = s.load(b)
	return from, to, err
}

// Changed returns the paths at which two snapshots differ.
func (s *Store) Changed(a, b string) ([]string, error) {
	from, to, err := s.pair(a, b)
	if err != nil {
		return nil, err
	}
	return changed(from, to), nil
}

func changed(a, b snapshot) []string {
	var paths []string
	for path, e := range a.Files {
		if !e.same(b.Files[path]) {
			paths = append(paths, path)
		}
	}
	for path := range b.Files {
		if _, ok := a.Files[path]; !ok {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Overlay returns a snapshot that is base, but for the paths, which are as in top.
func (s *Store) Overlay(base, top string, paths []string) (string, error) {
	under, over, err := s.pair(base, top)
	if err != nil {
		return "", err
	}
	mixed := snapshot{Files: maps.Clone(under.Files), Outside: over.Outside}
	for _, name := range paths {
		if e, ok := over.Files[name]; ok {
			mixed.Files[name] = e
		} else {
			delete(mixed.Files, name)
		}
	}
	return s.save(base, mixed)
}

// Diff returns a unified diff, without the contents of secret and binary files.
func (s *Store) Diff(a, b string) (string, error) {
	from, to, err := s.pair(a, b)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, name := range changed(from, to) {
		was, err := s.content(from.Files[name])
		if err != nil {
			return "", err
		}
		now, err := s.content(to.Files[name])
		if err != nil {
			return "", err
		}
		out.WriteString(fileDiff(name, s.Tree.KeptBack(name), was, now))
	}
	return s.Tree.Blank(out.String()), nil
}

// FileDiff is Diff for one file.
func FileDiff(name string, was, now []byte) string {
	return fileDiff(name, repo.Secret(name), was, now)
}

func fileDiff(name string, secret bool, was, now []byte) string {
	var note string
	switch {
	case secret || repo.HoldsPrivateKey(string(was)+string(now)):
		note = "a secret file, whose content is not shown"
	case binary(was) || binary(now) || len(was)+len(now) > maxCompared:
		note = "a binary or very large file"
	case bytes.Equal(was, now):
		note = "only its mode changed, or it is empty"
	default:
		return udiff.Unified("a/"+name, "b/"+name, string(was), string(now))
	}
	return fmt.Sprintf("--- a/%s\n+++ b/%s\n@@ -0,0 +0,1 @@\n+[%s]\n", name, name, note)
}

func binary(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }
