package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/safetext"
)

func (in *invocation) secretsCommand() *cobra.Command {
	var patterns []string
	var allProjects bool
	cmd := &cobra.Command{
		Use: "secrets", GroupID: lookGroup, Args: takes(0, 0, "no argument (a pattern goes after --add, in quotes)"),
		Short: "List what is kept from the models, or add to it",
		Long: "Lists the files that are kept back from the models, each with the reason, and the lines of other\n" +
			"files where a token is blanked. It prints no secret. --add keeps more files back, also from\n" +
			"sessions that are resumed later. A pattern is written as in a .gitignore at the project's top.",
		Example: "  gatehouse secrets\n  gatehouse secrets --add 'fixtures/customers/' --add '*.dump'",
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case cmd.Flags().Changed("add"):
				return in.keepBack(cmd.Context(), patterns, allProjects)
			case allProjects:
				return badUsage("--user says where --add puts a pattern, so it needs --add")
			}
			return in.listSecrets(cmd.Context())
		},
	}
	cmd.Flags().StringArrayVar(&patterns, "add", nil, "keep back the files that match `PATTERN`, by adding it to .gatehouse.toml; repeatable")
	cmd.Flags().BoolVar(&allProjects, "user", false, "add to your own config instead, for all your projects")
	return cmd
}

func (in *invocation) keepBack(ctx context.Context, patterns []string, allProjects bool) error {
	added, err := in.app.KeepBack(ctx, patterns, allProjects)
	if err != nil {
		return err
	}
	hint := ""
	if len(added.Unmatched) > 0 {
		hint = fmt.Sprintf(" No file matches %s yet: a pattern starts at the top of the project, and has forward slashes.",
			strings.Join(added.Unmatched, " or "))
	}
	list := strings.Join(patterns, ", ")
	config := in.app.Shown(added.Config)
	if !added.Changed {
		return in.tell(fmt.Sprintf("%s keeps %s back already.%s", config, list, hint), nil)
	}
	message := fmt.Sprintf("Added %s to keep_back; `gatehouse secrets` lists the files.%s The config is:", list, hint)
	return in.tell(message, []string{config})
}

func (in *invocation) listSecrets(ctx context.Context) error {
	secrets, err := in.app.Secrets(ctx)
	if err != nil {
		return err
	}
	if in.json {
		printJSON(secrets)
		return nil
	}
	return printSecrets(secrets)
}

func printSecrets(s app.Secrets) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Kept back from the models: %s\n", gates.Count(len(s.KeptBack), "file"))
	for _, f := range s.KeptBack {
		fmt.Fprintf(w, "  %s\t%s\n", safetext.Line(f.Path), safetext.Line(f.Why))
	}
	fmt.Fprintf(w, "\nBlanked in the other files: %s\n", gates.Count(len(s.Blanked), "place"))
	for _, b := range s.Blanked {
		fmt.Fprintf(w, "  %s:%d\t%s\n", safetext.Line(b.Path), b.Line, b.Kind)
	}
	if len(s.Ignored) > 0 {
		const mostNamed = 10
		named := strings.Join(s.Ignored[:min(len(s.Ignored), mostNamed)], ", ")
		if more := len(s.Ignored) - mostNamed; more > 0 {
			named += fmt.Sprintf(", and %d more", more)
		}
		fmt.Fprintf(w, "\nIgnored by git, and so not shown either: %s\n", safetext.Line(named))
	}
	if len(s.Patterns) > 0 {
		fmt.Fprintf(w, "\nYour patterns: %s\n", safetext.Line(strings.Join(s.Patterns, ", ")))
	}
	fmt.Fprintln(w, "\nTo keep more back: gatehouse secrets --add PATTERN")
	return w.Flush()
}
