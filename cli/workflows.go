package cli

import (
	"context"

	"github.com/spf13/cobra"

	"gatehouse/internal/app"
	"gatehouse/store/format/madr"
)

func (in *invocation) start(ctx context.Context, task app.Task, f startFlags) error {
	e, err := in.app.Start(ctx, task, f.sight, f.settings)
	return in.finish(ctx, e, err)
}

func (in *invocation) clarifyCommand() *cobra.Command {
	var task app.Clarify
	var flags startFlags
	cmd := &cobra.Command{
		Use: "clarify IDEA | --from FILE", GroupID: runGroup,
		Short: "Turn an idea into a thought file, by a short interview",
		Long: "A model reads the repository, asks only what would change the design, and drafts a thought file.\n" +
			"You edit and accept each part. With --from, IDEA says what is to change in the file.",
		Example: "  gatehouse clarify 'Let customers pause their webhooks' --then solution\n" +
			"  gatehouse clarify --from Thoughts/pause_THOUGHT.md\n  gatehouse clarify --blank 'Pause webhooks'",
		RunE: func(cmd *cobra.Command, args []string) error {
			task.Idea = args
			return in.start(cmd.Context(), task, flags)
		},
	}
	set := cmd.Flags()
	set.StringVar(&task.From, "from", "", "complete or revise this thought `FILE`")
	set.BoolVar(&task.Blank, "blank", false, "write a template to fill in by hand, with no model")
	set.StringVar(&task.Then, "then", "", "go straight on to this `WORKFLOW`: solution")
	flags.add(set)
	return cmd
}

func (in *invocation) detailCommand() *cobra.Command {
	var task app.Detail
	var flags startFlags
	cmd := &cobra.Command{
		Use: "detail TASK | --stage1 FILE", GroupID: runGroup,
		Short: "Research a task, settle its decisions, and write a blueprint",
		Long: "A specialist model studies the task and the repository. You accept or replace its assumptions and\n" +
			"make the real decisions, and it writes a blueprint that is checked against your answers.",
		Example: "  gatehouse detail 'Retry failed webhooks for a day'\n  gatehouse detail --slice S2\n" +
			"  gatehouse detail --stage1 notes/api-stage1.md --gate-only",
		RunE: func(cmd *cobra.Command, args []string) error {
			task.Task = args
			return in.start(cmd.Context(), task, flags)
		},
	}
	set := cmd.Flags()
	set.StringVar(&task.Stage1, "stage1", "", "start from this research `FILE`")
	set.BoolVar(&task.GateOnly, "gate-only", false, "stop once every question is answered, with no blueprint; with --stage1 it needs no model")
	set.StringVar(&task.Decisions, "decisions", "", "the answers' `FILE` (default: NAME-decisions.json beside the research)")
	set.StringVar(&task.Specialist, "specialist", "", "the specialist's `NAME`, or a file with its brief (default "+app.DefaultSpecialist+")")
	set.StringVar(&task.Out, "out", "", "the `DIR` for the research and the answers (default docs/detail)")
	set.StringVar(&task.Name, "name", "", "the `NAME` that the files start with (default: from the task)")
	set.StringVar(&task.Rigor, "rigor", "", "how many models check the blueprint: thorough, standard (default), light or minimal")
	addSliceFlags(set, &task.Slice)
	flags.add(set)
	return cmd
}

func (in *invocation) designCommand() *cobra.Command {
	var task app.Design
	var flags startFlags
	cmd := &cobra.Command{
		Use: "design DESCRIPTION", GroupID: runGroup,
		Short: "Have a design document written and reviewed until no issue is open",
		Long: "A writer and a reviewer take turns at a design document. What they cannot settle comes to you,\n" +
			"with both positions side by side, and so does each open question.",
		Example: "  gatehouse design 'Let customers rotate their signing secret'\n" +
			"  gatehouse design --from notes/draft.md --out docs/design/rotation.md",
		RunE: func(cmd *cobra.Command, args []string) error {
			task.Description = args
			return in.start(cmd.Context(), task, flags)
		},
	}
	set := cmd.Flags()
	set.StringVar(&task.From, "from", "", "start the loop on your own draft in `FILE`, which is left as it is")
	set.StringVar(&task.Out, "out", "", "the new `FILE` for the document (default docs/design/SLUG.md)")
	flags.add(set)
	return cmd
}

func (in *invocation) councilCommand() *cobra.Command {
	var task app.Council
	var flags startFlags
	cmd := &cobra.Command{
		Use: "council OUTCOME --approach TEXT --approach TEXT", GroupID: runGroup,
		Short: "Have models argue between your approaches, and then decide yourself",
		Long: "Each member is a model that judges by one concern, such as performance. They take positions\n" +
			"without seeing each other, and a facilitator has them settle what evidence can.\n" +
			"You see the cost first, and you make the decision. OUTCOME says what will be true, and not how.",
		Example: "  gatehouse council 'Profile reads return in 50 ms' --approach 'Cache them' --approach 'Add an index'",
		RunE: func(cmd *cobra.Command, args []string) error {
			task.Outcome = args
			return in.start(cmd.Context(), task, flags)
		},
	}
	set := cmd.Flags()
	set.StringArrayVar(&task.Approaches, "approach", nil, "one way to reach the outcome, as `TEXT`; give two or more")
	set.StringArrayVar(&task.Lenses, "lens", nil, "the `NAME` of one member's concern, or NAME=BRIEF; repeatable (default performance, maintainability and risk-security)")
	set.IntVar(&task.Rounds, "rounds", app.DefaultRounds, "stop after `N` rounds at most")
	set.StringVar(&task.Plan, "plan", "", "add the decision to this `FILE` (default: a new record under "+madr.Folder+")")
	flags.add(set)
	return cmd
}
