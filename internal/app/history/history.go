// Package history owns what can be told of sessions without running them: their list,
// the views of one, and its log. It takes hold of no session, and reads any revision.
package history

import (
	"slices"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store"
)

// List returns the sessions, the latest first. One that cannot be read is listed as
// failed, with the reason.
func List(st store.Store) ([]gates.State, error) {
	ids, err := st.Sessions()
	if err != nil {
		return nil, gates.Errorf("file_unreadable", "%v", err)
	}
	states := make([]gates.State, len(ids))
	for i, id := range ids {
		state, err := engine.Glance(st, id)
		if err != nil {
			state = gates.State{Session: id, Status: gates.Failed, Over: true, Err: gates.AsError(err, "journal_damaged")}
		}
		states[i] = state
	}
	slices.SortStableFunc(states, func(a, b gates.State) int { return b.Updated.Compare(a.Updated) })
	return states, nil
}

// Unfinished returns those of the sessions that are not over.
func Unfinished(states []gates.State) []gates.State {
	return slices.DeleteFunc(slices.Clone(states), func(s gates.State) bool { return s.Over })
}

// Standing says what a session waits for, or why it failed.
func Standing(s gates.State) string {
	switch {
	case s.Gate != nil:
		return s.Gate.Title
	case s.Err != nil:
		return s.Err.Message
	case !s.Over && s.Next != nil:
		return "it waits for " + s.Next.Workflow + " session " + s.Next.Session
	case s.Status == gates.Running:
		return "another process is at work on it"
	case s.Status == gates.Interrupted:
		return "ready to resume"
	}
	return s.Outcome.Message
}
