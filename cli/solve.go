package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/history"
	"gatehouse/render"
)

type solveFlags struct {
	startFlags
	task                  app.Solve
	resume, status, clean bool
}

func (in *invocation) solveCommand() *cobra.Command {
	var f solveFlags
	cmd := &cobra.Command{
		Use: "solve OBJECTIVE", GroupID: runGroup,
		Short: "Plan, try, verify and backtrack until a command passes",
		Long: "Models edit a private copy of your files and run commands on it in a sandbox, while you keep working.\n" +
			"An attempt that fails its check, or breaks a rule (a red line), is undone. What stands is applied to your\n" +
			"work tree at the end. Nothing is staged or committed. With no sandbox, the work is done in your own tree.",
		Example: "  gatehouse solve 'Make the import tests pass' --verify 'pytest tests/test_import.py' --red-line 'Add no dependency'\n" +
			"  gatehouse solve --slice S1 --worktree",
		RunE: func(cmd *cobra.Command, args []string) error {
			f.task.Objective = args
			return in.solve(cmd.Context(), f)
		},
	}
	set := cmd.Flags()
	set.StringArrayVar(&f.task.RedLines, "red-line", nil, "a rule that no change may break, as `TEXT`, or as '$ COMMAND' that must exit 0; repeatable")
	set.StringVar(&f.task.Verify, "verify", "", "the `COMMAND` that exits 0 once the objective is reached (default: inferred, or proposed from a slice's acceptance check)")
	set.StringVar(&f.task.Budget, "budget", "", "`PxRxA` allows P plans, R rounds of research for a step, and A attempts in a round (default 3x3x5)")
	set.BoolVar(&f.task.Confirm, "confirm", false, "ask before carrying out each plan, and let you edit it")
	set.BoolVar(&f.task.DryRun, "dry-run", false, "plan and research, and change nothing")
	set.BoolVar(&f.task.Auto, "auto", false, "skip and list whatever needs approval, and do not ask when every plan fails")
	set.BoolVar(&f.task.ForceApprove, "force-approve", false, "apply edits that need approval, but not to secrets or what cannot be undone; it approves no command")
	set.BoolVar(&f.task.Worktree, "worktree", false, "work in a git worktree of its own, which starts from HEAD")
	set.BoolVar(&f.resume, "resume", false, "go on with the unfinished session")
	set.BoolVar(&f.status, "status", false, "show where the latest session stands")
	set.BoolVar(&f.clean, "clean", false, "end the unfinished session first; the steps that passed stay")
	set.StringArrayVar(&f.task.Allow, "allow", nil, "without a sandbox, run commands that start with these `WORDS` unasked; repeatable")
	set.DurationVar(&f.task.Limit, "command-timeout", app.DefaultLimit, "kill a command after this `DURATION`")
	addSliceFlags(set, &f.task.Slice)
	f.add(set)
	return cmd
}

func (in *invocation) solve(ctx context.Context, f solveFlags) error {
	all, err := in.app.Solves()
	if err != nil {
		return err
	}
	unfinished := history.Unfinished(all)
	tasked := len(f.task.Objective) > 0 || f.task.Slice.ID != ""
	goOn := len(unfinished) > 0 && (f.resume || !tasked)
	switch {
	case f.clean && (f.resume || f.status):
		return badUsage("--clean discards the session that --resume and --status are about; give one of them")
	case f.clean:
		if cleared, err := in.clean(ctx, f.settings, tasked); err != nil || !cleared || !tasked {
			return err
		}
	case f.status && len(all) == 0:
		return gates.Errorf("session_not_found", "%s has no solve session", in.app.Project().Root)
	case f.status:
		return in.showStatus(slices.Concat(unfinished, all)[0].Session, "")
	case goOn && f.resume && f.task.DryRun:
		return in.showStatus(unfinished[0].Session, "With --dry-run, --resume only shows the session.")
	case goOn:
		return in.resume(ctx, unfinished[0].Session, f.settings)
	case f.resume && !tasked:
		return gates.Errorf("session_not_found", "%s has no unfinished solve session; give an objective to start one", in.app.Project().Root)
	case f.resume:
		in.warn("there is no unfinished solve session, so this starts afresh")
	}
	return in.start(ctx, f.task, f.startFlags)
}

// clean discards the unfinished sessions, and reports whether the way is clear for a new one.
// It is not while a session waits to be told whose version of a file stays.
func (in *invocation) clean(ctx context.Context, settings app.Settings, tasked bool) (cleared bool, err error) {
	d, err := in.app.DiscardSolves(ctx)
	switch {
	case err != nil:
		return false, err
	case d.Waiting != "":
		e, err := in.app.Resume(ctx, d.Waiting, settings)
		if err == nil && e.Over && tasked {
			return in.clean(ctx, settings, tasked)
		}
		return false, in.finish(ctx, e, err)
	case tasked:
		in.warn(d.Message)
		return true, nil
	}
	return true, in.tell(d.Message, nil)
}

// showStatus prints where a session stands without running it.
func (in *invocation) showStatus(id, note string) error {
	e, err := in.app.Peek(id)
	if err != nil {
		return err
	}
	e.Note = note
	if in.headless() {
		in.printReport(e)
		return nil
	}
	in.printSummary(e, render.Theme{})
	if e.Gate != nil {
		printViews(slices.DeleteFunc(e.Gate.Views, func(v gates.View) bool { return v.ID != "tree" }))
	}
	return nil
}
