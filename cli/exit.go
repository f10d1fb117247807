package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitWaiting     = 3
	exitInterrupted = 130
)

// failures are the codes for which nothing that the operator gave is to blame.
var failures = []string{
	"session_busy", "journal_damaged", "journal_too_new", "read_failed", "write_failed", "git_failed",
	"command_failed", "snapshot_failed", "undo_failed", "terminal_failed", "internal_error",
	"journal_lost", "journal_replaced", "project_moved", "project_gone",
}

func badUsage(format string, args ...any) error { return gates.Errorf("bad_usage", format, args...) }

// classify gives every error a code. Only the parser's errors may be mistakes in the
// command line without saying so.
func classify(err error, parsed bool) *gates.Error {
	onFile, ok := errors.AsType[*fs.PathError](err)
	switch {
	case ok && onFile.Op == "write":
		return gates.AsError(err, "write_failed")
	case ok:
		return gates.AsError(err, "read_failed")
	case parsed:
		return gates.AsError(err, "internal_error")
	}
	return gates.AsError(err, "bad_usage")
}

// refuse reports an error that ended a command, and returns the exit code.
func (in *invocation) refuse(cmd *cobra.Command, err error) int {
	failure := classify(err, in.app != nil)
	if failure.Code == "bad_usage" && !strings.Contains(failure.Message, "\n") {
		failure.Message += fmt.Sprintf("; see `%s --help`", cmd.CommandPath())
	}
	state := gates.State{Status: gates.Failed}
	if refused, ok := errors.AsType[*app.Refusal](err); ok {
		state = refused.State
	} else if slices.ContainsFunc(app.Workflows(), func(w app.Workflow) bool { return w.Name == cmd.Name() }) {
		state.Workflow = cmd.Name()
	}
	state.Err = failure
	if in.json || cmd.GroupID == runGroup && in.headless() {
		printJSON(newReport(state, failure.Message))
	}
	if !in.json {
		warn(failure.Message)
	}
	if slices.Contains(failures, failure.Code) {
		return exitFailed
	}
	return exitUsage
}

// finish reports on a run to a program. A person has been told already.
func (in *invocation) finish(ctx context.Context, e app.Ending, err error) error {
	if err != nil {
		return err
	}
	in.exit = exitCode(e.Status)
	if in.headless() {
		in.printReport(e)
	} else if ctx.Err() != nil && !e.Over {
		in.exit = exitInterrupted
	}
	return nil
}

func exitCode(status gates.Status) int {
	switch status {
	case gates.Done, gates.Stopped:
		return exitDone
	case gates.Waiting:
		return exitWaiting
	case gates.Failed:
		return exitFailed
	}
	return exitInterrupted
}
