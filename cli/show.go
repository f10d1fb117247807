package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/record"
	"gatehouse/render"
	"gatehouse/safetext"
	"gatehouse/store"
	"gatehouse/tui"
)

func (in *invocation) showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show ID|FILE", GroupID: lookGroup, Args: takes(1, 1, "one session id or file"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			ids, _ := in.completeSession(cmd, args, prefix)
			return ids, cobra.ShellCompDirectiveDefault
		},
		Short: "Read a session, a design file or any markdown file",
		Long: "Opens a session or a file in the viewer, with no model. A design file gets the views of its slices.\n" +
			"Piped, it prints plain text.",
		Example: "  gatehouse show 1a2b3c4d\n  gatehouse show Thoughts/retries_DESIGN.md",
		RunE:    func(cmd *cobra.Command, args []string) error { return in.show(cmd.Context(), args[0]) },
	}
}

func (in *invocation) show(ctx context.Context, what string) error {
	header, views, err := in.viewsOf(what)
	switch {
	case err != nil:
		return err
	case in.json:
		printJSON(map[string][]gates.View{"views": views})
	case in.ownsScreen():
		return terminalFailed(tui.ShowCiting(in.terminal(), header, views, in.app.Sources(), ctx.Done()))
	default:
		printViews(views)
	}
	return nil
}

// viewsOf takes hex digits for a session's id, unless a file has that name.
func (in *invocation) viewsOf(what string) (render.Header, []gates.View, error) {
	if _, err := os.Stat(what); err != nil && strings.Trim(what, "0123456789abcdef") == "" {
		state, views, err := history.Views(in.app.Project().Store(), what)
		return render.Header{Workflow: state.Workflow, Title: state.Title, Usage: state.Usage}, views, err
	}
	f, err := store.ReadText(what)
	if err != nil {
		return render.Header{}, nil, err
	}
	header := render.Header{Workflow: "show", Title: filepath.Base(what), Bare: true}
	return header, record.FileViews(header.Title, f.Text), nil
}

func printViews(views []gates.View) {
	for _, v := range views {
		if len(views) > 1 {
			fmt.Printf("== %s ==\n\n", safetext.Line(v.Title))
		}
		fmt.Print(render.Plain(v), "\n\n")
	}
}
