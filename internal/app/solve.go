package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/history"
	"gatehouse/internal/app/project"
	"gatehouse/internal/nextcommand"
	"gatehouse/internal/shell"
	"gatehouse/safetext"
	"gatehouse/store"
)

// DefaultLimit is the usual Solve.Limit.
const DefaultLimit = 10 * time.Minute

// Solve plans, tries, verifies and backtracks until a command passes.
type Solve struct {
	Objective []string
	Slice     Slice
	// RedLines are the operator's own, so one that starts with "$" is a command.
	RedLines []string
	// Verify is the command that exits 0 once the objective is reached.
	Verify string
	// Budget counts plans, research rounds and alternatives, as PxRxA.
	Budget string
	// Allow holds the starts of commands that may run unasked without a sandbox.
	Allow []string
	// Limit is how long one command may run.
	Limit                               time.Duration
	Confirm, DryRun, Auto, ForceApprove bool
	// Worktree works in a git work tree of its own.
	Worktree bool
}

func (Solve) workflow() string { return "solve" }

func takeSolve(h gates.Handoff, file string) Task {
	return Solve{Objective: wordsOf(h), Slice: Slice{ID: h.Slice, Design: file}, Limit: DefaultLimit}
}

func (t Solve) open(_ context.Context, d *draft) (opening, error) {
	work, err := d.assignment(t.Slice, t.Objective, "the objective")
	if err != nil {
		return opening{}, err
	}
	if err := d.app.needRepository(d.dir); err != nil {
		return opening{}, err
	}
	switch {
	case t.Auto && t.Confirm:
		return opening{}, badUsage("--confirm asks and --auto does not; give one of them")
	case t.DryRun && t.Worktree:
		return opening{}, badUsage("--worktree makes a branch and --dry-run changes nothing; give one of them")
	}
	input, err := t.input(d, work)
	if err != nil {
		return opening{}, err
	}
	o := opening{title: work.task, input: input, grounding: &input.Grounding, source: work.session, slice: work.slice}
	o.claim = func() error {
		d.leaveToSession(input.SliceWarnings)
		return d.readSolves(input)
	}
	if !t.Worktree {
		return o, d.refuseBusyTree(input) // before a person is asked to set up a model
	}
	o.ready = func() error {
		dir, err := d.project.Worktree(d.worktreeTopic(input.Objective), d.id)
		if err != nil {
			return err
		}
		d.dir = dir
		said := len(d.warnings)
		d.warnOfWorktree(work)
		input.SliceWarnings = append(input.SliceWarnings, d.warnings[said:]...)
		d.note = "It works in " + dir + "."
		if d.project.Differs(dir) {
			d.note += " That is an earlier session's work tree, and no longer matches your HEAD."
		}
		return nil
	}
	return o, nil
}

func (a *App) needRepository(dir string) error {
	located := project.Locate(dir, a.caller.Env)
	if located.Refusal != nil || located.InGit {
		return located.Refusal
	}
	return gates.Errorf("not_a_repository", "solve works only in a git repository, where it can tell your files from build output, and %s is not in one; run `git init` there", dir)
}

// Rehearse runs a command as solve would first run its criterion, and says how it went.
// It fails if a session would stop there.
func (a *App) Rehearse(ctx context.Context, command string, limit time.Duration) (string, error) {
	command = strings.TrimSpace(command)
	if command == "" {
		return "", badUsage("--verify needs a command")
	}
	p := a.Project()
	if err := a.needRepository(p.Top); err != nil {
		return "", err
	}
	view, err := a.filter(p, p.Top)
	if err != nil {
		return "", err
	}
	cache, err := p.Store().Folder("cache")
	if err != nil {
		return "", coded("write_failed", err)
	}
	report, err := solve.Rehearse(ctx, solve.Rehearsal{Project: view, Cache: cache, Command: command, Limit: limit})
	return strings.TrimSpace(report + "\n" + a.elsewhere(p.Top, command)), err
}

func (t Solve) input(d *draft, work assignment) (*solve.Input, error) {
	local, err := config.LoadProject(d.project.Top)
	if err != nil {
		return nil, err
	}
	user, err := config.LoadUser(d.app.caller.Env)
	if err != nil {
		return nil, err
	}
	search, err := user.SearchService(d.app.caller.Env)
	if err != nil {
		return nil, err
	}
	budget, warning := solve.ParseBudget(t.Budget)
	input := &solve.Input{
		Objective:     work.task,
		RedLines:      withoutBlanks(asRules(work.policy), asRules(local.RedLines), t.RedLines),
		Verify:        strings.TrimSpace(t.Verify),
		Budget:        budget,
		Allow:         withoutBlanks(t.Allow, user.Allow),
		Limit:         t.Limit,
		Confirm:       t.Confirm,
		DryRun:        t.DryRun,
		Auto:          t.Auto,
		ForceApprove:  t.ForceApprove,
		Web:           search.Provider != "" && !d.demo,
		Design:        work.background,
		Targets:       work.targets,
		Acceptance:    work.acceptance,
		SliceWarnings: work.warnings,
	}
	if next, ok := nextSlice(work.order, work.slice); ok {
		input.NextSlice = next.ID + " (" + strings.TrimRight(next.Label, ".") + ")"
		file := shell.Path(d.app.Shown(filepath.Join(d.dir, work.designFile)))
		input.NextCommand = nextcommand.Line(agent.Grounding{Paths: d.sight.Paths}, "solve", file, "--slice", next.ID)
		if t.Worktree {
			input.NextSlice += ", once you have committed this work and merged its branch"
		}
	}
	input.Warnings = append(input.Warnings, withoutBlanks([]string{warning, d.app.elsewhere(d.dir, input.Verify)})...)
	return input, nil
}

// leaveToSession takes warnings out of the start-up note, which a person would see beside the gate that has them too.
func (d *draft) leaveToSession(warnings []string) {
	if d.app.caller.Person != nil {
		d.warnings = slices.DeleteFunc(d.warnings, func(warning string) bool { return slices.Contains(warnings, warning) })
	}
}

// nextSlice returns the first that can start after the one with an id, if slices are built in the design's order.
func nextSlice(order gates.Plan, id string) (gates.Node, bool) {
	at := slices.IndexFunc(order, func(n gates.Node) bool { return n.ID == id })
	if at < 0 {
		return gates.Node{}, false
	}
	before := order.Before()[id]
	built := func(other string) bool {
		return before[other] || slices.ContainsFunc(order[:at+1], func(n gates.Node) bool { return n.ID == other })
	}
	for _, n := range order[at+1:] {
		waits := slices.ContainsFunc(n.After, func(other string) bool { return !built(other) })
		if !built(n.ID) && !waits {
			return n, true
		}
	}
	return gates.Node{}, false
}

// elsewhere warns an operator who is in a subfolder that a command does not run there. Otherwise it is "".
func (a *App) elsewhere(top, command string) string {
	folder, inside := store.Within(top, a.caller.Dir)
	if !inside || folder == "." || command == "" || strings.HasPrefix(command, "cd ") {
		return ""
	}
	return "Commands run at the top of the repository, and not in " + folder + ". To run the criterion there, start it with `cd " + shell.Quote(folder) + " &&`."
}

// asRules is for red lines from a project's files. Those may have come with a clone, so they are never commands.
func asRules(lines []string) []string {
	var rules []string
	for _, line := range lines {
		rules = append(rules, strings.TrimLeft(safetext.Line(line), "$ "))
	}
	return rules
}

func withoutBlanks(lists ...[]string) []string {
	return slices.DeleteFunc(slices.Concat(lists...), func(text string) bool { return strings.TrimSpace(text) == "" })
}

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

// equipSolve gives a session what only this machine can vouch for.
func equipSolve(s *Session) error {
	if !s.startedHere() {
		return s.untrusted()
	}
	user, err := config.LoadUser(s.app.caller.Env)
	if err != nil {
		return err
	}
	if s.supply.search, err = user.SearchService(s.app.caller.Env); err != nil {
		return err
	}
	s.supply.cache, err = s.project.Store().Folder("cache")
	return coded("write_failed", err)
}

// Solves returns the project's solve sessions, the latest first.
func (a *App) Solves() ([]gates.State, error) { return solvesOf(a.Project()) }

func solvesOf(p project.Project) ([]gates.State, error) {
	states, err := history.List(p.Store())
	return slices.DeleteFunc(states, func(s gates.State) bool { return s.Workflow != Solve{}.workflow() }), err
}
