package app

import (
	"context"
	"errors"
	"fmt"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
	"gatehouse/store"
)

// run takes a session as far as it goes, and then each that the work passes to. With
// an error it returns the ending of the last session that ran, if any did.
func (a *App) run(ctx context.Context, s *Session) (Ending, error) {
	var last Ending
	for s != nil {
		r, err := s.runAndRelease(ctx)
		if err != nil {
			return last, err
		}
		last = r.Ending
		if s, err = s.successor(ctx, r); err != nil {
			return last, err
		}
	}
	return last, nil
}

// A result is how one session's run came out.
type result struct {
	Ending
	// stale is true for a session that had nothing left to do, and only said so again.
	stale bool
	// left is what a hand-off gets of the budget.
	left gates.Budget
}

func (s *Session) runAndRelease(ctx context.Context) (result, error) {
	header := s.held.Header()
	before := s.State()
	if err := s.guard(); err != nil && !before.Over {
		return result{}, s.release(err)
	}
	s.held.EstimateOf = s.estimateOf
	if s.workflow.equip != nil && !before.Over {
		if err := s.workflow.equip(s); err != nil {
			return result{}, s.release(err)
		}
	}
	owesHandoff := before.Next == nil && onward(before, header) != nil
	stale := before.Over && !owesHandoff

	e, err := s.advance(ctx)
	if err != nil {
		return result{}, s.release(err)
	}
	e.Next = s.conclude(ctx, e, stale)
	if e.Next != nil && e.Next.Session == "" {
		e.Next.Session = store.NewID()
		err = s.held.HandOff(*e.Next)
	}
	r := result{Ending: e, stale: stale, left: s.held.Left()}
	if err := s.release(err); err != nil && !interrupted(ctx) {
		return result{}, err
	}
	return r, nil
}

// advance runs the workflow: with the person for as long as they stay, or else to the next gate.
func (s *Session) advance(ctx context.Context) (Ending, error) {
	s.held.Operator = func() string { return project.Operator(s.dir, s.app.caller.Env) }
	person := s.app.caller.Person
	if person == nil {
		return s.advanceAlone(ctx)
	}
	if state := s.State(); state.Over {
		return s.ending(state), nil
	}
	state, err := person.Attend(ctx, s)
	if err != nil && !interrupted(ctx) {
		person.Tell(s.ending(state))
		return Ending{}, err
	}
	return s.ending(state), nil
}

func (s *Session) advanceAlone(ctx context.Context) (Ending, error) {
	live := s.Run(ctx)
	taken, refusal := toNextGate(live, s.answer)
	e := s.ending(live.Stop())
	if refusal != nil {
		return Ending{}, s.refuse(fmt.Errorf("%w\nThe gate is still open, and your text is kept with it", refusal))
	}
	if s.answer == nil || taken || e.Status != gates.Waiting {
		return e, nil
	}
	// An answer that is repeated was taken by an earlier run.
	if onRecord, _ := s.held.Vet(*s.answer); !onRecord {
		e.Err = &gates.Error{Code: "answer_not_taken"}
		e.Note = "The answer was not taken, because the files changed after its gate opened."
	}
	return e, nil
}

// toNextGate gives no answer but the one that it was handed. It reports whether the next gate
// followed from that answer, which the journal cannot always tell: a restart voids it.
func toNextGate(live *engine.Live, answer *gates.Answer) (taken bool, refusal error) {
	given := false
	for events := live.Events(); events != nil; events = live.Events() {
		for _, event := range events {
			opened, ok := event.(gates.Opened)
			switch {
			case !ok:
				continue
			case given:
				return !opened.Untaken, nil
			case answer == nil || answer.Gate != opened.Gate.ID:
				return false, nil
			}
			if err := live.Answer(*answer); err != nil {
				return false, err
			}
			given = true
		}
	}
	return false, nil
}

// conclude tells the person how the session came out, and returns its hand-off or nil.
func (s *Session) conclude(ctx context.Context, e Ending, stale bool) *gates.Handoff {
	next := onward(e.State, s.held.Header())
	person := s.app.caller.Person
	delegated := next != nil && !e.Over
	if person == nil || delegated {
		return next
	}
	person.Tell(e)
	if next != nil || !e.Over || stale || interrupted(ctx) {
		return next
	}
	if len(e.Outcome.Offers) == 0 && !s.hasResultToRead(e) {
		return nil
	}
	e = s.withOffersThatCanStart(e)
	e.Estimates = s.estimateOffers(e.Outcome.Offers)
	return person.Offer(ctx, e)
}

// withOffersThatCanStart drops those that solve would refuse because the repository is kept from
// the models, and sets aside those that it would refuse for want of git.
func (s *Session) withOffersThatCanStart(e Ending) Ending {
	_ = decodeInput(s.held.Header().Input, &e.Sight) // the workflow has run on it
	inGit := project.Locate(e.Dir, s.app.caller.Env).InGit
	offers := e.Outcome.Offers
	e.Outcome.Offers = nil
	for _, offer := range offers {
		builds := offer.Workflow == (Solve{}).workflow()
		switch {
		case builds && e.Sight.NoRepo:
			continue
		case builds && !inGit:
			e.AfterGitInit = append(e.AfterGitInit, offer)
		default:
			e.Outcome.Offers = append(e.Outcome.Offers, offer)
		}
	}
	return e
}

// estimateOffers gives none for scripted replies, which are free.
func (s *Session) estimateOffers(offers []gates.Offer) map[string]gates.Estimate {
	if s.Scripted() {
		return nil
	}
	estimates := map[string]gates.Estimate{}
	for _, offer := range offers {
		if estimate := s.estimateOf(offer.Workflow); estimate != nil {
			estimates[offer.Workflow] = *estimate
		}
	}
	return estimates
}

// hasResultToRead is false if no model was called, since the person then wrote all of it, unless
// it is feedback that they must pass on. It is false too for a result that goes straight back to
// a session or an agent that waits for it.
func (s *Session) hasResultToRead(e Ending) bool {
	isNews := e.Usage.Calls > 0 || hasFeedbackToPassOn(e)
	return len(e.Outcome.Views) > 0 && isNews && !s.parentWaits() && !fromAgent(s.held.Header())
}

// onward returns the hand-off that a session's state calls for, or nil.
func onward(s gates.State, h engine.Header) *gates.Handoff {
	if s.Next != nil || !s.Over {
		return s.Next
	}
	for _, offer := range s.Outcome.Offers {
		if offer.Workflow == h.Then && s.Status == gates.Done {
			return &offer.Handoff
		}
	}
	return s.Outcome.Handoff
}

// successor takes hold of the session to run after this one. It returns nil if there is none.
func (s *Session) successor(ctx context.Context, r result) (*Session, error) {
	// With nobody watching, a session that was stopped starts no paid work.
	stoppedAlone := r.Status == gates.Stopped && s.app.caller.Person == nil
	switch {
	case r.stale || interrupted(ctx):
		return nil, nil
	case r.Next == nil && r.Over && s.parentWaits():
		return s.reopenOther(r.Parent)
	case r.Next == nil:
		return nil, nil
	case stoppedAlone:
		return nil, s.readyChild(ctx, r)
	case s.childExists(r):
		return s.reopenOther(r.Next.Session)
	}
	return s.startChild(ctx, r)
}

// startChild keeps the task of a hand-off that has no model, in a session that is ready to resume.
func (s *Session) startChild(ctx context.Context, r result) (*Session, error) {
	child, err := s.createChild(ctx, r, false)
	lacksModel := models.Missing(err) || errors.Is(err, ErrDeclined)
	if lacksModel && s.readyChild(ctx, r) == nil {
		err = fmt.Errorf("%w\nOnce there is a model, `gatehouse resume %s` starts the %s", err, r.Next.Session, r.Next.Workflow)
	}
	return child, err
}

// interrupted reports whether the operator has asked the process to stop, which is no failure.
func interrupted(ctx context.Context) bool { return ctx.Err() != nil }

// parentWaits reports whether the session that handed over to this one needs its result.
func (s *Session) parentWaits() bool {
	parent, err := engine.Peek(s.project.Store(), s.held.Header().Parent)
	if err != nil || parent.Over {
		return false
	}
	return parent.Next != nil && parent.Next.Session == s.id
}

func (s *Session) reopenOther(id string) (*Session, error) {
	return s.app.reopen(s.project, id, Settings{Models: s.flags}, nil)
}

func (s *Session) childExists(r result) bool {
	_, err := engine.HeaderOf(s.project.Store(), r.Next.Session)
	return err == nil
}

// readyChild leaves the next session ready to resume.
func (s *Session) readyChild(ctx context.Context, r result) error {
	if s.childExists(r) {
		return nil
	}
	child, err := s.createChild(ctx, r, true)
	if err != nil {
		return err
	}
	return child.release(nil)
}

func (s *Session) createChild(ctx context.Context, r result, idle bool) (*Session, error) {
	header := s.held.Header()
	d := &draft{
		app: s.app, id: r.Next.Session, project: s.project, dir: s.dir, demo: header.Demo,
		parent: s.id, supply: supply{memory: s.supply.memory, budget: r.left}, idle: idle,
	}
	// What was kept from the parent's models is kept from the child's.
	if err := decodeInput(header.Input, &d.inherited); err != nil {
		return nil, err
	}
	return d.take(ctx, *r.Next)
}
