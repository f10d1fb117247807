package workcopy

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gatehouse/engine/internal/pathset"
	"gatehouse/engine/snapshot"
)

// A layout is all that a command is to see.
type layout struct {
	// files holds the snapshot, the folders, and nested repositories, which models read too.
	files items
	// ignored holds what git ignores, and files too large for a snapshot.
	ignored items
}

// A surveyor walks the operator's tree for what a layout takes from it.
type surveyor struct {
	layout
	project     *snapshot.Store
	withIgnored bool
	// inside holds the snapshot's files, and unchanged those that the operator has just as it does.
	inside, unchanged pathset.Set
	// outside is what no snapshot holds, and nested the repositories among that.
	outside, nested pathset.Set
}

func (c *Copy) survey(ctx context.Context, tree string, withIgnored bool) (layout, error) {
	s := surveyor{project: c.project, layout: layout{files: items{}, ignored: items{}}, withIgnored: withIgnored}
	if err := s.compare(ctx, tree); err != nil {
		return layout{}, err
	}
	if err := s.findNested(ctx); err != nil {
		return layout{}, err
	}
	for name := range s.inside {
		s.files.add(name, item{kind: fromSnapshot, store: c.own, tree: tree})
	}
	s.walk(".")
	c.outside = s.outside
	return s.layout, nil
}

func (s *surveyor) compare(ctx context.Context, tree string) error {
	theirs, err := s.project.Take(ctx, tree)
	if err != nil {
		return err
	}
	names, err := s.project.Paths(tree)
	if err != nil {
		return err
	}
	changed, err := s.project.Changed(tree, theirs)
	if err != nil {
		return err
	}
	s.outside = pathset.Of(slices.Concat(s.project.Outside(), s.project.Skip))
	s.inside = pathset.Of(names)
	s.unchanged = pathset.Of(names)
	for _, name := range changed {
		delete(s.unchanged, name)
	}
	return nil
}

// findNested finds the submodules and other repositories that are not ignored.
func (s *surveyor) findNested(ctx context.Context) error {
	var names []string
	for name := range s.outside {
		if _, err := os.Lstat(s.full(name + "/.git")); err == nil {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	ignored, err := s.project.Tree.Ignored(ctx, names)
	s.nested = pathset.Of(slices.DeleteFunc(names, func(name string) bool { return ignored[name] }))
	return err
}

func (s *surveyor) full(name string) string { return filepath.Join(s.project.Tree.Root, name) }

// walk passes over what cannot be read, which a command could not have read either.
func (s *surveyor) walk(folder string) {
	entries, _ := os.ReadDir(s.full(folder))
	for _, e := range entries {
		name := path.Join(folder, e.Name())
		isGitFolder := e.Name() == ".git" && (e.IsDir() || folder == ".")
		if isGitFolder || e.Name() == ".gatehouse" {
			continue
		}
		if info, err := e.Info(); err == nil {
			s.take(name, info)
		}
	}
}

func (s *surveyor) take(name string, info fs.FileInfo) {
	if s.inside[name] {
		// Build tools compare times. A file that is as the operator has it keeps its time, and
		// any other is written now, which is later than all that they have built.
		if s.unchanged[name] {
			s.files[name] = s.files[name].dated(info)
		}
		return
	}
	into := s.files
	outside := s.outside.Covers(name)
	if outside && !s.nested.Covers(name) {
		if !s.withIgnored {
			return
		}
		into = s.ignored
	}
	switch {
	case info.IsDir():
		into.add(name, item{kind: folder, mode: info.Mode()})
		s.walk(name)
	case !outside: // it is newer than the snapshot, or the session has deleted it
	case s.masks(name):
		into.add(name, item{kind: empty})
	case info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0:
		into.add(name, item{kind: fromDisk, source: s.full(name)}.dated(info))
	}
}

// installed matches a file of a package that came from a registry. Packages need their
// files with names like secrets', such as a bundle of certificates.
var installed = regexp.MustCompile(`(^|/)(node_modules|site-packages|dist-packages|vendor)/[^/]+/`)

func (s *surveyor) masks(name string) bool {
	base := path.Base(name)
	needed := base == ".git" || installed.MatchString(name) && !strings.HasPrefix(base, ".")
	return !needed && s.project.Tree.KeptBack(name)
}
