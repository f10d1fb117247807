package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"gatehouse/internal/app"
	"gatehouse/safetext"
)

func (in *invocation) reviewCommand() *cobra.Command {
	var task app.Review
	var flags startFlags
	cmd := &cobra.Command{
		Use: "review FILE", GroupID: runGroup, Args: takes(1, 1, "one plan, or - for standard input"),
		Short: "Read a plan, comment on it and give a verdict, with no model",
		Long: "Opens any plan or design, with the files and symbols marked that it names and this repository lacks.\n" +
			"You approve it, request changes or reject it, and get feedback that its author can act on.\n" +
			"Run it again on the revised plan, and it opens on what has changed. The file is never written to.",
		Example: "  gatehouse review plan.md\n  gatehouse review plan.md --check\n  gatehouse review plan.md > feedback.md",
		RunE:    func(cmd *cobra.Command, args []string) error { return in.review(cmd.Context(), args[0], task, flags) },
	}
	cmd.Flags().BoolVar(&task.Check, "check", false, "first have models try to break the plan in this code base")
	flags.add(cmd.Flags())
	return cmd
}

func (in *invocation) review(ctx context.Context, plan string, task app.Review, flags startFlags) error {
	if plan == "-" {
		piped, err := in.readPiped(ctx)
		if err != nil {
			return err
		}
		task.Text = piped
	} else {
		task.File = plan
	}
	e, err := in.app.Review(ctx, task, flags.sight, flags.settings)
	// The screens went to the terminal, so a pipe or a file gets the feedback alone.
	if feedback := app.FeedbackOf(e); feedback != "" && !in.headless() && readerOut() != os.Stdout {
		in.print(func() { fmt.Print(safetext.Clean(feedback)) })
	}
	return in.finish(ctx, e, err)
}
