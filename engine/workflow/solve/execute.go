package solve

import (
	"fmt"
	"slices"

	"gatehouse/engine"
	"gatehouse/gates"
)

// execute works through a plan's steps, and then tries the criterion. It never returns goOn.
func (s *session) execute(p *plan) (verdict, error) {
	for st := p.nextStep(); st != nil; st = p.nextStep() {
		if v, err := s.advance(st); err != nil || v != goOn {
			return v, err
		}
	}
	if v, err := s.tryCriterion(fmt.Sprintf("plan/%d/final", p.n)); err != nil || v != goOn {
		return v, err
	}
	if why := s.whyMachineBlocks(); why != "" {
		return s.block(p, why), nil
	}
	p.failure = "every step passed, but the final criterion did not"
	if p.fixedSteps() < len(p.steps) {
		p.failure = "a step was left out, and the final criterion did not pass"
	}
	s.constraints = append(s.constraints, constraint{
		Text:   fmt.Sprintf("Plan %d was not enough: %s.", p.n, p.failure),
		Scope:  globalScope,
		Type:   insufficientSteps,
		Source: fmt.Sprintf("plan-%d", p.n),
	})
	s.run.Notify(true, "Plan %d: %s", p.n, p.failure)
	return planFailed, nil
}

// advance does the next thing for a step: an attempt, a new round of research, or its end.
func (s *session) advance(st *step) (verdict, error) {
	if next := slices.IndexFunc(st.round(), (*alternative).untried); next >= 0 {
		return s.tryNext(st, next)
	}
	tried := s.attemptsAt(st)
	switch {
	case len(st.rounds) == 0: // its obvious fix has failed
		return goOn, s.backtrack(st)
	case allRefused(tried):
		s.leaveOut(st, "each alternative needed a change that was not approved")
		return goOn, nil
	case len(st.rounds) == 1 && len(st.round()) == 0 && len(tried) == 0:
		st.end(notRun, "no alternatives were found")
		return goOn, nil
	case len(st.rounds) < s.input.Budget.R:
		return goOn, s.backtrack(st)
	default:
		st.end(failed, fmt.Sprintf("%s in %s failed", gates.Count(len(tried), "attempt"), gates.Count(len(st.rounds), "round")))
		return s.giveUp(st.plan, fmt.Sprintf("step %d has no alternative left", st.n)), nil
	}
}

func allRefused(tried []*attempt) bool {
	return len(tried) > 0 && !slices.ContainsFunc(tried, func(a *attempt) bool { return !a.refused })
}

// tryNext tries an alternative of the latest round, unless the operator has paused or refuses the step.
func (s *session) tryNext(st *step, index int) (verdict, error) {
	s.pauses++
	key := fmt.Sprintf("pause/%d", s.pauses)
	paused, err := engine.Paused(s.run, key)
	if err != nil {
		return goOn, err
	}
	if paused {
		// What is next is worked out again afterwards, since the operator may reopen an earlier step.
		return s.steer(key)
	}
	if st.Irreversible != "" && len(s.attemptsAt(st)) == 0 {
		allowed, v, err := s.approve(st.key()+"/approval", request{
			what:    fmt.Sprintf("step %d", st.n),
			told:    "the step: " + st.Description,
			view:    gates.Markdown("step", "Step", st.detail()),
			risk:    risk{why: "It cannot be undone: " + st.Irreversible, critical: true},
			subject: fmt.Sprintf("%q", []string{st.Description, st.Irreversible}),
		})
		if err != nil {
			return goOn, err
		}
		if !allowed {
			s.leaveOut(st, "it cannot be undone, and was not approved")
			return v, nil
		}
	}
	return s.try(st, index)
}

// steer lets in an operator who has paused.
func (s *session) steer(key string) (verdict, error) {
	answer, err := s.ask(key+"/gate", gates.Gate{
		Kind:  "paused",
		Title: "Go on?",
		Why:   "You paused it. No attempt is under way.",
		Choices: []gates.Choice{
			{ID: gates.Continue, Label: "Go on", Next: "The next alternative is tried."},
			s.changeLinesChoice(),
			stopChoice,
			abortChoice,
		},
	})
	if err != nil {
		return goOn, err
	}
	switch answer.Choice() {
	case gates.Continue:
		return goOn, nil
	case changeRedLines:
		return s.changeLines(key, answer.Text)
	case stop:
		return stopped, nil
	case abort:
		return aborted, nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

// backtrack researches a step in the light of its failures.
func (s *session) backtrack(st *step) error {
	if len(st.rounds) == 0 {
		s.enter(researching)
	} else {
		s.enter(backtracking)
	}
	if err := s.reread(st.nextRoundKey()); err != nil {
		return err
	}
	found, err := s.research(st)
	if err != nil {
		return err
	}
	s.addRound(st, found)
	return nil
}

// leaveOut ends a step that did not get the approval that it needs.
func (s *session) leaveOut(st *step, why string) {
	if s.input.Auto {
		st.end(awaitsYou, why)
	} else {
		st.end(notRun, why)
	}
}

func (s *session) giveUp(p *plan, why string) verdict {
	p.failure = why
	s.run.Notify(true, "Plan %d is given up: %s", p.n, why)
	return planFailed
}
