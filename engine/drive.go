package engine

import (
	"context"
	"errors"

	"gatehouse/gates"
	"gatehouse/safetext"
)

// firstStep is the number of the record after the header, from which a restart voids all.
const firstStep = 2

// drive runs the workflow until it ends, waits, fails or is stopped, and returns where that leaves the session.
func (l *Live) drive(ctx context.Context, workflow Workflow) gates.State {
	s := l.session
	if err := s.clearUp(ctx); err != nil {
		return s.halt(ctx, err, nil)
	}
	for !s.State().Over {
		r := &Run{ctx: ctx, session: s, live: l, frontier: read(s, (*ledger).frontier).key}
		err := r.pass(workflow)
		switch {
		case errors.Is(err, ErrRestart):
			err = s.append(voidRecord, "", voidData{From: max(firstStep, r.keptUpTo+1)})
		case errors.Is(err, errOverBudget):
			err = r.askBudget()
		}
		if err != nil {
			return s.halt(ctx, err, r.spoiled)
		}
	}
	return s.State()
}

// Checkpoint is a step that a restart goes back to, and no further. The work before it stands.
func Checkpoint(r *Run, key string) error {
	_, err := Step(r, key, func(context.Context) (struct{}, error) { return struct{}{}, nil })
	r.keptUpTo = read(r.session, func(l *ledger) int { return l.steps[key].seq })
	return err
}

// clearUp deals with what the last run left: its failure, and a rewind that it did not finish.
func (s *Session) clearUp(ctx context.Context) error {
	if state := s.State(); state.Status == gates.Failed && !state.Over {
		if err := s.append(retryRecord, "", struct{}{}); err != nil {
			return err
		}
	}
	_, err := s.undoWrites(ctx)
	return err
}

// pass runs the workflow once from the top, and journals its ending.
func (r *Run) pass(workflow Workflow) (err error) {
	defer catch(&err)
	outcome, err := workflow(r)
	if err != nil {
		return err
	}
	if r.frontier != "" {
		return r.diverged(r.frontier)
	}
	outcome.Message = safetext.Clean(outcome.Message)
	outcome.Summary = safetext.Clean(outcome.Summary + commentsSection(r.Comments()))
	outcome.Views = cleanViews(outcome.Views)
	return r.session.append(endRecord, "", outcome)
}

// halt returns the state that an error leaves. A hand-off and a quit are no failures.
func (s *Session) halt(ctx context.Context, err error, spoiled []string) gates.State {
	quit := ctx.Err() != nil && errors.Is(err, ctx.Err())
	if quit || errors.Is(err, errHandedOff) {
		return s.State()
	}
	failure := gates.AsError(err, "internal_error")
	failure.Message = safetext.Clean(failure.Message)
	if failure.Code != codeDiverged && failure.Code != codeTooNew {
		// If this cannot be written either, the failure in hand is the one to report.
		_ = s.append(failRecord, "", failData{Error: *failure, Spoiled: spoiled})
	}
	state := s.State()
	state.Status = gates.Failed
	state.Gate = nil
	state.Err = failure
	return state
}
