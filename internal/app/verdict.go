package app

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/workflow/planreview"
	"gatehouse/store"
)

// A Verdict is what an agent is to be told. The zero one stops it.
type Verdict struct {
	Course Course
	// Feedback is "" for an approval with no remarks.
	Feedback string
}

// A Course is what an agent is to do about its plan.
type Course int

// Every course.
const (
	Halt Course = iota
	Revise
	Proceed
)

// pollTime is how often a hook looks for its verdict.
const pollTime = 100 * time.Millisecond

// Await waits for the stored verdict. Feedback of more than most bytes goes into a file, which it then names.
func (s *Submitted) Await(ctx context.Context, most int) (Verdict, error) {
	for {
		state, err := s.standing(ctx)
		if err != nil {
			return Verdict{}, err
		}
		if state.Over {
			return s.verdict(state, most)
		}
		if !s.sign.Raised() { // the other hook may have gone
			s.sign = s.box.Await(s.ticket.Session)
		}
		select {
		case <-ctx.Done():
			return Verdict{}, ctx.Err()
		case <-time.After(pollTime):
		}
	}
}

// standing reads the whole journal only if that may hold a verdict.
func (s *Submitted) standing(ctx context.Context) (gates.State, error) {
	state, err := glance(s.ticket)
	if err != nil || state.Status == gates.Waiting || state.Status == gates.Running {
		return state, err
	}
	return s.app.recordVerdict(ctx, s.app.Project(), s.ticket.Session)
}

func (s *Submitted) verdict(state gates.State, most int) (Verdict, error) {
	result, decided := planreview.ResultOf(state)
	if !decided {
		return Verdict{}, fmt.Errorf("the review ended with no verdict (%s)", state.Outcome.Message)
	}
	v := Verdict{Course: Halt, Feedback: result.Feedback}
	switch result.Verdict {
	case planreview.ChangesRequested:
		v.Course = Revise
	case planreview.Approved:
		if !s.approves(result.Approval) {
			return Verdict{}, fmt.Errorf("session %s holds no approval of this very plan that was given at a terminal", state.Session)
		}
		v.Course = Proceed
		if !result.HasRemarks() {
			v.Feedback = ""
		}
	}
	var err error
	v.Feedback, err = s.within(most, v.Feedback)
	return v, err
}

// approves is the one test that lets an agent go on. The ending alone is not taken at its word:
// the journal must hold the answer too.
func (s *Submitted) approves(approval *planreview.Approval) bool {
	if approval == nil || approval.PlanDigest != s.ticket.PlanDigest {
		return false
	}
	return planreview.ApprovedAtTerminal(engine.AnsweredIn(store.At(s.ticket.Project), s.ticket.Session), approval.Seen)
}

// within keeps an agent from cutting the feedback short unannounced.
func (s *Submitted) within(most int, feedback string) (string, error) {
	if len(feedback) <= most {
		return feedback, nil
	}
	dir, err := store.At(s.ticket.Project).Dir(s.ticket.Session)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "feedback.md")
	if err := store.WriteFile(path, []byte(feedback), 0o600); err != nil {
		return "", coded("write_failed", err)
	}
	rest := "…\n\nThis feedback is cut short here. Read all of it in " + path + " before you go on.\n"
	room := max(most-len(rest), 0)
	return strings.ToValidUTF8(feedback[:room], "") + rest, nil
}

// Heard says that the agent has been given the verdict. The same plan then needs a new one.
func (s *Submitted) Heard() { s.box.Heard(s.ticket) }
