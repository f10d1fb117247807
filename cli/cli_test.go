package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/models"
	"gatehouse/internal/testkit"
)

func TestOnlyTheParsersErrorsAreBadUsageUnasked(t *testing.T) {
	for _, c := range []struct {
		err    error
		parsed bool
		want   string
	}{
		{err: errors.New("unknown flag: --nope"), want: "bad_usage"},
		{err: errors.New("a surprise"), parsed: true, want: "internal_error"},
		{err: badUsage("--gate is missing"), parsed: true, want: "bad_usage"},
		{err: &fs.PathError{Op: "write", Path: "/dev/stdout", Err: fs.ErrClosed}, want: "write_failed"},
		{err: fmt.Errorf("within: %w", &fs.PathError{Op: "lstat", Path: "gone", Err: fs.ErrNotExist}), parsed: true, want: "read_failed"},
		{err: errors.Join(gates.Errorf("session_busy", "busy"), &fs.PathError{Err: fs.ErrClosed}), parsed: true, want: "session_busy"},
	} {
		if got := classify(c.err, c.parsed).Code; got != c.want {
			t.Errorf("%v is %s, want %s", c.err, got, c.want)
		}
	}
}

func TestEveryWorkflowHasACommandThatRunsIt(t *testing.T) {
	commands := new(invocation).rootCommand().Commands()
	for _, w := range app.Workflows() {
		if !slices.ContainsFunc(commands, func(c *cobra.Command) bool { return c.Name() == w.Name && c.GroupID == runGroup }) {
			t.Errorf("%s has no command", w.Name)
		}
	}
}

func TestStartFlags(t *testing.T) {
	is := testkit.T{TB: t}
	var flags startFlags
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.add(set)
	is.Must(set.Parse(strings.Fields("--no-repo --max-calls 1 --checker-model o3 --routine-provider ollama --price a=b=1,2 --budget-tokens 1k")))
	is.Equal(flags.sight, app.Sight{NoRepo: true})
	is.Equal(flags.settings, app.Settings{BudgetTokens: "1k", Models: models.Choice{
		Routine:  models.Endpoint{Provider: "ollama"},
		Checker:  models.Endpoint{Model: "o3"},
		MaxCalls: 1,
		Prices:   models.Prices{"a=b": {Input: 1, Output: 2}},
	}})
}

func TestTuningHoldsOnlyTheNumbersThatAreNamed(t *testing.T) {
	is := testkit.T{TB: t}
	for line, want := range map[string]app.Tuning{
		"":                               {},
		"--rigor minimal --candidates 3": {Rigor: "minimal", Candidates: new(3)},
		"--sonnet 0 --opus 2":            {Routine: new(0), Capable: new(2)},
		"--routine 1 --rounds 0":         {Routine: new(1), Rounds: new(0)},
	} {
		var flags tuningFlags
		set := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.add(set)
		is.Must(set.Parse(strings.Fields(line)))
		got, err := flags.given(set)
		is.Must(err)
		is.Equal(got, want)
	}
}

func TestTheCommandLineBeatsTheInputFile(t *testing.T) {
	is := testkit.T{TB: t}
	input := filepath.Join(t.TempDir(), "input.json")
	is.Must(os.WriteFile(input, []byte(`{"thought_path": "theirs", "sonnet_agents": 2, "opus_agents": 3}`), 0o644))
	task := app.Solution{Thought: "mine", Tuning: app.Tuning{Routine: new(0)}}
	is.Must(fillIn(&task, input))
	is.Equal(task, app.Solution{Thought: "mine", Tuning: app.Tuning{Routine: new(0), Capable: new(3)}})
}

func TestHomeShowsAVerdictInPlaceOfDone(t *testing.T) {
	for verdict, want := range map[string]string{"": "done", "approved": "approved", "rejected": "rejected"} {
		entry := sessionEntry(gates.State{Status: gates.Done, Over: true, Outcome: gates.Outcome{Verdict: verdict}})
		if status := entry.Cells[0]; status != want {
			t.Errorf("with the verdict %q the status is %q, want %q", verdict, status, want)
		}
	}
}
