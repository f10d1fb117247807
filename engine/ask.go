package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"gatehouse/gates"
	"gatehouse/store"
)

// Ask returns the journaled answer for key, or else opens the gate and waits for
// a person. A gate that was opened before is shown from the journal. Either way, Ask
// refuses an answer to another kind of gate, or with a choice that gate does not have.
func Ask(r *Run, key string, gate gates.Gate) (gates.Answer, error) {
	return AskAfresh(r, key, func() gates.Gate { return gate })
}

// AskAfresh is Ask for a gate that shows what a watch may change. If one cuts in, the gate
// is described again before it opens. Its kind and its choices must stay the same.
func AskAfresh(r *Run, key string, describe func() gates.Gate) (gates.Answer, error) {
	g := guard{r: r, key: key}
	if err := g.replay(); err != nil {
		return gates.Answer{}, err
	}
	r.reach(key)
	gate := describe()
	asked, journaled := r.session.gate(key)
	if journaled && asked.Gate.Kind != gate.Kind {
		return gates.Answer{}, r.divergedf("holds a gate of the kind %q at %q, where this gatehouse asks %q", asked.Gate.Kind, key, gate.Kind)
	}
	if asked.answer == nil {
		return g.ask(gate, describe)
	}
	if err := r.checkChoices(key, *asked.answer, choiceIDs(gate)); err != nil {
		return gates.Answer{}, err
	}
	return *asked.answer, nil
}

func choiceIDs(g gates.Gate) []string {
	return each(g.Choices, func(c gates.Choice) string { return c.ID })
}

// ask waits for an answer that is given while the watches are content.
func (g *guard) ask(gate gates.Gate, describe func() gates.Gate) (gates.Answer, error) {
	r := g.r
	for {
		resolved := g.asked
		if err := g.settle(); err != nil {
			if g.asked > resolved { // what was decided about the change has cut this gate short
				err = r.leaveTyped(g.key, err)
			}
			return gates.Answer{}, err
		}
		if g.asked > resolved {
			gate = describe()
		}
		answer, err := r.wait(g.key, gateData{Gate: r.withChanges(g.key, gate)})
		if err != nil {
			return gates.Answer{}, err
		}
		if err := r.checkChoices(g.key, answer, choiceIDs(gate)); err != nil {
			return gates.Answer{}, errors.Join(err, r.session.keepTyped(g.key, answer))
		}
		change, err := r.findChange()
		if err != nil {
			return gates.Answer{}, err
		}
		if change == nil {
			return r.accept(g.key, answer)
		}
		r.untaken = true
		if err := r.session.keepTyped(g.key, answer); err != nil {
			return gates.Answer{}, err
		}
	}
}

// wait opens the gate unless it is open already, and returns a valid answer to it.
func (r *Run) wait(key string, d gateData) (gates.Answer, error) {
	s := r.session
	if _, journaled := s.gate(key); !journaled {
		d, err := r.namingTyped(key, d)
		if err != nil {
			return gates.Answer{}, err
		}
		if err := s.openGate(key, r.estimated(key, d)); err != nil {
			return gates.Answer{}, err
		}
	}
	open, _ := s.gate(key)
	r.live.send(gates.Opened{
		Gate:     open.Gate,
		Unsent:   s.unsent(key),
		Asides:   read(s, func(l *ledger) []gates.Aside { return slices.Clone(l.asides[key]) }),
		Surprise: open.Watch != "" || r.untaken,
		Untaken:  r.untaken,
	})
	r.untaken = false
	if r.OnWait != nil {
		r.OnWait()
	}
	for {
		answer, err := r.nextAnswer()
		if err != nil {
			return gates.Answer{}, err
		}
		if open.Gate.Validate(answer) == nil {
			return answer, nil
		}
	}
}

// openGate journals a gate, under an id that covers all that it shows.
func (s *Session) openGate(key string, d gateData) error {
	d.Gate = cleanGate(d.Gate)
	shown, err := json.Marshal(d.Gate)
	if err != nil {
		return err
	}
	d.Gate.ID = store.Digest(fmt.Sprintf("%s\n%d\n%s", s.id, s.next(), shown))
	return s.append(gateRecord, key, d)
}

func (r *Run) nextAnswer() (gates.Answer, error) {
	select {
	case answer := <-r.live.answers:
		return answer, nil
	case <-r.ctx.Done():
	}
	select {
	case answer := <-r.live.answers: // given just before quitting
		return answer, nil
	default:
		return gates.Answer{}, r.ctx.Err()
	}
}

// accept returns the answer as the journal now holds it.
func (r *Run) accept(key string, answer gates.Answer) (gates.Answer, error) {
	s := r.session
	answer = r.sift(key, answer)
	answer.Choices = append([]string{}, answer.Choices...) // [] in JSON, and never null
	if s.Operator != nil {
		answer.By = s.Operator()
	}
	if err := s.append(answerRecord, key, answer); err != nil {
		return answer, err
	}
	// Text that was typed for another choice stays in the session's folder.
	left := s.unsent(key)
	left.Comments = nil
	recorded, _ := s.gate(key)
	switch {
	case recorded.Gate.IsEdit(answer):
		left.Edit = ""
		left.Passage = nil
		left.Sheet = nil
	case answer.Text != "":
		left.Choice = ""
		left.Text = ""
	}
	return *recorded.answer, s.keepUnsent(key, left)
}

// withdrawUnless takes back the open gate, if there is one and keep does not want it.
func (r *Run) withdrawUnless(keep func(gateEntry) bool) error {
	open := read(r.session, (*ledger).open)
	if open == nil || keep(*open) {
		return nil
	}
	return r.session.append(withdrawRecord, open.key, struct{}{})
}
