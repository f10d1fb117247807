package project

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store"
)

type worktree struct {
	path, branch string
	bare         bool
}

// worktrees lists the repository's work trees, the main one first.
func (p Project) worktrees() []worktree {
	out, _ := p.git().Run("worktree", "list", "--porcelain") // outside git there are none
	var trees []worktree
	for line := range strings.Lines(out) {
		name, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		switch name {
		case "worktree":
			trees = append(trees, worktree{path: RealPath(value)})
		case "branch":
			trees[len(trees)-1].branch = strings.TrimPrefix(value, "refs/heads/")
		case "bare":
			trees[len(trees)-1].bare = true
		}
	}
	return trees
}

// mainWorktree returns "" for a bare repository.
func (p Project) mainWorktree() string {
	trees := p.worktrees()
	if len(trees) == 0 || trees[0].bare {
		return ""
	}
	return trees[0].path
}

// HasWorktree reports whether git lists a folder as a work tree of the project.
func (p Project) HasWorktree(dir string) bool {
	return slices.ContainsFunc(p.worktrees(), func(w worktree) bool { return w.path == dir })
}

var notInBranchName = regexp.MustCompile(`[^\pL\pN_]+`)

const branchPrefix = "gatehouse/"

func branchSlug(topic string) string {
	return cmp.Or(strings.Trim(notInBranchName.ReplaceAllString(topic, "-"), "-"), store.Digest(topic))
}

// HasBranchFor reports whether Worktree has ever been given a topic, and its branch is still there.
func (p Project) HasBranchFor(topic string) bool {
	_, err := p.git().Run("rev-parse", "--verify", "refs/heads/"+branchPrefix+branchSlug(topic))
	return err == nil
}

// Worktree returns the topic's own work tree, and makes it the first time, on behalf of a
// session. The files to carry are copied in as they are now, committed or not, unless the
// work tree already had its own.
func (p Project) Worktree(topic, session string, carry ...string) (string, error) {
	slug := branchSlug(topic)
	branch := branchPrefix + slug
	g := p.git().For(session)
	exists := func(ref string) bool {
		_, err := g.Run("rev-parse", "--verify", ref)
		return err == nil
	}
	if !exists("HEAD") {
		return "", gates.Errorf("bad_usage", "--worktree needs a git repository with at least one commit")
	}
	// Two sessions may want it at once, and neither may find it half made.
	unlock, err := p.Store().Lock(context.Background(), "work trees")
	if err != nil {
		return "", gates.Errorf("write_failed", "cannot make a work tree: %v", err)
	}
	defer unlock()
	path, err := p.worktreePath(slug)
	if err != nil {
		return "", err
	}
	p.Reconnect(path, session)
	add := []string{"worktree", "add"}
	for _, w := range p.worktrees() {
		if w.branch != branch {
			continue
		}
		if _, err := os.Stat(w.path); err == nil {
			return w.path, p.carry(w.path, carry, false)
		}
		add = append(add, "--force") // git still lists one whose folder was deleted
	}
	newBranch := !exists("refs/heads/" + branch)
	if newBranch {
		add = append(add, "-b", branch, path)
	} else {
		add = append(add, path, branch)
	}
	if _, err := g.Run(add...); err != nil {
		return "", err
	}
	return path, p.carry(path, carry, newBranch)
}

// worktreePath refuses a link there that leads out of the store, as one from a clone might.
func (p Project) worktreePath(slug string) (string, error) {
	folder, err := p.Store().Folder("worktrees")
	if err != nil {
		return "", gates.Errorf("write_failed", "cannot make a work tree: %v", err)
	}
	return store.Confine(folder, slug)
}

func (p Project) carry(to string, files []string, replace bool) error {
	for _, file := range files {
		target, err := store.Confine(to, file)
		if err != nil {
			return err
		}
		if _, err := os.Stat(target); err == nil && !replace {
			continue
		}
		source, err := store.Confine(p.Top, file)
		if err != nil {
			return err
		}
		if err := copyIfThere(source, target); err != nil {
			return gates.Errorf("write_failed", "cannot copy %s into the work tree: %v", file, err)
		}
	}
	return nil
}

func copyIfThere(source, target string) error {
	data, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return store.WriteFile(target, data, 0o644)
}

// Differs reports whether a work tree is at another commit than the project, or has changes.
func (p Project) Differs(worktree string) bool {
	head, _ := p.git().Run("rev-parse", "HEAD") // with none, there is no work tree
	there := p.git().With("-C", worktree)
	theirs, _ := there.Run("rev-parse", "HEAD") // a failure counts as a difference
	changes, _ := there.Run("status", "--porcelain")
	return theirs != head || changes != ""
}
