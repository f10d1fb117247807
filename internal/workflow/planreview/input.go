package planreview

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// MostBytes is the size of the largest plan.
const MostBytes = 1 << 20

// Input is what a round is started with.
type Input struct {
	Plan string `json:"plan"`
	// Name says where the plan came from. File is its path from the session's folder, if it is there.
	Name string `json:"name"`
	File string `json:"file,omitempty"`
	// Thread is the same for all plans that may be rounds of one review.
	Thread string `json:"thread"`
	// Agent names the coding agent whose hook waits for the verdict. Only a person at a terminal may then answer.
	Agent string `json:"agent,omitempty"`
	// Check has the reviewers look before the first gate.
	Check bool `json:"check,omitempty"`
	// Earlier is nil in a first round.
	Earlier *Round `json:"earlier,omitempty"`
	// Unsent is what the operator said in that round, and the plan's author has not heard.
	Unsent gates.Unsent `json:"unsent,omitzero"`
	agent.Grounding
}

// Validate says what is wrong with the input.
func (in Input) Validate() error {
	switch {
	case gates.Letters(in.Plan) == "":
		return errors.New("the plan is empty")
	case len(in.Plan) > MostBytes:
		return fmt.Errorf("the plan is longer than %d MiB", MostBytes>>20)
	}
	return nil
}

// Round returns the number of the round, from 1.
func (in Input) Round() int {
	if in.Earlier == nil {
		return 1
	}
	return in.Earlier.Number + 1
}

// review returns the id of the review that a session with this input belongs to.
func (in Input) review(session string) string {
	if in.Earlier == nil {
		return session
	}
	return in.Earlier.Review
}

// Digest returns the SHA-256 of a plan, in hex.
func Digest(plan string) string {
	sum := sha256.Sum256([]byte(plan))
	return hex.EncodeToString(sum[:])
}

// saidBefore returns the operator's comments in all earlier rounds.
func (in Input) saidBefore() []gates.Comment {
	if in.Earlier == nil {
		return nil
	}
	return slices.Concat(in.Earlier.Before, in.Earlier.Comments)
}

func (in Input) foundBefore() []Finding {
	if in.Earlier == nil {
		return nil
	}
	return in.Earlier.Findings
}

// ResultOf returns the result of a session that has a verdict.
func ResultOf(state gates.State) (Result, bool) {
	var result Result
	if state.Status != gates.Done {
		return result, false
	}
	err := json.Unmarshal(state.Outcome.Result, &result)
	return result, err == nil
}
