package solve

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"gatehouse/engine/internal/workcopy"
	"gatehouse/engine/repo"
	"gatehouse/engine/sandbox"
	"gatehouse/gates"
)

// rehearsedLines is how much of a failing command's output is shown.
const rehearsedLines = 8

// A Rehearsal is a command to try in a work tree. Cache is that of Means.
type Rehearsal struct {
	Project        repo.View
	Cache, Command string
	Limit          time.Duration
}

// Rehearse runs a command just as a session would first run its criterion, and says how it
// went. It fails if a session would have stopped there.
func Rehearse(ctx context.Context, trial Rehearsal) (string, error) {
	project := trial.Project
	line := trial.Command
	c := sandbox.Command{Line: line, Root: project.Root, Session: "doctor", Limit: trial.Limit, Keys: project.Keys}
	boxed := lookForSandbox(ctx) == ""
	result, emptied, err := trial.run(ctx, c, boxed)
	if err != nil {
		return "", commandFailed(err)
	}
	result.Output = readable(result.Output, project)
	r := ran{Command: line, Result: result}
	if o := r.obstacle(); o != nil {
		return "", gates.Errorf(cannotStartCode, "%s", o.explain(line, project.Root, boxed))
	}
	where := "in your own tree, with no sandbox"
	if boxed {
		where = "on a private copy, in the sandbox"
	}
	report := fmt.Sprintf("%s passes %s, so solve would have nothing to do", line, where)
	if !r.passed() {
		report = fmt.Sprintf("%s runs %s, and fails (%s)\n%s", line, where, r.status(), lastLines(r.Output, rehearsedLines))
	}
	return strings.TrimSpace(strings.TrimSpace(report) + "\n" + emptied), nil
}

// run also says which files the command found empty.
func (trial Rehearsal) run(ctx context.Context, c sandbox.Command, boxed bool) (result sandbox.Result, emptied string, err error) {
	if !boxed {
		result, err = c.Run(ctx)
		return result, "", err
	}
	folder, err := os.MkdirTemp("", "gatehouse-doctor-")
	if err != nil {
		return result, "", err
	}
	defer os.RemoveAll(folder)
	snapshots := newSnapshots(trial.Project, folder)
	tree, err := snapshots.Take(ctx, "")
	if err != nil {
		return result, "", snapshotFailed(err)
	}
	files, _ := snapshots.Paths(tree) // it has just been taken
	private, err := workcopy.New(ctx, snapshots, trial.Cache)
	if err != nil {
		return result, "", coded("git_failed", err)
	}
	defer private.Remove()
	result, err = private.Check(ctx, tree, c)
	return result, emptiedAmong(files, trial.Project), err
}
