// Package app owns what can be done with sessions: to start one, resume it, answer it,
// rewind it and follow its hand-offs. It has the one list of workflows.
//
// It prints nothing, and takes its folder and its environment as values. Each method
// that runs a session returns an Ending, and an error only if the run was refused or
// could not be carried on: a workflow that fails has an Ending like any other.
package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
	"gatehouse/internal/shell"
	"gatehouse/store"
)

// A Caller says where an App works, and for whom.
type Caller struct {
	// Dir is the folder that relative paths start from. It is absolute, with no link in it.
	Dir string
	// ShellDir is the folder that paths in messages start from.
	ShellDir string
	Env      shell.Env
	// Person is nil when there is nobody to ask. A run then stops at its next gate.
	Person Person
	// Pace is the pause between the pieces of a scripted reply, so that a demo can be watched.
	Pace time.Duration
}

// A Person is a front end with somebody at it.
type Person interface {
	// Attend runs a session and asks its gates, until it ends or the person leaves.
	Attend(ctx context.Context, s *Session) (gates.State, error)
	// Tell says how a session that was attended came out.
	Tell(e Ending)
	// Offer shows a session that has just ended, and has views or offers. It returns the
	// hand-off that the person takes among the offers, or nil.
	Offer(ctx context.Context, e Ending) *gates.Handoff
	// Pick asks a question that belongs to no session. It returns "" if the person leaves it.
	Pick(ctx context.Context, question gates.Gate) (string, error)
	// SetUp is called when a new session has no model. It returns nil once the user's config names one.
	SetUp(ctx context.Context) error
	// AtTerminal is false if the answers come through a pipe.
	AtTerminal() bool
}

// ErrDeclined says that the person left a question, or said no. Nothing was changed.
var ErrDeclined = errors.New("the operator did not go on")

// An App acts on the sessions of one project.
type App struct {
	caller    Caller
	workflows []Workflow
	project   func() project.Project
}

// New reads nothing yet, so it costs a caller nothing that it does not use.
func New(c Caller) *App {
	return &App{
		caller:    c,
		workflows: Workflows(),
		project:   sync.OnceValue(func() project.Project { return project.Locate(c.Dir, c.Env) }),
	}
}

// Project returns the project that the caller's folder is in.
func (a *App) Project() project.Project { return a.project() }

// Shown returns a path as it is reached from the caller's shell.
func (a *App) Shown(path string) string {
	if rel, ok := store.Within(a.caller.ShellDir, path); ok {
		return rel
	}
	return path
}

// Settings are those of every run that may call a model.
type Settings struct {
	Models models.Choice
	// BudgetUSD and BudgetTokens are as typed, so that $5 and 300k work. An empty one leaves the limit as it is.
	BudgetUSD, BudgetTokens string
	// Pause asks a session that exists for a gate at the next point where it can be steered.
	Pause bool
}

// An Ending is where a run came to rest. After a hand-off it is that of the last session.
type Ending struct {
	gates.State
	// Project holds the session, and Dir is the folder that its paths are relative to.
	Project, Dir string
	Demo         bool
	// Note is about this run alone, such as an answer that was not taken.
	Note string
	// Estimates has about what each offered workflow would spend, by its name. Only Offer is given them.
	Estimates map[string]gates.Estimate
	// AfterGitInit holds the offers that were taken out of the outcome's, since they need a git repository.
	AfterGitInit []gates.Offer
	// Sight is what the models could see, which a command for an offer must keep to. Only Offer is given it.
	Sight agent.Grounding
}

// A Refusal is an error with what is known of the session that it concerns.
type Refusal struct {
	Err   error
	State gates.State
}

func (r *Refusal) Error() string { return r.Err.Error() }

func (r *Refusal) Unwrap() error { return r.Err }

// badUsage is for a mistake in what the caller asked for, and never for a failure of the system.
func badUsage(format string, args ...any) error { return gates.Errorf("bad_usage", format, args...) }

// coded gives an error a code, unless it has one.
func coded(code string, err error) error {
	if err == nil {
		return nil
	}
	return gates.AsError(err, code)
}

// pick needs a person.
func (a *App) pick(ctx context.Context, question gates.Gate) (string, error) {
	picked, err := a.caller.Person.Pick(ctx, question)
	if err == nil && picked == "" {
		return "", ErrDeclined
	}
	return picked, err
}
