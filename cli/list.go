package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/internal/app/project"
	"gatehouse/safetext"
)

func ago(t time.Time) string {
	switch d := time.Since(t); {
	case t.IsZero():
		return ""
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%dm ago", int(d.Minutes()))
	case d < 24*time.Hour:
		return fmt.Sprintf("%dh ago", int(d.Hours()))
	}
	return t.Local().Format(time.DateOnly)
}

type listEntry struct {
	Session  string       `json:"session"`
	Workflow string       `json:"workflow"`
	Status   gates.Status `json:"status"`
	Title    string       `json:"title"`
	Updated  time.Time    `json:"updated"`
	Error    *string      `json:"error"`
	Message  *string      `json:"message"`
	Usage    gates.Usage  `json:"usage"`
}

func (in *invocation) listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", GroupID: lookGroup, Args: takes(0, 0, "no argument"),
		Short: "List the project's sessions", Example: "  gatehouse list --json",
		RunE: func(*cobra.Command, []string) error { return in.list() },
	}
}

func (in *invocation) list() error {
	states, err := history.List(in.app.Project().Store())
	switch {
	case err != nil:
		return err
	case in.json:
		printJSON(listEntries(states))
		return nil
	case len(states) == 0:
		fmt.Println("This project has no sessions yet. Start with `gatehouse clarify IDEA`, or try `gatehouse demo`.")
	default:
		err = printList(states)
	}
	in.printWaitingPlans(states)
	return err
}

func listEntries(states []gates.State) []listEntry {
	entries := make([]listEntry, len(states))
	for i, s := range states {
		entries[i] = listEntry{
			Session: s.Session, Workflow: s.Workflow, Status: s.Status, Title: s.Title, Updated: s.Updated,
			Message: orNull(history.Standing(s)), Usage: s.Usage,
		}
		if s.Err != nil {
			entries[i].Error = &s.Err.Code
		}
	}
	return entries
}

func printList(states []gates.State) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "SESSION\tWORKFLOW\tTOPIC\tUPDATED\tSTATUS")
	for _, s := range states {
		status := string(s.Status)
		switch {
		case s.Gate != nil:
			status += ": " + s.Gate.Title
		case s.Err != nil:
			status += ": " + s.Err.Code
		case s.Outcome.Verdict != "":
			status += ": " + s.Outcome.Verdict
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n",
			s.Session, safetext.Line(s.Workflow), safetext.Line(s.Title), ago(s.Updated), safetext.Line(status))
	}
	return w.Flush()
}

// completeSession looks at -C itself, since a completion's flags are parsed after begin.
func (in *invocation) completeSession(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
	states, _ := history.List(project.Locate(realPath(in.dir), in.env).Store()) // a completion has no way to say what is wrong
	var ids []string
	for _, s := range states {
		if len(args) == 0 && strings.HasPrefix(s.Session, prefix) {
			ids = append(ids, s.Session+"\t"+safetext.Line(fmt.Sprintf("%s: %s (%s)", s.Workflow, s.Title, s.Status)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
