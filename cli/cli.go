// Package cli owns the command line: flags in, text and exit codes out. It picks a
// front end, and leaves the sessions themselves to internal/app.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/project"
	"gatehouse/internal/shell"
	"gatehouse/plain"
	"gatehouse/tui"
)

// The Makefile reads this line.
const version = "0.2.0"

// An invocation is one run of the program.
type invocation struct {
	json, plain bool
	// dir is the -C flag, and shellDir the folder that the operator's shell is in.
	dir, shellDir string
	env           shell.Env
	// app is nil until the command line has been found in order.
	app *app.App
	// lines is the one reader of standard input, once there is one.
	lines *plain.Prompter
	// window holds the app's screens. What is to be printed while it is open waits in unprinted.
	window    *tui.Window
	unprinted []func()
	interrupt func()
	// comesHome is true while leaving a session leads back to the home screen.
	comesHome bool
	exit      int
}

// Main runs the program, and returns its exit code.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	in := &invocation{shellDir: realPath("."), env: os.Environ(), interrupt: interrupt}
	root := in.rootCommand()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	in.closeWindow()
	if err == nil || errors.Is(err, app.ErrDeclined) {
		return in.exit
	}
	// A bad flag may have stopped the parser before it came to this one.
	in.json = in.json || slices.Contains(args, "--json")
	return in.refuse(cmd, err)
}

func realPath(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return project.RealPath(path)
}

// Commands in runGroup run a workflow, and are headless without a terminal.
const (
	runGroup   = "run"
	lookGroup  = "look"
	setupGroup = "setup"
)

func (in *invocation) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gatehouse",
		Short: "Models draft and check a design, and you decide",
		Long: "Models draft rival designs, independent checkers verify them, and you decide at each gate.\n\n" +
			"New here? `gatehouse demo` runs the main job on scripted replies, with no account,\n" +
			"and `gatehouse setup` chooses your models.",
		Version:           version,
		SilenceUsage:      true,
		SilenceErrors:     true,
		Example:           "  gatehouse          # waiting gates and past sessions\n  gatehouse demo",
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return in.begin(cmd) },
		RunE: func(cmd *cobra.Command, _ []string) error {
			nested := in.env.Get(shell.SessionVariable) != ""
			switch {
			case in.ownsScreen() && !nested:
				return in.homeScreen(cmd.Context())
			case in.headless() && !in.json:
				return cmd.Help()
			}
			if in.prompted() && isTerminal(os.Stdin) && !nested {
				if plan := in.onlyAwaitedPlan(); plan != "" {
					return in.resume(cmd.Context(), plan, app.Settings{})
				}
			}
			return in.list()
		},
	}
	root.SetVersionTemplate("gatehouse {{.Version}}\n")
	root.PersistentFlags().BoolVar(&in.json, "json", false, "run headless, and print JSON")
	root.PersistentFlags().BoolVar(&in.plain, "plain", false, "ask in plain lines, for a screen reader or a dumb terminal")
	root.PersistentFlags().StringVarP(&in.dir, "directory", "C", "", "run as if started in `DIR`")
	root.AddGroup(
		&cobra.Group{ID: runGroup, Title: "Run a workflow:"},
		&cobra.Group{ID: lookGroup, Title: "Look, with no model:"},
		&cobra.Group{ID: setupGroup, Title: "Set up:"},
	)
	cobra.EnableCommandSorting = false
	root.AddCommand(
		in.demoCommand(), in.newCommand(), in.clarifyCommand(), in.solutionCommand(), in.detailCommand(), in.designCommand(),
		in.councilCommand(), in.solveCommand(), in.reviewCommand(), in.resumeCommand(), in.answerCommand(), in.rewindCommand(),
		in.listCommand(), in.showCommand(), in.logCommand(), in.checkCommand(), in.secretsCommand(), in.exportCommand(),
		in.rmCommand(), in.setupCommand(), in.hookCommand(), in.doctorCommand(),
	)
	root.SetCompletionCommandGroupID(setupGroup)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(gatehouse completion bash)"
	}
	return root
}

// demoPace is slow enough to watch.
const demoPace = 30 * time.Millisecond

// begin comes between the parser and a command.
func (in *invocation) begin(cmd *cobra.Command) error {
	if parent := in.env.Get(shell.SessionVariable); parent != "" && cmd.GroupID == runGroup {
		return gates.Errorf("nested_session", "this program was started by gatehouse session %s (%s is set), so it may neither run a workflow nor answer a gate; run it from your own shell", parent, shell.SessionVariable)
	}
	if in.dir != "" {
		if err := os.Chdir(in.dir); err != nil {
			return badUsage("%v", err)
		}
	}
	in.app = in.newApp()
	return nil
}

// newApp has a person if standard input leads to one.
func (in *invocation) newApp() *app.App {
	caller := app.Caller{Dir: realPath("."), ShellDir: in.shellDir, Env: in.env}
	if !in.headless() {
		caller.Person = &person{in: in}
	}
	if in.attended() {
		caller.Pace = demoPace
	}
	return app.New(caller)
}

// takes checks the number of arguments, and names them when it is wrong. A most of -1 is no limit.
func takes(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return badUsage("%s takes %s, and was given %s", cmd.Name(), what, gates.Count(len(args), "argument"))
		}
		return nil
	}
}
