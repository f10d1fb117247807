package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/internal/app"
)

func (in *invocation) demoCommand() *cobra.Command {
	demo := app.Demo{Workflow: app.MainWorkflow}
	var tuning tuningFlags
	var settings app.Settings
	names := app.Demos()
	cmd := &cobra.Command{
		Use: "demo [WORKFLOW]", GroupID: runGroup, Args: takes(0, 1, "one workflow"), ValidArgs: names,
		Short: "Try a workflow on a sample project, with no account",
		Long: "Copies a sample project to a new git repository and runs the real workflow there on scripted\n" +
			"replies. With model flags it runs the same sample on that model.\n\n" +
			"WORKFLOW is one of " + strings.Join(names, ", ") + ". The default is " + app.MainWorkflow + ".",
		Example: "  gatehouse demo\n  gatehouse demo council\n  gatehouse demo --dir try-it --provider ollama --model NAME",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				demo.Workflow = args[0]
			}
			if i := slices.IndexFunc(tuningFlagNames, cmd.Flags().Changed); i >= 0 && demo.Workflow != app.MainWorkflow {
				return badUsage("--%s is for the demo of %s only", tuningFlagNames[i], app.MainWorkflow)
			}
			var err error
			if demo.Tuning, err = tuning.given(cmd.Flags()); err != nil {
				return err
			}
			return in.demo(cmd.Context(), demo, settings)
		},
	}
	set := cmd.Flags()
	set.StringVar(&demo.Dir, "dir", "", "a new or empty `DIR` for the project (default: a temporary folder)")
	set.BoolVar(&demo.NoRepo, "no-repo", false, "keep the sample's code from the models")
	tuning.add(set)
	addSettingsFlags(set, &settings)
	return cmd
}

func (in *invocation) demo(ctx context.Context, demo app.Demo, settings app.Settings) error {
	e, err := in.app.Demo(ctx, demo, settings)
	return in.finish(ctx, e, err)
}
