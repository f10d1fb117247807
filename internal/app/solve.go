package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatehouse/engine/agent"
	"gatehouse/engine/workflow/solve"
	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/app/project"
	"gatehouse/internal/nextcommand"
	"gatehouse/internal/shell"
	"gatehouse/internal/slug"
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
		added := d.warnOfWorktree(work)
		input.SliceWarnings = append(input.SliceWarnings, added...)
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

// worktreeTopic names a solve's work tree. Objectives that start alike must not share one, so a
// name that ends early at a phrase gets a few digits. One that 0.1.0 made keeps its name.
func (d *draft) worktreeTopic(objective string) string {
	const prefix, digits = "solve-", 4
	old := prefix + slug.Of010(objective)
	name := prefix + slug.Of(objective)
	if name == old || d.project.HasBranchFor(old) {
		return old
	}
	return name + "-" + store.Digest(old)[:digits]
}
