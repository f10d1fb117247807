package workcopy

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gatehouse/engine/sandbox"
	"gatehouse/internal/git"
)

// maskIndex gives the sandbox an index in which git does not look at the secret files. With the
// real one it would find them emptied, and `git diff` would print all that they held.
func (c *Copy) maskIndex(ctx context.Context) error {
	c.standIns = nil
	runner := git.Guarded(c.project.Tree.Root, os.Environ()).For(c.project.Tree.Session)
	secrets, err := c.trackedSecrets(ctx, runner)
	if err != nil || secrets == "" {
		return err
	}
	index := sandbox.StandIn{Path: filepath.Join(c.git.own, "index"), With: c.scratch.path("index")}
	data, err := os.ReadFile(index.Path)
	if err != nil {
		return err
	}
	if err := os.WriteFile(index.With, data, 0o600); err != nil {
		return err
	}
	c.standIns = []sandbox.StandIn{index}
	// The first mark is the one meant for this. The second is for a sparse checkout, which clears the first.
	for _, mark := range []string{"--skip-worktree", "--assume-unchanged"} {
		if _, _, err := runner.OnIndex(index.With).Read(ctx, secrets, math.MaxInt64, "update-index", mark, "-z", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// run tries again if the sandbox cannot be set up, as happens when the operator's git replaces the index just then.
func (c *Copy) run(ctx context.Context, command sandbox.Command) (sandbox.Result, error) {
	const tries = 5
	for n := 1; ; n++ {
		result, err := command.Run(ctx)
		if _, failed := errors.AsType[sandbox.Failure](err); !failed || len(c.standIns) == 0 || n == tries {
			return result, err
		}
	}
}

// trackedSecrets returns their names, each ended by a NUL. It leaves out those with a conflict, which git will not mark.
func (c *Copy) trackedSecrets(ctx context.Context, runner git.Runner) (string, error) {
	out, _, err := runner.Read(ctx, "", math.MaxInt64, "ls-files", "--stage", "-z")
	var names strings.Builder
	for entry := range strings.SplitSeq(string(out), "\x00") {
		_, name, merged := strings.Cut(entry, " 0\t")
		if merged && c.project.Tree.KeptBack(name) {
			names.WriteString(name + "\x00")
		}
	}
	return names.String(), err
}
