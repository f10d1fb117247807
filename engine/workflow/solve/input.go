package solve

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/web"
)

// A Budget counts plans, research rounds for a step, and alternatives in a round.
type Budget struct{ P, R, A int }

// Stored inputs are held to these bounds too, so they may widen and never narrow.
var (
	leastBudget = Budget{P: 1, R: 1, A: 2}
	mostBudget  = Budget{P: 10, R: 10, A: 20}
)

var defaultBudget = Budget{P: 3, R: 3, A: 5}

func (b Budget) String() string { return fmt.Sprintf("%dx%dx%d", b.P, b.R, b.A) }

func (b Budget) clamped() Budget {
	return Budget{
		P: min(max(b.P, leastBudget.P), mostBudget.P),
		R: min(max(b.R, leastBudget.R), mostBudget.R),
		A: min(max(b.A, leastBudget.A), mostBudget.A),
	}
}

// ParseBudget never fails. It returns a warning if it had to use another budget.
func ParseBudget(text string) (b Budget, warning string) {
	if text == "" {
		return defaultBudget, ""
	}
	b, ok := readBudget(text)
	if !ok {
		return defaultBudget, fmt.Sprintf("The budget %q is not like %s, so that is used.", text, defaultBudget)
	}
	if used := b.clamped(); used != b {
		return used, fmt.Sprintf("A budget lies between %s and %s, so %s is used.", leastBudget, mostBudget, used)
	}
	return b, ""
}

func readBudget(text string) (b Budget, ok bool) {
	parts := strings.Split(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	counts := []*int{&b.P, &b.R, &b.A}
	if len(parts) != len(counts) {
		return Budget{}, false
	}
	for i, part := range parts {
		n, err := strconv.Atoi(strings.TrimSpace(part))
		// A number that is too long for an int is still a number, and is clamped.
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return Budget{}, false
		}
		*counts[i] = n
	}
	return b, true
}

// Input is what a session is started with.
type Input struct {
	Objective string   `json:"objective"`
	RedLines  []string `json:"red_lines"`
	// Verify is the operator's own criterion.
	Verify string `json:"verify"`
	Budget Budget `json:"budget"`
	// Allow holds the starts of commands that may run unasked without a sandbox.
	Allow        []string      `json:"allow"`
	Limit        time.Duration `json:"command_timeout"`
	Confirm      bool          `json:"confirm"`
	DryRun       bool          `json:"dry_run"`
	Auto         bool          `json:"auto"`
	ForceApprove bool          `json:"force_approve"`
	// Web is true if a search service was set up.
	Web bool `json:"web"`
	// Design is the approved design that the objective is a slice of, and Targets its files.
	Design  string   `json:"design,omitempty"`
	Targets []string `json:"write_targets,omitempty"`
	// Acceptance is the slice's check in the design's words, and SliceWarnings are for the first gate and the summary.
	Acceptance    string   `json:"acceptance,omitempty"`
	SliceWarnings []string `json:"slice_warnings,omitempty"`
	// NextSlice names one that can start once this is built, and NextCommand starts it.
	NextSlice   string `json:"next_slice,omitempty"`
	NextCommand string `json:"next_command,omitempty"`
	// Earlier holds what other sessions in this project have learned.
	Earlier  []string `json:"earlier"`
	Warnings []string `json:"warnings"`
	agent.Grounding
}

// Validate says what is wrong with the input, in terms of the flags.
func (in Input) Validate() error {
	switch {
	case in.Objective == "" || in.Budget != in.Budget.clamped():
		return errors.New("there is no objective, or no budget")
	case in.Limit <= 0:
		return errors.New("--command-timeout must be more than 0")
	case in.NoRepo:
		return errors.New("solve works on the repository, so it has no use for --no-repo")
	}
	return nil
}

// Means are what the workflow gets from this machine, and never from a journal.
type Means struct {
	Models llm.Models
	Search web.Service
	// Cache is a folder for the sandbox's build caches.
	Cache string
}
