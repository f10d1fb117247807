package engine

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A run replays until it reaches the last gate that the journal holds. Up to there it
// may do no new work, and whatever does not fit the journal stops it.

// The codes of the refusals that leave the journal as it is, for another version to go on from.
const (
	codeDiverged = "journal_diverged"
	codeTooNew   = "journal_too_new"
)

// begin is asked before any new work.
func (r *Run) begin(key string) error {
	if err := r.woundUp(); err != nil {
		return err
	}
	if r.replaying() {
		return r.diverged(key)
	}
	if err := r.session.fitToGoOn(); err != nil {
		return err
	}
	err := r.ctx.Err()
	if err == nil && r.OnLive != nil {
		r.awake.Do(func() { err = r.OnLive() })
	}
	return err
}

func (r *Run) replaying() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.frontier != ""
}

// reach notes that replay has come to a gate.
func (r *Run) reach(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.frontier == key {
		r.frontier = ""
	}
}

// checkChoices refuses an answer with a choice that is not among those known.
func (r *Run) checkChoices(key string, answer gates.Answer, known []string) error {
	for _, choice := range answer.Choices {
		if !slices.Contains(known, choice) {
			return r.divergedf("is answered %q at the gate %q, where this gatehouse has no such choice", choice, key)
		}
	}
	return nil
}

// UnknownChoice is the error for a choice that a workflow has no case for. Return it
// from the default of a switch, so that such a choice never passes for an approval.
func UnknownChoice(answer gates.Answer) error {
	return gates.Errorf(codeDiverged, "the session is answered %q at gate %s, and this gatehouse has no such choice; %s",
		strings.Join(answer.Choices, ", "), answer.Gate, divergedCure)
}

const divergedCure = "resume it with the gatehouse that started it, or start a new session"

func (r *Run) diverged(key string) error {
	return r.divergedf("does not hold the step %q that came before its last gate, and an old answer never covers new work", key)
}

func (r *Run) divergedf(format string, args ...any) error {
	return gates.Errorf(codeDiverged, "session %s %s; %s", r.session.id, fmt.Sprintf(format, args...), divergedCure)
}
