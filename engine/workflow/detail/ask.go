package detail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store/format/decisions"
	"gatehouse/store/format/stage1"
)

// ask adds what every gate shows: how much is done, and the research.
func (s *session) ask(key string, g gates.Gate) (gates.Answer, error) {
	g.Why = s.news + g.Why
	s.news = ""
	g.Facts = append(g.Facts, s.answeredFact())
	g.Views = append(g.Views, s.researchView())
	if s.sheet.begun() {
		g.Views = append(g.Views, s.answersView())
	}
	return s.openWithCriteria(key, g)
}

// askAssumptions writes the whole batch at once, when the last of it is answered.
func (s *session) askAssumptions() error {
	open := s.sheet.openAssumptions()
	if len(open) == 0 {
		return nil
	}
	picked, sorted, err := s.pickAssumptions(open)
	if err != nil {
		return err
	}
	var batch []decisions.Assumption
	take := func(entry decisions.Assumption) {
		entry = s.withConflict(entry)
		s.warnOfDeparture(entry.ID, entry.AgainstDesign)
		batch = append(batch, entry)
	}
	lastAnswered := sorted.At
	at := place{of: len(picked)}
	for _, a := range open {
		if !slices.Contains(picked, a.ID) {
			take(acceptedEntry(a, sorted))
			continue
		}
		at.n++
		gate := s.conflicts.onAssumptions(assumptionGate(a, at), a)
		answer, err := s.askItem("assumptions/"+a.ID, gate, statement{ID: a.ID, Question: a.Title})
		if err != nil {
			return err
		}
		entry, err := reviewedEntry(a, answer)
		if err != nil {
			return err
		}
		take(entry)
		lastAnswered = answer.At
	}
	for _, entry := range batch {
		s.sheet.answers.AddAssumption(entry)
	}
	return s.save("answers/assumptions", lastAnswered)
}

// pickAssumptions returns the ids that the operator wants to review, and the answer that accepted the rest.
func (s *session) pickAssumptions(open []stage1.Assumption) ([]string, gates.Answer, error) {
	answer, err := s.ask("assumptions", s.conflicts.onAssumptions(assumptionsGate(open), open...))
	if err != nil {
		return nil, answer, err
	}
	switch answer.Choice() {
	case acceptAll:
		return nil, answer, nil
	case reviewSome:
		pick, err := s.ask("assumptions/pick", s.conflicts.onAssumptions(pickGate(open), open...))
		return pick.Choices, pick, err
	default:
		return nil, answer, engine.UnknownChoice(answer)
	}
}

// withConflict adds the words of the design that an answer goes against, if there are any.
func (s *session) withConflict(entry decisions.Assumption) decisions.Assumption {
	chosen := entry.ID
	if entry.Override != nil {
		chosen = answerID(entry.ID)
	}
	entry.AgainstDesign = s.conflicts[chosen].Quote
	return entry
}

func acceptedEntry(a stage1.Assumption, answer gates.Answer) decisions.Assumption {
	return decisions.Assumption{ID: a.ID, Title: a.Title, Default: a.Default, Status: decisions.Accepted, Via: answer.Via}
}

func reviewedEntry(a stage1.Assumption, answer gates.Answer) (decisions.Assumption, error) {
	switch answer.Choice() {
	case keepDefault:
		return acceptedEntry(a, answer), nil
	case gates.Other:
		return decisions.Assumption{
			ID: a.ID, Title: a.Title, Default: a.Default, Status: decisions.Promoted, Override: &answer.Text, Via: answer.Via,
		}, nil
	default:
		return decisions.Assumption{}, engine.UnknownChoice(answer)
	}
}

// askDecisions saves each answer at once.
func (s *session) askDecisions() error {
	s.stage(stageDecisions)
	if open := s.sheet.openDecisions(); len(open) >= s.revision.triageFrom {
		if err := s.triage(open); err != nil {
			return err
		}
	}
	open := s.sheet.openDecisions()
	done := s.sheet.decidedOneByOne()
	for i, d := range open {
		if err := s.askDecision(d, place{n: done + i + 1, of: done + len(open)}); err != nil {
			return err
		}
	}
	return nil
}

// triage gives the recommendation to each decision that the operator does not pick.
func (s *session) triage(open []stage1.Decision) error {
	answer, err := s.ask("triage", s.conflicts.onTriage(triageGate(open), open))
	if err != nil {
		return err
	}
	for _, d := range open {
		if slices.Contains(answer.Choices, d.ID) {
			continue
		}
		recommended := gates.Answer{Choices: []string{d.Recommended}, Via: answer.Via}
		s.decide(d, byTriage, recommended)
	}
	return s.save("answers/triage", answer.At)
}

func (s *session) askDecision(d stage1.Decision, at place) error {
	gate := s.conflicts.onDecision(decisionGate(d, at), d)
	answer, err := s.askItem("decisions/"+d.ID, gate, statement{ID: d.ID, Question: d.Title})
	if err != nil {
		return err
	}
	isOption := d.Option(answer.Choice()).ID != ""
	if !isOption && answer.Choice() != gates.Other {
		return engine.UnknownChoice(answer)
	}
	s.decide(d, byOperator, answer)
	return s.save("answers/"+d.ID, answer.At)
}

func (s *session) decide(d stage1.Decision, by string, answer gates.Answer) {
	chosen := optionID(d.ID, answer.Choice())
	if answer.Choice() == gates.Other {
		chosen = answerID(d.ID)
	}
	entry := decisionEntry(d, by, answer)
	entry.AgainstDesign = s.conflicts[chosen].Quote
	s.warnOfDeparture(d.ID, entry.AgainstDesign)
	s.sheet.answers.AddDecision(entry)
}

func decisionEntry(d stage1.Decision, by string, answer gates.Answer) decisions.Decision {
	e := decisions.Decision{ID: d.ID, Title: d.Title, Context: d.Context, Chosen: answer.Choice(), By: by, Via: answer.Via}
	if d.Tier != tierUnclassified {
		e.Tier = d.Tier
	}
	if e.Context == "" {
		risk := cmp.Or(d.Risk, "not stated")
		e.Context = fmt.Sprintf("Recommendation: %s Risk if wrong: %s", sentence(recommendation(d)), sentence(risk))
	}
	for _, o := range d.Options {
		e.Options = append(e.Options, o.ID+": "+o.Label+recommendedMark(d, o))
	}
	if answer.Text != "" {
		e.Input = &answer.Text
	}
	return e
}

// recommendation is the bare letter where the research gives no reason.
func recommendation(d stage1.Decision) string { return cmp.Or(d.Recommendation, d.Recommended) }

func recommendedMark(d stage1.Decision, o stage1.Option) string {
	if o.ID == d.Recommended {
		return " (recommended)"
	}
	return ""
}

// sentence ends the text with a full stop.
func sentence(text string) string {
	if strings.HasSuffix(text, ".") {
		return text
	}
	return text + "."
}
