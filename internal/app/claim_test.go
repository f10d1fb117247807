package app

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/workflow/detail"
	"gatehouse/gates"
)

// A meeting is a task that waits, once it has been opened, until all its rivals have been too.
type meeting struct {
	Task
	opened *sync.WaitGroup
	once   sync.Once
}

func (m *meeting) open(ctx context.Context, d *draft) (opening, error) {
	o, err := m.Task.open(ctx, d)
	m.once.Do(m.opened.Done)
	m.opened.Wait()
	return o, err
}

// createAtOnce returns the sessions that were made, still held, and the refusals.
func (w *world) createAtOnce(tasks ...Task) (made []*Session, refusals []error) {
	var opened sync.WaitGroup
	opened.Add(len(tasks))
	errs := make([]error, len(tasks))
	sessions, err := engine.Parallel(len(tasks), func(i int) (s *Session, _ error) {
		d := w.app().newDraft(w.app().Project())
		d.settings = w.settings()
		s, errs[i] = d.create(w.Context(), &meeting{Task: tasks[i], opened: &opened})
		return s, nil
	})
	w.Must(err)
	for i, s := range sessions {
		if errs[i] != nil {
			refusals = append(refusals, errs[i])
			continue
		}
		made = append(made, s)
		w.Cleanup(func() { w.Must(s.release(nil)) })
	}
	return made, refusals
}

func TestOfSolvesThatStartAtOnceOneGetsTheTree(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	for _, worktree := range []bool{false, true} {
		task := Solve{Objective: []string{"Mend it"}, Limit: DefaultLimit, Worktree: worktree}
		made, refusals := w.createAtOnce(task, task, task)
		w.Equal(len(made), 1)
		for _, err := range refusals {
			w.refused(err, "solve_unfinished", made[0].id)
		}
	}
}

func TestSessionsThatAskForOneWorkTreeAtOnceBothGetIt(t *testing.T) {
	w := newWorld(t)
	w.CommitAll()
	made, refusals := w.createAtOnce(Solution{Worktree: true}, Solution{Worktree: true})
	w.Equal(refusals, []error(nil))
	w.Equal(made[0].dir, made[1].dir)
	w.Equal(strings.Count(w.Git("worktree", "list"), "\n"), 2)
}

func TestDetailsThatStartAtOnceGetFilesOfTheirOwn(t *testing.T) {
	w := newWorld(t)
	one := Detail{Task: []string{"One task"}, Name: "work"}
	another := Detail{Task: []string{"Another task"}, Name: "work"}
	made, _ := w.createAtOnce(one, one, another)
	var names []string
	for _, s := range made {
		var input detail.Input
		w.decode(s.held.Header().Input, &input)
		names = append(names, input.Name())
	}
	slices.Sort(names)
	w.Equal(names, []string{"work", "work-2", "work-3"})
}

func TestCouncilsThatDecideAtOnceGetTwoRecordNumbers(t *testing.T) {
	w := newWorld(t)
	var waiting []Ending
	for _, outcome := range []string{"A status is fresh", "A page is fast"} {
		e := w.start(Council{Outcome: []string{outcome}, Approaches: []string{"Read from Postgres", "Keep a cache"}, Rounds: 2})
		waiting = append(waiting, w.until(e, "council-decision"))
	}
	numbers, err := engine.Parallel(len(waiting), func(i int) (string, error) {
		e, err := w.try(waiting[i], gates.Answer{Choices: []string{"A"}, Text: "it is simpler"})
		number, _, _ := strings.Cut(strings.Join(e.Files, " "), "-")
		return number, err
	})
	w.Must(err)
	slices.Sort(numbers)
	w.Equal(numbers, []string{"docs/decisions/0001", "docs/decisions/0002"})
}
