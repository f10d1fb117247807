package planreview

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine/agent"
	"gatehouse/gates"
	"gatehouse/safetext"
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

// A Round is what the next round is told of one.
type Round struct {
	// Review is the id of the first round's session.
	Review string `json:"review"`
	Number int    `json:"number"`
	// Plan is as it was shown.
	Plan string `json:"plan"`
	// Verdict is "" for a round that had none.
	Verdict  Verdict         `json:"verdict,omitempty"`
	Comments []gates.Comment `json:"comments,omitempty"`
	// Before is what the operator said in the rounds before it.
	Before []gates.Comment `json:"before,omitempty"`
	// Findings are those of all rounds so far, kept or dropped.
	Findings []Finding `json:"findings,omitempty"`
}

// RoundOf sums up a session, finished or not, from its input and where it stands.
func RoundOf(in Input, state gates.State) Round {
	round := Round{Review: in.review(state.Session), Number: in.Round(), Plan: safetext.Visible(in.Plan)}
	views := state.Outcome.Views
	if state.Gate != nil {
		views = state.Gate.Views
	}
	if at := slices.IndexFunc(views, func(v gates.View) bool { return v.ID == PlanView }); at >= 0 {
		round.Plan = views[at].Text
	}
	findings := droppedIn(views)
	if result, ok := ResultOf(state); ok {
		round.Verdict = result.Verdict
		round.Comments = result.asComments()
		findings = slices.Concat(result.Findings, result.Dropped)
	}
	round.Before = in.saidBefore()
	round.Findings = slices.Concat(in.foundBefore(), findings)
	return round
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

// AsUnsent returns what was said in the round, ready to be sent again.
func (r Round) AsUnsent() gates.Unsent {
	unsent := gates.Unsent{Choice: requestChanges}
	for _, c := range r.Comments {
		if c.View == "" {
			unsent.Text = c.Text
		} else {
			unsent.Comments = append(unsent.Comments, c)
		}
	}
	return unsent
}

// Showed reports whether a plan is the round's own.
func (r Round) Showed(plan string) bool { return r.Plan == safetext.Visible(plan) }

// unheeded counts the passages that were commented on in the round, and those that a later plan still has.
func (r Round) unheeded(plan string) (unchanged, all int) {
	if len(r.Comments) == 0 {
		return 0, 0
	}
	index := newIndex(r.Plan)
	now := gates.Letters(plan)
	seen := map[Place]bool{}
	for _, c := range r.Comments {
		place := index.find(c.Quote, c.Nth)
		if place.Line == 0 || seen[place] {
			continue
		}
		seen[place] = true
		if strings.Contains(now, index.lettersAt(place)) {
			unchanged++
		}
	}
	return unchanged, len(seen)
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
