package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"gatehouse/gates"
	"gatehouse/internal/app"
)

func (in *invocation) solutionCommand() *cobra.Command {
	var task app.Solution
	var input string
	var tuning tuningFlags
	var flags startFlags
	cmd := &cobra.Command{
		Use: "solution [FILE | --from DOCUMENT]", GroupID: runGroup, Args: takes(0, 1, "one thought file"),
		Short: "Turn a spec or a thought file into an approved design, cut into slices",
		Long: "A thought file states a problem and its requirements; `gatehouse clarify` writes one with you.\n" +
			"Models draft rival designs for it, and the best is completed and checked.\n" +
			"You approve the design and its slices, which go into NAME_DESIGN.md beside the file.\n" +
			"Without FILE it takes the project's only *_THOUGHT.md, or asks which.\n" +
			"--from takes a PRD, an issue, an RFC or a spec as it is, and makes the thought file from its own words.",
		Example: "  gatehouse solution --from docs/prd.md\n  gh issue view 12 | gatehouse solution --from -\n" +
			"  gatehouse solution Thoughts/retries_THOUGHT.md --base-url http://localhost:8080/v1 --model NAME",
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, file := range args {
				if task.Thought != "" && task.Thought != file {
					return badUsage("FILE and --thought name different files")
				}
				task.Thought = file
			}
			if task.Thought == "-" {
				return badUsage("a thought file cannot come from standard input; `--from -` takes a document from there")
			}
			var err error
			if task.Tuning, err = tuning.given(cmd.Flags()); err != nil {
				return err
			}
			if err := in.readDocument(cmd.Context(), &task.From, cmd.Flags(), input); err != nil {
				return err
			}
			if input != "" {
				if err := fillIn(&task, input); err != nil {
					return err
				}
			}
			return in.start(cmd.Context(), task, flags)
		},
	}
	set := cmd.Flags()
	set.StringVar(&task.Thought, "thought", "", "the thought `FILE`, if it is not given as an argument")
	set.StringVar(&task.From.Name, "from", "", "start from a PRD, an issue, an RFC or a spec in `FILE`, or - for standard input; it is never changed")
	set.StringVar(&input, "input", "", "take the settings from a JSON `FILE`, or - for standard input")
	set.BoolVar(&task.Inline, "inline", false, "write the design file, and print the approved design as JSON")
	set.BoolVar(&task.Standalone, "standalone", false, "print the approved design as JSON, and change none of your files")
	set.BoolVar(&task.Worktree, "worktree", false, "work in the topic's own git worktree")
	set.BoolVar(&task.Fresh, "fresh", false, "do not start from the design that was approved last")
	tuning.add(set)
	flags.add(set)
	return cmd
}

// readDocument takes the document of --from from standard input, if that is where it is.
func (in *invocation) readDocument(ctx context.Context, from *app.Document, set *pflag.FlagSet, input string) error {
	switch {
	case set.Changed("from") && from.Name == "":
		return badUsage("--from needs a file, or - for standard input")
	case strings.HasPrefix(from.Name, "https://") || strings.HasPrefix(from.Name, "http://"):
		return badUsage("--from takes a file and fetches nothing; pipe the text in, as in `gh issue view 12 | gatehouse solution --from -`")
	case from.Name != "-":
		return nil
	case input == "-":
		return badUsage("--from and --input cannot both read standard input")
	}
	text, err := in.readPiped(ctx)
	*from = app.Document{Name: "standard input", Given: true, Text: text}
	return err
}

// tuningFlags are those of solution that demo takes too.
type tuningFlags struct {
	rigor, against               string
	routine, capable, candidates int
	rounds, mend                 int
}

var (
	tuningFlagNames = []string{"rigor", "routine", "capable", "candidates", "rounds", "mend", "against"}
	flagAliases     = map[string]string{"sonnet": "routine", "opus": "capable"}
)

func (f *tuningFlags) add(set *pflag.FlagSet) {
	set.StringVar(&f.rigor, "rigor", "", "how many models draft and check: thorough, standard (default), light or minimal")
	set.IntVar(&f.routine, "routine", 1, "draft `N` rival designs with the routine model (also --sonnet)")
	set.IntVar(&f.capable, "capable", 1, "draft `N` rival designs with the capable model (also --opus)")
	set.IntVar(&f.candidates, "candidates", 0, "draft `N` rival designs in all, half of them with the capable model; overrides the two above")
	set.IntVar(&f.rounds, "rounds", 0, "give the ranking and final checks `N` rounds before asking you (default 2 and 1)")
	set.IntVar(&f.mend, "mend", 1, "have the author mend findings `N` times before asking you; 0 asks first")
	set.StringVar(&f.against, "against", "", "more `TEXT` to hold the ranking and final checks against")
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(flagAliases[name], name))
	})
}

// given leaves out the numbers that the command line does not name.
func (f tuningFlags) given(set *pflag.FlagSet) (app.Tuning, error) {
	if set.Changed("rigor") && f.rigor == "" {
		return app.Tuning{}, badUsage("--rigor needs a value: thorough, standard, light or minimal")
	}
	named := func(flag string, n int) *int {
		if !set.Changed(flag) {
			return nil
		}
		return &n
	}
	return app.Tuning{
		Rigor:      f.rigor,
		Routine:    named("routine", f.routine),
		Capable:    named("capable", f.capable),
		Candidates: named("candidates", f.candidates),
		Rounds:     named("rounds", f.rounds),
		Mend:       named("mend", f.mend),
		Against:    f.against,
	}, nil
}

// fillIn takes from the --input file whatever the command line did not give.
func fillIn(task *app.Solution, input string) error {
	file, err := readArgument(input)
	if err != nil {
		return err
	}
	var contract struct {
		Thought string `json:"thought_path"`
		Routine *int   `json:"sonnet_agents"`
		Capable *int   `json:"opus_agents"`
		Rounds  *int   `json:"rounds"`
		Against string `json:"against_supplement"`
	}
	if err := decodeStrictly(file.Text, &contract); err != nil {
		return gates.Errorf("bad_input", "%s must hold one JSON object with any of thought_path, sonnet_agents, opus_agents, rounds and against_supplement (%v)", input, err)
	}
	task.Thought = cmp.Or(task.Thought, contract.Thought)
	task.Routine = cmp.Or(task.Routine, contract.Routine)
	task.Capable = cmp.Or(task.Capable, contract.Capable)
	task.Rounds = cmp.Or(task.Rounds, contract.Rounds)
	task.Against = cmp.Or(task.Against, contract.Against)
	return nil
}

// decodeStrictly takes one JSON value with no unknown field, and names no Go type in its error.
func decodeStrictly(text string, into any) error {
	d := json.NewDecoder(strings.NewReader(text))
	d.DisallowUnknownFields()
	err := d.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a %s", cmp.Or(wrong.Field, "the whole"), wrong.Value)
	}
	if err == nil && d.More() {
		return errors.New("something follows the object")
	}
	return err
}
