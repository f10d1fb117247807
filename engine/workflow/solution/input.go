package solution

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"gatehouse/engine/agent"
	"gatehouse/engine/repo"
	"gatehouse/engine/verify"
	"gatehouse/store/format/thought"
)

// A Surface says where the Alternative goes.
type Surface string

// Record writes the design file, Inline also prints the Alternative, and
// Standalone only prints it.
const (
	Record     Surface = "record"
	Inline     Surface = "inline"
	Standalone Surface = "standalone"
)

// Input is what a session is started with.
type Input struct {
	// Thought is the thought file's path from the session's folder.
	Thought string `json:"thought"`
	// From, if it is set, is the document that the thought file is to be made from. Thought is
	// then the place for it, unless that has been taken.
	From    *repo.Document `json:"from,omitempty"`
	Surface Surface        `json:"surface"`
	// Routine and Capable count the candidates of each tier.
	Routine     int          `json:"routine"`
	Capable     int          `json:"capable"`
	Rigor       verify.Rigor `json:"rigor"`
	RigorOrigin string       `json:"rigor_origin"`
	// Rounds, unless it is 0, is for the ranking check and the final check.
	Rounds int `json:"rounds"`
	// Mend, if it is set, is how often an author mends findings before the operator is asked.
	Mend *int `json:"mend,omitempty"`
	// Against adds to what the ranking check and the final check are held against.
	Against string `json:"against"`
	// Fresh keeps the Alternative in force from the candidates.
	Fresh bool `json:"fresh"`
	agent.Grounding
}

func (in Input) writesFiles() bool { return in.Surface != Standalone }

func (in Input) designStem() string { return thought.Base(in.Thought) + "_DESIGN" }

// DesignPath returns where the record goes: beside the thought file.
func (in Input) DesignPath() string { return path.Join(path.Dir(in.Thought), in.designStem()+".md") }

// Validate says what is wrong with the input for a new session, in terms of the flags.
func (in Input) Validate() error { return in.within(latest()) }

// A storedInput is held to the limits of its session's revision, which a later one may have lowered.
type storedInput struct {
	Input
	rev revision
}

func (in storedInput) Validate() error { return in.within(in.rev) }

func (in Input) within(rev revision) error {
	total := in.Routine + in.Capable
	switch {
	case in.From != nil && !rev.imports:
		return errors.New("a session of this revision cannot start from a document")
	case in.Routine < 0 || in.Capable < 0:
		return errors.New("a number of candidates cannot be negative")
	case total < 1 || total > len(rev.variations):
		return fmt.Errorf("there must be 1 to %d candidates in all, not %d", len(rev.variations), total)
	case in.Rounds < 0 || in.Rounds > rev.rounds.most:
		return fmt.Errorf("--rounds must be 1 to %d, not %d", rev.rounds.most, in.Rounds)
	case in.Mend != nil && (*in.Mend < 0 || *in.Mend > rev.rounds.most):
		return fmt.Errorf("--mend must be 0 to %d, not %d", rev.rounds.most, *in.Mend)
	}
	_, err := verify.ParseRigor(string(in.Rigor))
	return err
}

// against adds the operator's supplement to a check's own text.
func (in Input) against(text string) string {
	if in.Against != "" {
		return text + "; " + in.Against
	}
	return text
}

// mends returns how many come before the operator is asked, in a check that Rounds does not govern.
func (in Input) mends() int {
	if in.Mend == nil {
		return 1
	}
	return *in.Mend
}

// mendsInRounds is mends for a check that Rounds governs, and that has so many by default.
// A mend comes between two rounds, so the lower of the two flags holds.
func (in Input) mendsInRounds(usual int) int {
	between := cmp.Or(in.Rounds, usual) - 1
	if in.Mend == nil {
		return between
	}
	return min(between, *in.Mend)
}
