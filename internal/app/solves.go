package app

import (
	"slices"

	"gatehouse/engine"
	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/internal/app/project"
)

const (
	maxSolvesRead = 20
	maxLessons    = 30
)

// readSolves gathers earlier lessons, and refuses a tree that another session is at work on.
func (d *draft) readSolves(input *solve.Input) error {
	if err := d.refuseBusyTree(input); err != nil {
		return err
	}
	all, err := solvesOf(d.project)
	if err != nil {
		return err
	}
	for _, s := range all[:min(len(all), maxSolvesRead)] {
		whole, _ := engine.Peek(d.project.Store(), s.Session) // one that cannot be read has no lesson
		for _, lesson := range solve.Lessons(whole.Outcome) {
			if !slices.Contains(input.Earlier, lesson) && len(input.Earlier) < maxLessons {
				input.Earlier = append(input.Earlier, lesson)
			}
		}
	}
	return nil
}

func (d *draft) refuseBusyTree(input *solve.Input) error {
	if input.DryRun {
		return nil
	}
	rivals, err := d.unfinishedHere(Solve{}.workflow())
	if err != nil || len(rivals) == 0 {
		return err
	}
	return gates.Errorf("solve_unfinished", "session %s is still at work on this tree (%s); go on with `gatehouse solve --resume`, or discard it with --clean", rivals[0].Session, rivals[0].Title)
}

// Solves returns the project's solve sessions, the latest first.
func (a *App) Solves() ([]gates.State, error) { return solvesOf(a.Project()) }

func solvesOf(p project.Project) ([]gates.State, error) {
	states, err := history.List(p.Store())
	return slices.DeleteFunc(states, func(s gates.State) bool { return s.Workflow != Solve{}.workflow() }), err
}
