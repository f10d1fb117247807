package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/agenthook"
	"gatehouse/internal/app/config"
	"gatehouse/safetext"
)

// A hookEdit is hook install or hook uninstall.
type hookEdit struct {
	in *invocation
	// verb is the command's name, and short its line in the help.
	verb, short string
	workOut     func(agenthook.Agent, agenthook.Site) (agenthook.Change, error)
	// done and needless take the agent's title and the file.
	done, needless  string
	forProject, yes bool
}

// A hookEditResult is the result in the JSON of both commands.
type hookEditResult struct {
	Agent   string   `json:"agent"`
	File    string   `json:"file"`
	Diff    string   `json:"diff"`
	Changed bool     `json:"changed"`
	Notes   []string `json:"notes"`
}

func (in *invocation) hookInstallCommands() []*cobra.Command {
	install := &hookEdit{
		in: in, verb: "install", short: "Add the hook to a coding agent's settings", workOut: agenthook.Agent.Install,
		done: "Installed the hook for %s in %s.", needless: "The hook for %s is in %s already.",
	}
	uninstall := &hookEdit{
		in: in, verb: "uninstall", short: "Take the hook out of a coding agent's settings", workOut: agenthook.Agent.Uninstall,
		done: "Took the hook for %s out of %s.", needless: "There is no hook for %s in %s.",
	}
	return []*cobra.Command{install.command(), uninstall.command()}
}

func (h *hookEdit) command() *cobra.Command {
	var names []string
	for _, agent := range agenthook.Agents() {
		names = append(names, agent.Name)
	}
	either := strings.Join(names, " or ")
	cmd := &cobra.Command{
		Use: h.verb + " AGENT", Args: takes(1, 1, "an agent, "+either), ValidArgs: names,
		Short:   h.short,
		Long:    "AGENT is " + either + ". The change is shown first, and only gatehouse's own entry is touched.",
		Example: "  gatehouse hook " + h.verb + " claude\n  gatehouse hook " + h.verb + " codex --project --yes",
		RunE: func(cmd *cobra.Command, args []string) error {
			agent, ok := agenthook.Named(args[0])
			if !ok {
				return badUsage("%q has no hook; use %s", args[0], either)
			}
			return h.run(cmd.Context(), agent)
		},
	}
	cmd.Flags().BoolVar(&h.forProject, "project", false, "change this project's settings, and not your own")
	cmd.Flags().BoolVarP(&h.yes, "yes", "y", false, "make the change without asking")
	return cmd
}

func (h *hookEdit) run(ctx context.Context, agent agenthook.Agent) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	change, err := h.workOut(agent, agenthook.Site{
		Project: h.in.app.Project().Top, ForProject: h.forProject,
		Program: program, Receipts: config.StateDir(h.in.env, "hook-receipts"), Env: h.in.env,
	})
	if err != nil {
		return err
	}
	result := hookEditResult{Agent: agent.Name, File: change.Path, Diff: change.Diff(), Notes: orEmpty(change.Notes)}
	if result.Diff == "" {
		return h.report(result, fmt.Sprintf(h.needless, agent.Title, change.Path))
	}
	if !h.in.json {
		fmt.Fprintln(h.diffOut(), safetext.Clean(result.Diff))
	}
	switch {
	case h.yes:
	case h.in.headless():
		return h.reportUnconfirmed(result)
	case !h.confirm(ctx, change.Path):
		fmt.Println("Nothing was changed.")
		return nil
	}
	if err := change.Apply(); err != nil {
		return err
	}
	result.Changed = true
	return h.report(result, fmt.Sprintf(h.done, agent.Title, change.Path))
}

// diffOut keeps the diff above the question, if there is to be one.
func (h *hookEdit) diffOut() *os.File {
	if h.yes {
		return os.Stdout
	}
	return readerOut()
}

// confirm asks in lines, because a full screen would hide the diff.
func (h *hookEdit) confirm(ctx context.Context, file string) bool {
	picked := h.in.prompter(ctx).Pick(gates.Gate{
		Title:   "Make this change?",
		Why:     "It is to " + file + ".",
		Choices: []gates.Choice{{ID: "yes", Label: "Yes", Next: "The file is changed as shown above."}, {ID: "no", Label: "No", Next: "Nothing is changed."}},
	})
	if picked == "" {
		h.in.exit = exitInterrupted
	}
	return picked == "yes"
}

func (h *hookEdit) report(result hookEditResult, message string) error {
	if !h.in.json {
		_, err := fmt.Println(safetext.Clean(strings.Join(append([]string{message}, result.Notes...), "\n")))
		return err
	}
	state := gates.State{Status: gates.Done}
	if result.Changed {
		state.Files = []string{result.File}
	}
	return printWithResult(state, result, message)
}

func (h *hookEdit) reportUnconfirmed(result hookEditResult) error {
	refusal := &gates.Error{Code: "confirmation_required", Message: "nothing was changed, because there is no terminal to ask at; --yes makes this change"}
	if !h.in.json {
		return refusal
	}
	h.in.exit = exitUsage
	return printWithResult(gates.State{Status: gates.Failed, Err: refusal}, result, refusal.Message)
}

func printWithResult(state gates.State, result hookEditResult, message string) (err error) {
	state.Outcome.Result, err = json.Marshal(result)
	if err == nil {
		printJSON(newReport(state, message))
	}
	return err
}
