package solve

import (
	"context"
	"errors"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/repo"
	"gatehouse/gates"
)

// A workspace is where attempts are made, checked and undone. It alone knows how files are
// kept safe, and it opens any gate about changes that the session did not make. Whether a
// command or an edit is allowed is settled before it gets there.
//
// A method with a key, or with a command, journals its result.
type workspace interface {
	// view reads the files as the session has them.
	view() repo.View
	files() ([]string, error)
	// head is the commit that the session works on.
	head() string
	// apart reports whether those files are a private copy, and not the operator's.
	apart() bool
	// whyNoSandbox returns "" if the command with this key gets one.
	whyNoSandbox(key string) (string, error)

	// origin marks the start of the session, and beginAttempt that of an attempt.
	origin() mark
	beginAttempt() mark
	// endAttempt is called once the attempt stands, or has been undone.
	endAttempt()
	attempting() bool

	// propose works an edit out, and apply makes it and returns what to tell the model.
	propose(key string, e edit) (proposal, error)
	apply(key string, e edit, p proposal) (string, error)
	// check runs a command for its exit status. What it changes never counts as the session's work.
	check(c command) (ran, error)
	// try runs a model's command. Where its changes can be told from the operator's, they
	// are kept, unless veto gives a reason against one of the files.
	try(c command, veto func(file string) string) (ran, error)

	changeSince(key string, from mark) (change, error)
	undo(key string, to mark) (undone, error)

	// catchUp takes in what the operator has changed since the start, and reports whether there was any.
	catchUp(key string) (moved bool, err error)
	// beginEnding says that no model will look again, and handOver leaves the session's files in the operator's tree.
	beginEnding(discarded bool)
	handOver() (delivery, error)

	// live reports whether replay is over.
	live() bool
	// leave is called when a pass of the workflow ends, however it ends.
	leave()
}

// A site is what a workspace gets from the session.
type site struct {
	run *engine.Run
	// project is the operator's work tree.
	project repo.View
	// cache is a folder for the sandbox's build caches.
	cache string
	// auto is true if the operator wants to be asked nothing.
	auto bool
	// views gives the state of the work, for a gate. note adds a line to the summary.
	views func() []gates.View
	note  func(string)
}

// A mark is a state of the files to go back to. Only the workspace that made it looks inside.
type mark struct {
	tree string
	// kept is how many of the operator's own edits came before it.
	kept int
}

// A whole is all that has changed since the origin.
type whole struct {
	Diff  string   `json:"diff"`
	Files []string `json:"files"`
}

// A change is what an attempt did.
type change struct {
	// Diff is at most one byte longer than maxDiff, which shows that it was cut.
	Diff  string `json:"Diff"`
	Whole whole  `json:"Whole"`
	// tree is the same for two changes that leave the same files.
	tree string
}

// An undone is what an undo leaves.
type undone struct {
	// Kept is the folder with the files that were replaced or removed, if any were.
	Kept  string `json:"Kept"`
	Whole whole  `json:"Whole"`
}

// maxDiff is how much of a diff is journaled and shown. No revision may judge more.
const maxDiff = 100 << 10

func cutDiff(diff string) string {
	if len(diff) <= maxDiff {
		return diff
	}
	wholeLines := strings.LastIndex(diff[:maxDiff], "\n") + 1
	return diff[:wholeLines] + " [the rest is cut]\n"
}

func readHead(ctx context.Context, project repo.View) (string, error) {
	out, _, err := project.Git(ctx, "", 1024, "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(string(out)), err
}

func short(commit string) string { return commit[:min(len(commit), 7)] }

// coded gives a code to an error that has none. A cancellation stays what it is.
func coded(code string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return gates.AsError(err, code)
}
