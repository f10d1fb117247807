package solution

import (
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/gates"
)

// assumptions returns those of the draft and of its slices.
func (s *session) assumptions() []string {
	return slices.Concat(s.draft.Design.assumptions(), s.plan.Assumptions)
}

// settleAssumptions has the operator rule on each assumption that is new. Conflicts come
// first, so that a session which stops at one leaves the thought file as it was.
func (s *session) settleAssumptions() (verdict, error) {
	s.stage(assumptionsStage)
	key := s.round.slicesKey()
	sorted, err := s.triage(key + "/triage")
	if err != nil {
		return goOn, err
	}
	for _, a := range sorted.conflicts() {
		v, err := s.settleConflict(key+"/conflict/"+a.ID, a)
		if err != nil || v != goOn {
			return v, err
		}
	}
	open := sorted.open()
	if len(open) == 0 {
		return goOn, nil
	}
	confirmed, err := s.confirm(key+"/assumptions", s.assumptionsGate(open), open)
	if err != nil {
		return goOn, err
	}
	s.rulings = append(s.rulings, confirmed...)
	if err := s.appendAnswers(key+"/answers", confirmed); err != nil {
		return goOn, err
	}
	return s.offerSendBack(key+"/replacements", confirmed.with(replaced))
}

func (s *session) settleConflict(key string, a assumption) (verdict, error) {
	r := ruling{assumption: a, locked: s.checklist().get(a.Conflict)}
	if s.rulings.count(lockedConflict) == s.rev.maxConflicts {
		s.ending = s.limitEnding(r)
		return fieldsNeedWork, nil
	}
	answer, err := engine.Ask(s.run, key, s.conflictGate(r))
	if err != nil {
		return goOn, err
	}
	r.answer = answer
	switch answer.Choice() {
	case revise:
		s.ending = s.reviseEnding(r)
		return fieldsNeedWork, nil
	case reject:
		r.outcome = rejected
	case override:
		r.outcome = overridden
	default:
		return goOn, engine.UnknownChoice(answer)
	}
	s.rulings = append(s.rulings, r)
	return goOn, nil
}

// confirm has the operator keep or replace each assumption.
func (s *session) confirm(key string, gate gates.Gate, open []assumption) (rulings, error) {
	answer, err := engine.Ask(s.run, key, gate)
	if err != nil {
		return nil, err
	}
	switch answer.Choice() {
	case acceptAll:
		return keepAll(open, answer), nil
	case reviewEach:
		return s.reviewSome(key, open)
	default:
		return nil, engine.UnknownChoice(answer)
	}
}

func keepAll(open []assumption, answer gates.Answer) rulings {
	var all rulings
	for _, a := range open {
		all = append(all, ruling{assumption: a, outcome: kept, answer: answer})
	}
	return all
}

// reviewSome asks about each assumption that the operator picks, and keeps the rest.
func (s *session) reviewSome(key string, open []assumption) (rulings, error) {
	picked, err := engine.Ask(s.run, key+"/pick", pickGate(open))
	if err != nil {
		return nil, err
	}
	all := keepAll(open, picked)
	asked := 0
	for i, a := range open {
		if !slices.Contains(picked.Choices, a.ID) {
			continue
		}
		asked++
		answer, err := engine.Ask(s.run, key+"/"+a.ID, assumptionGate(a, asked, len(picked.Choices)))
		if err != nil {
			return nil, err
		}
		if all[i], err = a.ruled(answer); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (a assumption) ruled(answer gates.Answer) (ruling, error) {
	switch answer.Choice() {
	case keep:
		return ruling{assumption: a, outcome: kept, answer: answer}, nil
	case gates.Other:
		return ruling{assumption: a, outcome: replaced, answer: answer}, nil
	}
	for i, o := range a.Options {
		if answer.Choice() == gates.Letter(i) {
			answer.Text = o.Answer
			return ruling{assumption: a, outcome: replaced, answer: answer}, nil
		}
	}
	return ruling{}, engine.UnknownChoice(answer)
}

// offerSendBack asks what to do about a design that rests on replaced assumptions.
func (s *session) offerSendBack(key string, changed rulings) (verdict, error) {
	if len(changed) == 0 {
		return goOn, nil
	}
	answer, err := engine.Ask(s.run, key, s.replacementGate(changed))
	if err != nil {
		return goOn, err
	}
	switch answer.Choice() {
	case gates.Continue:
		return goOn, nil
	case sendBack:
		s.designRounds.note("sent back with replaced assumptions" + answer.Mark())
		s.amendment = replacementRequest(changed, answer.Comments)
		s.requests = append(s.requests, s.amendment)
		return assumptionsReplaced, nil
	default:
		return goOn, engine.UnknownChoice(answer)
	}
}

func replacementRequest(changed rulings, comments []gates.Comment) string {
	var parts []string
	for _, r := range changed {
		parts = append(parts, fmt.Sprintf("The design assumed: %s\nThe truth is: %s", r.Text, r.answer.Text))
	}
	parts = append(parts, agent.Lines(comments)...)
	return strings.Join(parts, "\n\n")
}
