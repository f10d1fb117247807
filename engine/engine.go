// Package engine owns the durable run. A workflow is an ordinary function that
// touches the world only through Step, Call, Ask and Write. Each of them puts its
// result in the journal before it returns, and returns at once when the journal
// already holds its key, so resuming is running the function again.
package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// A Workflow runs from the top each time that a session starts or resumes.
type Workflow func(*Run) (gates.Outcome, error)

// A Run is one pass of a workflow over a session. Steps and calls may run in
// parallel; Ask and Write belong to the workflow's own goroutine.
type Run struct {
	ctx     context.Context
	session *Session
	live    *Live
	watches []Watch
	// OnLive, if it is set, is called once when replay is over, before any new work.
	// OnWait is called whenever a gate starts to wait.
	OnLive func() error
	OnWait func()
	awake  sync.Once
	// Estimator, if it is set, puts on each choice of a gate what it would spend.
	Estimator Estimator
	// OnStep, if it is set, is called once before the first new step. A run that only
	// shows a gate again never calls it.
	OnStep  func(context.Context) error
	stepped sync.Once
	stepErr error
	// ending is true once the workflow has come to its last steps.
	ending atomic.Bool
	// untaken is true from when an answer is turned down until the next gate says so.
	untaken bool
	// keptUpTo is the number of the last record that a restart leaves standing.
	keptUpTo int

	mu sync.Mutex
	// frontier is the key of the last journaled gate until replay reaches it.
	frontier string
	spoiled  []string
}

// Session returns the session's id.
func (r *Run) Session() string { return r.session.id }

// Dir returns the folder that the session's file paths are relative to.
func (r *Run) Dir() string { return r.session.dir }

// Input decodes what the session was started with.
func (r *Run) Input(v interface{ Validate() error }) error {
	if err := json.Unmarshal(r.session.Header().Input, v); err != nil {
		return invalidInput(err)
	}
	if err := v.Validate(); err != nil {
		return invalidInput(err)
	}
	return nil
}

func invalidInput(err error) error {
	return gates.Errorf("journal_damaged", "the session's first record holds no valid input: %v", err)
}

// Usage returns what the session has spent so far. It differs in replay, so use
// it only within a step.
func (r *Run) Usage() gates.Usage {
	return read(r.session, func(l *ledger) gates.Usage { return l.usage })
}

// Stage shows where the workflow is.
func (r *Run) Stage(line gates.Timeline) { r.live.send(line) }

// Show puts views on screen while the work goes on. views is not called before
// replay has passed the last gate.
func (r *Run) Show(views func() []gates.View) {
	if !r.replaying() {
		r.live.send(gates.Board{Views: cleanViews(views())})
	}
}

// Lane shows work that is no model call, such as a command.
func (r *Run) Lane(l gates.Lane) {
	l.Role = safetext.Line(l.Role)
	l.Words = safetext.Line(l.Words)
	l.Problem = safetext.Line(l.Problem)
	l.Output.Tail = safetext.Clean(l.Output.Tail)
	r.live.send(l)
}

// ToolUsed shows in a lane what its model has just done with a tool.
func (r *Run) ToolUsed(lane, what string) {
	if !r.replaying() {
		r.live.send(gates.ToolUsed{Lane: lane, What: safetext.Line(what)})
	}
}

// Folder returns a private folder that lasts as long as the session.
func (r *Run) Folder() string { return r.session.journal.Dir() }

// Comments returns all that the operator has made at this session's gates. It differs
// in replay, so it may go into a prompt or a write, and never pick a branch.
func (r *Run) Comments() []gates.Comment { return read(r.session, (*ledger).comments) }

// Notify shows a result while the work goes on.
func (r *Run) Notify(warning bool, format string, args ...any) {
	r.live.send(gates.Notice{Text: safetext.Line(fmt.Sprintf(format, args...)), Warning: warning})
}

// ErrRestart is what a workflow returns to void the session's steps and answers,
// and be run again.
var ErrRestart = errors.New("restart")
