package project

import (
	"os"
	"path/filepath"
	"strings"

	"gatehouse/store"
)

// A Mark tells a linked work tree from the others, wherever it has been moved to. git gives the
// name of one that was removed to the next, so the branch must match too.
type Mark struct {
	// Name is that of the work tree's folder in .git/worktrees.
	Name   string `json:"name"`
	Branch string `json:"branch"`
}

// MarkOf returns the zero Mark unless the folder is a linked work tree of the project.
func (p Project) MarkOf(dir string) Mark {
	mark := markAt(dir)
	if mark == (Mark{}) || p.FindWorktree(mark) != dir {
		return Mark{}
	}
	return mark
}

// FindWorktree returns where the marked work tree is, or "". One that was moved behind git's
// back is found only if the project was located from it.
func (p Project) FindWorktree(mark Mark) string {
	for _, w := range append(p.worktrees(), worktree{path: p.Top}) {
		if markAt(w.path) == mark {
			return w.path
		}
	}
	return ""
}

func markAt(dir string) Mark {
	gitDir := linkedGitDir(dir)
	if gitDir == "" {
		return Mark{}
	}
	head, err := store.ReadText(filepath.Join(gitDir, "HEAD"))
	if err != nil {
		return Mark{}
	}
	mark := Mark{Name: filepath.Base(gitDir)}
	if branch, onBranch := strings.CutPrefix(strings.TrimSpace(head.Text), "ref: refs/heads/"); onBranch {
		mark.Branch = branch
	}
	return mark
}

// linkedGitDir returns the folder that a linked work tree's .git file names, or "" for any other folder.
func linkedGitDir(dir string) string {
	link, err := store.ReadText(filepath.Join(dir, ".git"))
	if err != nil {
		return ""
	}
	gitDir := strings.TrimPrefix(strings.TrimSpace(link.Text), "gitdir: ")
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(dir, gitDir)
	}
	if filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return "" // a submodule has such a file too
	}
	return gitDir
}

// Reconnect has git mend a work tree's link to the repository, which renaming the project
// breaks. A link that still leads somewhere is left: it may be that of a copy, to its original.
func (p Project) Reconnect(dir, session string) {
	gitDir := linkedGitDir(dir)
	if _, err := os.Stat(gitDir); gitDir == "" || err == nil {
		return
	}
	// If it cannot be mended, the first use of git there says what is wrong.
	_, _ = p.git().For(session).Run("worktree", "repair", dir)
}

// StoreIsUntracked reports whether it is certain that no session came into the project through git.
func (p Project) StoreIsUntracked() bool {
	if !p.InGit {
		return true
	}
	tracked, err := p.git().Run("-C", p.Root, "ls-files", "--", ":(icase).gatehouse")
	return err == nil && tracked == ""
}
