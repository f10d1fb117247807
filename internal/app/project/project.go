// Package project owns what gatehouse knows of the operator's project: where it is,
// which files it has, its work trees, and whose name git gives to its commits.
package project

import (
	"cmp"
	"io/fs"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/internal/git"
	"gatehouse/internal/shell"
	"gatehouse/safetext"
	"gatehouse/store"
)

// A Project is where sessions are kept and files are found.
type Project struct {
	// Root is git's main work tree, and Top the work tree that the project was located
	// from. Outside git both are the folder that it was located from.
	Root, Top string
	InGit     bool
	// Refusal is git's, if the folder is in a repository that git will not or cannot read.
	// InGit is then false.
	Refusal error

	env shell.Env
}

// Locate returns the project that a folder is in.
func Locate(dir string, env shell.Env) Project {
	runner := git.AsOperator(dir, env)
	out, err := runner.Run("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
	if err != nil && runner.Installed() && runner.Enclosing() != "" {
		return Project{Root: dir, Top: dir, Refusal: err, env: env}
	}
	if err != nil || strings.Count(out, "\n") != 2 {
		return Project{Root: dir, Top: dir, env: env}
	}
	top, rest, _ := strings.Cut(out, "\n")
	gitDir, commonDir, _ := strings.Cut(rest, "\n")
	top = RealPath(top)
	p := Project{Root: top, Top: top, InGit: true, env: env}
	if gitDir != commonDir {
		p.Root = cmp.Or(p.mainWorktree(), top)
	}
	return p
}

// RealPath resolves the links in an absolute path, if that exists.
func RealPath(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Store returns the project's sessions, which all its work trees share.
func (p Project) Store() store.Store { return store.At(p.Root) }

func (p Project) git() git.Runner { return git.AsOperator(p.Top, p.env) }

// Find returns the files whose names end so, in any case, from the top of the work tree.
func (p Project) Find(suffix string) []string {
	if p.InGit {
		// If git fails, the walk below finds the files.
		out, _ := p.git().Run("ls-files", "-z", "--cached", "--others", "--exclude-standard", ":(icase)*"+suffix)
		if found := git.Paths(out); len(found) > 0 {
			slices.Sort(found)
			return slices.Compact(found)
		}
	}
	return p.walk(suffix) // some people keep their thoughts out of git
}

const maxWalkDepth = 5

// walk passes over folders that cannot be read.
func (p Project) walk(suffix string) []string {
	var found []string
	_ = filepath.WalkDir(p.Top, func(path string, d fs.DirEntry, _ error) error {
		rel, _ := store.Within(p.Top, path)
		switch {
		case d == nil || rel == ".":
		case !d.IsDir():
			if strings.HasSuffix(strings.ToLower(path), strings.ToLower(suffix)) {
				found = append(found, rel)
			}
		case strings.HasPrefix(d.Name(), "."), d.Name() == "node_modules", strings.Count(rel, "/") > maxWalkDepth:
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// Operator returns who git, or else the system, says is at work in a folder.
func Operator(dir string, env shell.Env) string {
	g := git.AsOperator(dir, env)
	name, _ := g.Run("config", "user.name") // it may be unset, as may the address
	if name == "" {
		return safetext.Line(cmp.Or(accountName(), env.Get("USER")))
	}
	if email, _ := g.Run("config", "user.email"); email != "" {
		name += " (" + email + ")"
	}
	return safetext.Line(name)
}

func accountName() string {
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.Username
}
