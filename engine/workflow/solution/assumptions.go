package solution

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store/format/thought"
)

type triage struct {
	Items []assumption `json:"assumptions" jsonschema:"every assumption once"`
}

type assumption struct {
	ID       string `json:"id"`
	Reason   string `json:"reason" jsonschema:"one sentence on why it has this category"`
	Category string `json:"category"`
	Conflict string `json:"conflicts_with" jsonschema:"for locked_conflict, the id of the locked requirement; otherwise none"`
	Question string `json:"question" jsonschema:"the neutral question that the assumption answers"`
	// Text is filled in by code, so it is the assumption word for word.
	Text string `json:"text,omitempty"`
}

// The categories of an assumption, which the record numbers (i) to (iii).
const (
	newInformation  = "new_information"
	scopeRefinement = "scope_refinement"
	lockedConflict  = "locked_conflict"
)

// maxConflicts is how many conflicts with locked fields one session may put to
// the operator. One more means that the fields themselves need work.
const maxConflicts = 2

// assumptions returns those of the draft and of its slices.
func (s *session) assumptions() []string {
	return slices.Concat(s.draft.Design.assumptions(), s.plan.Assumptions)
}

// settleAssumptions returns an ending when the session can go no further.
// Conflicts come first, so that such a session leaves the thought file as it was.
func (s *session) settleAssumptions(key string) (*gates.Outcome, error) {
	s.stage("Assumptions")
	all, err := s.triage(key)
	if err != nil {
		return nil, err
	}
	var open []assumption
	for _, a := range all {
		if a.Category != lockedConflict {
			a.ID = fmt.Sprintf("A%d", len(open)+1) // no gaps where the conflicts were
			open = append(open, a)
		} else if ending, err := s.settleConflict(key+"/conflict/"+a.ID, a); err != nil || ending != nil {
			return ending, err
		}
	}
	if len(open) == 0 {
		return nil, nil
	}
	rulings, err := s.confirm(key+"/assumptions", open)
	if err != nil {
		return nil, err
	}
	s.rulings = append(s.rulings, rulings...)
	if err := s.appendAnswers(key+"/answers", rulings); err != nil {
		return nil, err
	}
	return nil, s.offerSendBack(key+"/replacements", rulings)
}

// triage sorts the assumptions that the operator has not ruled on yet.
func (s *session) triage(key string) ([]assumption, error) {
	var ids, texts []string
	var listed strings.Builder
	for _, text := range slices.Concat(s.draft.Design.assumptions(), s.plan.Assumptions) {
		if _, ruled := s.rulings.on(text); !ruled && !slices.Contains(texts, text) {
			ids, texts = append(ids, fmt.Sprintf("A%d", len(ids)+1)), append(texts, text)
			fmt.Fprintf(&listed, "A%d: %s\n", len(ids), strings.Join(strings.Fields(text), " "))
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	locked := s.checklist().locked()
	reply, err := judge(s, agent.Task[triage]{
		Key: key + "/triage", Role: "Sorting the assumptions", Purpose: "Assumptions", Tier: llm.Capable,
		Prompt: prompt("triage", struct {
			Assumptions string
			Locked      string
		}{listed.String(), strings.Join(locked, ", ")}),
		Enums: agent.Enums{"id": ids, "category": {newInformation, scopeRefinement, lockedConflict}, "conflicts_with": append([]string{none}, locked...)},
		Check: func(t *triage) []string { return t.settle(ids, texts, locked) },
	})
	return reply.Value.Items, err
}

func (t *triage) settle(ids, texts, locked []string) agent.Faults {
	var faults agent.Faults
	var got []string
	for _, a := range t.Items {
		got = append(got, a.ID)
		faults.Need(a.ID, "question", a.Question, "reason", a.Reason)
		if (a.Category == lockedConflict) != slices.Contains(locked, a.Conflict) {
			faults.Addf("%s must name a locked requirement in conflicts_with exactly when its category is %s", a.ID, lockedConflict)
		}
	}
	if faults.Once("assumptions", ids, got); len(faults) == 0 {
		slices.SortFunc(t.Items, func(a, b assumption) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
		for i := range t.Items {
			t.Items[i].Text = texts[i]
		}
	}
	return faults
}

func (s *session) settleConflict(key string, a assumption) (*gates.Outcome, error) {
	r := ruling{assumption: a, outcome: rejected, locked: checklist(s.thought.Requirements).get(a.Conflict)}
	if s.rulings.count(lockedConflict) == maxConflicts {
		return new(s.limitEnding(r)), nil
	}
	var err error
	if r.answer, err = engine.Ask(s.run, key, s.conflictGate(r)); err != nil {
		return nil, err
	}
	switch r.answer.Choice() {
	case "revise":
		return new(s.reviseEnding(r)), nil
	case "override":
		r.outcome = overridden
	}
	s.rulings = append(s.rulings, r)
	return nil, nil
}

// confirm has the operator keep or replace each assumption.
func (s *session) confirm(key string, open []assumption) ([]ruling, error) {
	answer, err := engine.Ask(s.run, key, s.assumptionsGate(open))
	var picked []string
	if err == nil && answer.Choice() == "review" {
		answer, err = engine.Ask(s.run, key+"/pick", pickGate(open))
		picked = answer.Choices
	}
	if err != nil {
		return nil, err
	}
	var rulings []ruling
	asked := 0
	for _, a := range open {
		r := ruling{assumption: a, outcome: kept, answer: answer}
		if slices.Contains(picked, a.ID) {
			asked++
			if r.answer, err = engine.Ask(s.run, key+"/"+a.ID, assumptionGate(a, asked, len(picked))); err != nil {
				return nil, err
			}
			if r.answer.Choice() == "other" {
				r.outcome = replaced
			}
		}
		rulings = append(rulings, r)
	}
	return rulings, nil
}

// appendAnswers makes what the operator confirmed part of the requirements.
func (s *session) appendAnswers(key string, rulings []ruling) error {
	if s.input.Surface == Standalone {
		return nil
	}
	date, err := s.today(key)
	if err != nil {
		return err
	}
	scripted, err := engine.Step(s.run, key+"/scripted", func(context.Context) (bool, error) { return s.run.Usage().Scripted, nil })
	if err != nil {
		return err
	}
	var entries []string
	for _, r := range rulings {
		text := r.Text
		if r.outcome == replaced {
			text = r.answer.Text
		} else if scripted {
			text += " (From a scripted reply.)"
		}
		entries = append(entries, thought.Entry(r.Question, text, date, s.run.Session()))
	}
	s.entries = append(s.entries, entries...)
	part := engine.Part{Path: s.input.Thought, Name: "answers", Find: linesWith("SID:" + s.run.Session())}
	if _, err := engine.Write(s.run, key, part, func(text string) (string, error) { return thought.AppendQA(text, entries) }); err != nil {
		return err
	}
	s.thought, err = engine.Step(s.run, key+"/requirements", func(context.Context) (thought.Thought, error) {
		text, err := thought.AppendQA(s.topic.Text, s.entries)
		if err != nil {
			return thought.Thought{}, err
		}
		return thought.Parse(s.input.Thought, text)
	})
	return err
}

// offerSendBack asks what to do about a design that rests on replaced assumptions.
func (s *session) offerSendBack(key string, rulings []ruling) error {
	changed := slices.DeleteFunc(slices.Clone(rulings), func(r ruling) bool { return r.outcome != replaced })
	if len(changed) == 0 {
		return nil
	}
	answer, err := engine.Ask(s.run, key, s.replacementGate(changed))
	if err != nil || answer.Choice() != "send-back" {
		return err
	}
	var request []string
	for _, r := range changed {
		request = append(request, fmt.Sprintf("The design assumed: %s\nThe truth is: %s", r.Text, r.answer.Text))
	}
	request = append(request, agent.Lines(answer.Comments)...)
	s.designRounds.log = append(s.designRounds.log, fmt.Sprintf("round %d → sent back with replaced assumptions%s", s.designRounds.count, answer.Mark()))
	return s.requestChanges(strings.Join(request, "\n\n"))
}
