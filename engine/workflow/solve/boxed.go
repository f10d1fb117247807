package solve

import (
	"context"

	"gatehouse/engine/internal/workcopy"
	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
)

// checkBoxed runs a check in the sandbox, on a copy of the session's files.
func (v *versions) checkBoxed(ctx context.Context, on *workcopy.Copy, c command) (touched[ran], error) {
	r, err := c.spawn(v.run, func(command sandbox.Command) (sandbox.Result, error) { return on.Check(ctx, v.tree, command) })
	return touched[ran]{Value: r, Tree: v.tree}, err
}

// tryBoxed runs a model's command there, and returns the snapshot with its changes, unless one is vetoed.
func (v *versions) tryBoxed(ctx context.Context, on *workcopy.Copy, c command, veto func(file string) string) (touched[ran], error) {
	var after string
	r, err := c.spawn(v.run, func(command sandbox.Command) (result sandbox.Result, err error) {
		result, after, err = on.Try(ctx, v.tree, command)
		return result, err
	})
	if err != nil {
		return touched[ran]{}, err
	}
	files, err := v.snapshots.Changed(v.tree, after)
	if err != nil {
		return touched[ran]{}, err
	}
	for _, file := range files {
		r.Refused = veto(file)
		// The command found such a file empty, so no approval makes what it left there right.
		if v.project.KeptBack(file) {
			r.Refused = vetoed(file, secretRisk)
		}
		if r.Refused != "" {
			return touched[ran]{Value: r, Tree: v.tree}, nil
		}
	}
	return touched[ran]{Value: r, Tree: after}, nil
}

// newCopy makes nothing on disk yet.
func (v *versions) newCopy() (*workcopy.Copy, error) {
	c, err := workcopy.New(context.Background(), v.snapshots, v.cache)
	return c, coded("git_failed", err)
}

// Sweep removes the private copies that killed sessions have left in a repository.
func Sweep(ctx context.Context, dir string) { workcopy.Sweep(ctx, repo.View{Root: dir}) }
