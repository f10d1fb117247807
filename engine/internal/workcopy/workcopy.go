// Package workcopy owns the private copy of a work tree, in which sandboxed commands run.
//
// The copy holds a snapshot's files, with the secret ones empty. The sandbox shows it at the
// project's own path, together with the project's ignored files. Those are copied too, or
// else hard-linked into a second folder that an overlay puts under the copy. Either way no
// write reaches the operator's files. All of it is scratch, and can be made again at any time.
package workcopy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatehouse/engine/internal/pathset"
	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
	"gatehouse/engine/snapshot"
	"gatehouse/store"
)

// A Copy is not safe for concurrent use. It takes no room until it is first used.
type Copy struct {
	// project takes snapshots of the operator's tree, and own takes those of the copy.
	project, own *snapshot.Store
	git          gitFolders
	cache        string
	scratch      scratch

	files, under layer
	// overlay is nil until it has been tried.
	overlay *bool
	// outside is what the operator's tree has besides its snapshot.
	outside pathset.Set
	// holds is the snapshot that the copy has, secrets emptied. It is "" if the copy must be laid out afresh.
	holds string
	// laid is the one that it was last laid out with, and laidFiles is all that it then held.
	laid      string
	laidFiles items
	// fit is false for a copy that will do only for reading.
	fit bool
	// checked is the snapshot on which nothing but checks has run since the copy was laid out.
	checked  string
	standIns []sandbox.StandIn
}

type gitFolders struct {
	// own is the work tree's, and common the repository's.
	own, common string
}

func findGit(ctx context.Context, project repo.View) (gitFolders, error) {
	out, _, err := project.Git(ctx, "", 16<<10, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	own, common, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), "\n")
	if err == nil && common == "" {
		err = errors.New("git does not say where the repository is")
	}
	return gitFolders{own: own, common: common}, err
}

// New returns a copy of the tree that the store takes snapshots of. cache stands for ~/.cache in the sandbox.
func New(ctx context.Context, project *snapshot.Store, cache string) (*Copy, error) {
	git, err := findGit(ctx, project.Tree)
	if err != nil {
		return nil, err
	}
	c := &Copy{project: project, git: git, cache: cache, scratch: newScratch(git.common)}
	c.files = layer{dir: c.scratch.path("files")}
	c.under = layer{dir: c.scratch.path("ignored"), links: true}
	c.own = &snapshot.Store{Tree: c.View(), Dir: project.Dir, Skip: project.Skip, Keeper: project.Keeper}
	return c, nil
}

// View reads the copy. Show must have been called before it is used.
func (c *Copy) View() repo.View {
	view := c.project.Tree
	view.Root = c.files.dir
	view.GitDir = c.git.own
	return view
}

// Covers reports whether a change at path would be part of a snapshot.
func (c *Copy) Covers(ctx context.Context, tree, path string) (bool, error) {
	covered, err := c.own.Covers(ctx, tree, path)
	if err != nil || !c.outside.Covers(path) {
		return covered, err
	}
	inside, err := c.own.Read(tree, path)
	return inside != nil, err
}

// Remove gives the room back.
func (c *Copy) Remove() {
	c.forget()
	c.scratch.remove()
}

// Spoil has the copy laid out afresh for the next command, which drops all that others have done to ignored files.
func (c *Copy) Spoil() { c.fit = false }

// forget is for a copy whose files are no longer known.
func (c *Copy) forget() { c.holds = "" }

// Show gives the copy a snapshot's files.
func (c *Copy) Show(ctx context.Context, tree string) error {
	if c.holds != "" && c.follow(tree) == nil {
		return nil
	}
	// Whatever a command has left in the way of a file, a fresh start takes away.
	return c.layOut(ctx, tree, false)
}

// Check runs a command for its exit status alone. It gets the operator's ignored files, with no
// other command's changes. So nothing passes on a change to an installed package or a build
// output, which would never reach the operator.
func (c *Copy) Check(ctx context.Context, tree string, command sandbox.Command) (sandbox.Result, error) {
	if !c.wipe(ctx, tree) {
		c.Spoil()
	}
	result, _, err := c.Try(ctx, tree, command)
	if err != nil {
		return sandbox.Result{}, err
	}
	c.checked = tree
	return result, c.Show(ctx, tree)
}

// wipe takes away what a check on the same snapshot has left, which needs no new look at the
// operator's tree. It reports whether it could.
func (c *Copy) wipe(ctx context.Context, tree string) bool {
	return c.fit && c.checked == tree && c.files.become(ctx, c.laidFiles) == nil
}

// Try runs a command on a snapshot, and returns the snapshot that it leaves.
func (c *Copy) Try(ctx context.Context, tree string, command sandbox.Command) (result sandbox.Result, after string, err error) {
	if c.holds == "" || !c.fit || c.follow(tree) != nil {
		if err := c.layOut(ctx, tree, true); err != nil {
			return sandbox.Result{}, "", err
		}
		if err := c.maskIndex(ctx); err != nil {
			c.Spoil()
			return sandbox.Result{}, "", c.failed(err)
		}
	}
	before := c.holds
	c.forget() // until we know what the command has done
	c.checked = ""
	if err := os.MkdirAll(c.cache, 0o700); err != nil {
		return sandbox.Result{}, "", err
	}
	command.Root = c.project.Tree.Root
	command.Box = c.box(*c.overlay)
	if result, err = c.run(ctx, command); err != nil {
		return sandbox.Result{}, "", err
	}
	after, err = c.takeChanges(ctx, tree, before)
	return result, after, err
}

// takeChanges returns tree with all that has changed in the copy since it held before.
func (c *Copy) takeChanges(ctx context.Context, tree, before string) (string, error) {
	now, err := c.own.Take(ctx, before)
	if err != nil {
		return "", err
	}
	changed, err := c.own.Changed(before, now)
	if err != nil {
		return "", err
	}
	inside, err := c.own.Paths(before)
	if err != nil {
		return "", err
	}
	// A folder that ignores itself, as a virtual environment does, does not say so in the copy.
	changed = slices.DeleteFunc(changed, func(name string) bool {
		_, wasInside := slices.BinarySearch(inside, name)
		return !wasInside && c.outside.Covers(name)
	})
	holds, err := c.own.Overlay(before, now, changed)
	if err != nil {
		return "", err
	}
	c.holds = holds
	return c.own.Overlay(tree, now, changed)
}

func (c *Copy) box(overlay bool) *sandbox.Box {
	b := &sandbox.Box{
		Cache:    c.cache,
		Copy:     c.files.dir,
		ReadOnly: []string{filepath.Join(c.project.Tree.Root, ".git"), c.git.common},
		Masked:   []string{c.scratch.all},
		StandIns: c.standIns,
	}
	if overlay {
		b.Under = c.under.dir
		b.Work = c.scratch.path("work")
	}
	return b
}

// tryOverlay uses the real folders, since much depends on their file system.
func (c *Copy) tryOverlay(ctx context.Context) (bool, error) {
	b := c.box(true)
	for _, dir := range []string{b.Under, b.Work, b.Cache} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return false, err
		}
	}
	r, err := sandbox.Command{Line: "test -w .", Root: c.project.Tree.Root, Limit: time.Minute, Box: b}.Run(ctx)
	if _, failed := errors.AsType[sandbox.Failure](err); failed {
		return false, nil
	}
	return r.Exit == 0, err
}

// masked returns a snapshot with its secret files emptied.
func (c *Copy) masked(tree string) (string, error) {
	names, err := c.own.Paths(tree)
	if err != nil {
		return "", err
	}
	empty := map[string]*snapshot.File{}
	for _, name := range names {
		if c.project.Tree.KeptBack(name) {
			empty[name] = &snapshot.File{Mode: maskMode}
		}
	}
	return c.own.With(tree, empty)
}

// follow writes only the files that differ, so what commands have built stays.
func (c *Copy) follow(tree string) error {
	want, err := c.masked(tree)
	if err != nil {
		return err
	}
	names, err := c.own.Order(c.holds, want)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.files.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	c.forget() // until all of them are written
	for _, name := range names {
		f, err := c.own.Read(want, name)
		switch {
		case err != nil:
		case f == nil:
			err = root.Remove(name)
		default:
			err = snapshot.Put(root, name, f.Data, f.Mode)
		}
		if err != nil {
			return err
		}
	}
	c.holds = want
	return nil
}

// layOut makes the copy a snapshot, with the operator's folders and ignored files as they are now.
func (c *Copy) layOut(ctx context.Context, tree string, withIgnored bool) error {
	c.forget()
	c.checked = ""
	if err := c.scratch.claim(c.files.dir); err != nil {
		return c.failed(err)
	}
	if withIgnored && c.overlay == nil {
		works, err := c.tryOverlay(ctx)
		if err != nil {
			return c.failed(err)
		}
		c.overlay = &works
	}
	want, err := c.masked(tree)
	if err != nil {
		return err
	}
	l, err := c.survey(ctx, want, withIgnored)
	if err != nil {
		return err
	}
	outdated, err := c.own.Changed(c.laid, want)
	if err != nil {
		return err
	}
	c.files.forget(outdated)
	c.laid = want
	if withIgnored && *c.overlay {
		err = c.under.become(ctx, l.ignored)
	} else {
		l.files.addAll(l.ignored)
	}
	if err := errors.Join(err, c.files.become(ctx, l.files)); err != nil {
		return c.failed(err)
	}
	c.holds = want
	c.laidFiles = l.files
	c.fit = withIgnored
	return nil
}

func (c *Copy) failed(err error) error {
	place, _ := store.Within(c.project.Tree.Root, c.scratch.all)
	return fmt.Errorf("cannot make the private copy in %s: %w", place, err)
}
