package app

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"gatehouse/engine/verify"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/models"
)

// A Form holds the answers that start a workflow from the app.
type Form struct {
	gates.Handoff
	// Document, if it is set, names the file that a solution is to start from, and Plan one to review.
	Document, Plan string
	// Rigor is empty for the usual one.
	Rigor verify.Rigor
}

// Take is Start for a task that is plain data.
func (a *App) Take(ctx context.Context, f Form) (Ending, error) {
	d := a.newDraft(a.Project())
	d.chosenRigor = f.Rigor
	s, err := f.create(ctx, d)
	if err != nil {
		return Ending{}, err
	}
	if f.Text != "" {
		a.KeepTask("") // the journal has it now
	}
	return a.run(ctx, s)
}

func (f Form) create(ctx context.Context, d *draft) (*Session, error) {
	if f.Document != "" {
		return d.create(ctx, Solution{From: Document{Name: d.app.typedPath(f.Document)}})
	}
	if f.Plan != "" {
		return d.create(ctx, Review{File: d.app.typedPath(f.Plan)})
	}
	return d.take(ctx, f.Handoff)
}

var errNoPath = errors.New("give the path of a file")

// CheckPlan says why the file could not be reviewed, if it could not.
func (a *App) CheckPlan(name string) error {
	path := a.typedPath(name)
	if path == "" {
		return errNoPath
	}
	_, err := Review{File: path}.input(a.newDraft(a.Project()))
	return err
}

// CheckDocument says why a solution could not start from the file, if it could not.
func (a *App) CheckDocument(name string) error {
	if strings.TrimSpace(name) == "" {
		return errNoPath
	}
	_, _, err := a.newDraft(a.Project()).cutDocument(Document{Name: a.typedPath(name)})
	return err
}

// typedPath does for a path what a shell would have done, had it not been typed into a form.
func (a *App) typedPath(name string) string {
	name = strings.Trim(name, ` '"`)
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		name = filepath.Join(a.caller.Env.Get("HOME"), rest)
	}
	return name
}

// Thoughts returns a choice for each of the project's thought files. Its label is what a Form calls the file.
func (a *App) Thoughts() []gates.Choice { return a.newDraft(a.Project()).thoughts() }

// UsualRigor returns the one that a new session gets unless it is told otherwise.
func (a *App) UsualRigor() (verify.Rigor, error) {
	rigor, _, err := a.newDraft(a.Project()).rigor("")
	return rigor, err
}

// LacksModel reports whether a new session would have to offer set-up.
func (a *App) LacksModel() bool {
	_, err := a.provide(supply{}, Settings{}, false)
	return errors.Is(err, models.ErrNone)
}

// KeptTask returns what was typed for a workflow that never started, or "".
func (a *App) KeptTask() string { return a.leftovers().Task }

// KeepTask saves what is being typed, so that it outlives the process.
func (a *App) KeepTask(text string) {
	left := a.leftovers()
	if left.Task != text {
		left.Task = text
		a.keep(left)
	}
}

func (a *App) leftovers() config.Leftovers { return config.LeftoversOf(a.caller.Env, a.Project().Root) }

func (a *App) keep(left config.Leftovers) {
	_ = left.Save(a.caller.Env, a.Project().Root) // without a home folder, the app only offers less next time
}
