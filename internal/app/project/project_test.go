package project

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/shell"
	"gatehouse/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func newWorld(t *testing.T) (*testkit.World, shell.Env) {
	t.Parallel()
	w := testkit.NewWorld(t)
	return w, shell.Env(os.Environ()).With("HOME", w.Home)
}

func TestLocate(t *testing.T) {
	w, env := newWorld(t)
	inner := filepath.Join(w.Dir, "parcelpost")
	w.Equal(Locate(inner, env), Project{Root: inner, Top: inner, env: env})

	w.CommitAll()
	w.Equal(Locate(inner, env), Project{Root: w.Dir, Top: w.Dir, InGit: true, env: env})
	w.Equal(Locate(inner, env.With("GIT_DIR", w.Home)).Root, w.Dir)

	linked := filepath.Join(w.Home, "linked")
	w.Git("worktree", "add", "-q", linked)
	p := Locate(linked, env)
	w.Equal(p, Project{Root: w.Dir, Top: linked, InGit: true, env: env})
	w.Equal(p.HasWorktree(linked), true)
	w.Equal(p.HasWorktree(w.Home), false)
}

func TestFindAsksGitAndThenLooksForItself(t *testing.T) {
	w, env := newWorld(t)
	w.Write(".gitignore", "private/\n")
	w.CommitAll()
	for _, name := range []string{"new_thought.md", "private/a_THOUGHT.md", "private/a_DESIGN.md", "private/node_modules/b_DESIGN.md"} {
		w.Write(name, "text")
	}
	p := Locate(w.Dir, env)
	w.Equal(p.Find("_THOUGHT.md"), []string{testkit.ThoughtFile, "new_thought.md"})
	w.Equal(p.Find("_DESIGN.md"), []string{"private/a_DESIGN.md"})
}

func TestAWorktreeIsMadeOnceAndKeepsItsOwnFiles(t *testing.T) {
	w, env := newWorld(t)
	w.Write("notes.md", "committed")
	w.CommitAll()
	w.Write("notes.md", "as it was")
	const notes = ".gatehouse/worktrees/a-topic/notes.md"
	enter := func() {
		dir, err := Locate(w.Dir, env).Worktree("a topic!", "1a2b3c4d", "notes.md", "missing.md")
		w.Must(err)
		w.Equal(dir, filepath.Join(w.Dir, ".gatehouse/worktrees/a-topic"))
	}
	enter()
	w.Equal(w.Read(notes), "as it was")
	w.Contains(w.Git("worktree", "list"), "[gatehouse/a-topic]")

	w.Write("notes.md", "later")
	enter()
	w.Equal(w.Read(notes), "as it was")

	w.Must(os.RemoveAll(filepath.Join(w.Dir, ".gatehouse/worktrees")))
	enter()
	w.Equal(w.Read(notes), "committed")
}

func TestTheOperatorsHooksRunForAWorktreeAndKnowTheSession(t *testing.T) {
	w, env := newWorld(t)
	w.CommitAll()
	w.Write(".git/hooks/post-checkout", "#!/bin/sh\necho \"$GATEHOUSE_SESSION:$GATEHOUSE_API_KEY\" > hooked\n")
	w.Must(os.Chmod(filepath.Join(w.Dir, ".git/hooks/post-checkout"), 0o755))
	_, err := Locate(w.Dir, env.With("GATEHOUSE_API_KEY", "key")).Worktree("topic", "1a2b3c4d")
	w.Must(err)
	w.Equal(w.Read(".gatehouse/worktrees/topic/hooked"), "1a2b3c4d:\n")
}

func TestAWorktreeThatCannotBeMade(t *testing.T) {
	w, env := newWorld(t)
	refusal := func() string {
		_, err := Locate(w.Dir, env).Worktree("topic", "1a2b3c4d")
		if err == nil {
			t.Fatal("the work tree was made")
		}
		return gates.AsError(err, "").Code
	}
	w.Equal(refusal(), "bad_usage")
	w.CommitAll()
	w.Write(".gatehouse/worktrees", "in the way")
	w.Equal(refusal(), "write_failed")
	w.Must(os.Remove(filepath.Join(w.Dir, ".gatehouse/worktrees")))
	w.Write(".gatehouse/worktrees/topic/file", "in the way")
	w.Equal(refusal(), "git_failed")
}

func TestTheOperatorIsWhomGitNames(t *testing.T) {
	w, env := newWorld(t)
	w.CommitAll()
	w.Git("config", "user.name", "The Operator")
	w.Equal(Operator(w.Dir, env), "The Operator")
	w.Git("config", "user.email", "operator@example.invalid")
	w.Equal(Operator(w.Dir, env), "The Operator (operator@example.invalid)")
}
