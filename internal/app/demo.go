package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"gatehouse/examples"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/internal/app/project"
	"gatehouse/internal/git"
	"gatehouse/store"
)

// A Demo is a workflow on the sample project. It runs on scripted replies unless it is given a model.
type Demo struct {
	Workflow string
	// Dir names a new or empty folder for the project. Without it a temporary one is made.
	Dir string
	// NoRepo keeps the sample's code from the models.
	NoRepo bool
	// Tuning is for the main workflow.
	Tuning Tuning
}

// Demos returns the workflows that the sample project has a task for, the main one first.
func Demos() []string {
	names := []string{MainWorkflow}
	for _, w := range Workflows() {
		if _, ok := examples.Task(w.Name); ok && !slices.Contains(names, w.Name) {
			names = append(names, w.Name)
		}
	}
	return names
}

// Demo copies the sample project to a new git repository, and starts a session there.
func (a *App) Demo(ctx context.Context, demo Demo, settings Settings) (Ending, error) {
	sample, known := examples.Task(demo.Workflow)
	if !known {
		return Ending{}, badUsage("there is no demo of %q; there is one of each of %s", demo.Workflow, strings.Join(Demos(), ", "))
	}
	d := a.newDraft(project.Project{})
	d.demo = true
	d.settings = settings
	d.sight = Sight{NoRepo: demo.NoRepo}
	if err := d.checkDemo(demo); err != nil {
		return Ending{}, err
	}
	if err := d.enterSample(demo); err != nil {
		return Ending{}, err
	}
	task, err := d.taskFrom(sample)
	if err != nil {
		return Ending{}, err
	}
	if tunable, ok := task.(Solution); ok {
		tunable.Tuning = demo.Tuning
		task = tunable
	}
	s, err := d.create(ctx, task)
	if err != nil {
		return Ending{}, err
	}
	if a.caller.Person != nil {
		a.rememberDemo(d.project.Root)
	}
	return a.run(ctx, s)
}

// rememberDemo lets the home screen offer the demo again, and forgets those that are finished or gone.
func (a *App) rememberDemo(root string) {
	left := a.leftovers()
	finished := func(demo string) bool { return demo == root || len(unfinishedIn(demo)) == 0 }
	left.Demos = slices.Insert(slices.DeleteFunc(left.Demos, finished), 0, root)
	a.keep(left)
}

func unfinishedIn(root string) []gates.State {
	states, _ := history.List(store.At(root)) // a temporary folder may be gone
	return history.Unfinished(states)
}

// A DemoSession is in the sample project at Project.
type DemoSession struct {
	gates.State
	Project string
}

// UnfinishedDemos returns the demos that a person started from this project, the latest first.
func (a *App) UnfinishedDemos() []DemoSession {
	var demos []DemoSession
	for _, root := range a.leftovers().Demos {
		for _, state := range unfinishedIn(root) {
			demos = append(demos, DemoSession{State: state, Project: root})
		}
	}
	return demos
}

// ResumeDemo goes on with one of the UnfinishedDemos.
func (a *App) ResumeDemo(ctx context.Context, id string) (Ending, error) {
	demos := a.UnfinishedDemos()
	i := slices.IndexFunc(demos, func(d DemoSession) bool { return d.Session == id })
	if i < 0 {
		return Ending{}, gates.Errorf("session_not_found", "demo %s is finished, or its folder is gone; `gatehouse demo` starts another", id)
	}
	s, err := a.reopen(project.Locate(demos[i].Project, a.caller.Env), id, Settings{}, nil)
	if err != nil {
		return Ending{}, err
	}
	return a.run(ctx, s)
}

// checkDemo finds what it can before there is a folder to leave behind.
func (d *draft) checkDemo(demo Demo) error {
	if _, err := d.app.provide(supply{}, d.settings, true); err != nil {
		return err
	}
	if _, err := (Solution{Tuning: demo.Tuning}).input(d); err != nil {
		return err
	}
	w, err := d.app.workflow(demo.Workflow)
	if err != nil || w.demoNeeds == "" {
		return err
	}
	if _, err := d.app.caller.Env.LookPath(w.demoNeeds); err != nil {
		return badUsage("the sample project's tests need %s; install it", w.demoNeeds)
	}
	return nil
}

func (d *draft) enterSample(demo Demo) error {
	dir, err := d.app.sampleFolder(demo.Dir)
	if err != nil {
		return err
	}
	if err := examples.Copy(dir.path, demo.Workflow); err != nil {
		return cannotCopySample(dir.rename(err))
	}
	d.dir = project.RealPath(dir.path)
	if err := commitSample(git.AsOperator(d.dir, d.app.caller.Env).For(d.id)); err != nil {
		return err
	}
	d.project = project.Locate(d.dir, d.app.caller.Env)
	return nil
}

func cannotCopySample(err error) error {
	return gates.Errorf("write_failed", "cannot copy the sample project: %v", err)
}

func (a *App) sampleFolder(name string) (file, error) {
	if name == "" {
		temp := a.file(cmp.Or(a.caller.Env.Get("TMPDIR"), os.TempDir()))
		dir, err := os.MkdirTemp(temp.path, "gatehouse-demo-")
		if err != nil {
			return file{}, cannotCopySample(temp.rename(err))
		}
		return a.file(dir), nil
	}
	dir := a.file(name)
	entries, err := os.ReadDir(dir.path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && len(entries) == 0:
		return dir, nil
	case errors.Is(err, fs.ErrPermission):
		return file{}, cannotCopySample(dir.rename(err))
	}
	return file{}, badUsage("--dir must be a new or empty folder, and %s is not", name)
}

// commitSample does not depend on the operator's git identity, signing or hooks. The demo works without git too.
func commitSample(g git.Runner) error {
	if !g.Installed() {
		return nil
	}
	if _, err := g.Run("init", "--quiet", "--template="); err != nil {
		return err
	}
	if _, err := g.Run("add", "--all", "--force"); err != nil {
		return err
	}
	_, err := g.With(
		"-c", "user.name=gatehouse demo", "-c", "user.email=demo@gatehouse.invalid",
		"-c", "commit.gpgsign=false", "-c", "core.hooksPath="+os.DevNull,
	).Run("commit", "--quiet", "--message", "Add the sample project")
	return err
}
