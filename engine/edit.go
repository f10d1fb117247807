package engine

import (
	"errors"
	"slices"
	"strings"

	"gatehouse/gates"
)

// An EditCheck returns what is wrong with the text of an edit, in words for the operator.
// A front end calls it while the workflow waits at the gate, so it must change nothing.
type EditCheck func(text string) error

// An editCheckAt is the check of the gate with a key.
type editCheckAt struct {
	key   string
	check EditCheck
}

// AskWithEdit is AskAfresh for a gate that has an Editing choice. An edit that fails the
// check is no answer: the gate stays open, and the text is kept with it.
func AskWithEdit(r *Run, key string, describe func() gates.Gate, check EditCheck) (gates.Answer, error) {
	r.live.editCheck.Store(&editCheckAt{key: key, check: check})
	defer r.live.editCheck.Store(nil)
	return AskAfresh(r, key, describe)
}

// CheckEdit says what is wrong with a text for the open gate's Editing choice, and changes nothing.
func (l *Live) CheckEdit(text string) error {
	open := read(l.session, (*ledger).open)
	at := l.editCheck.Load()
	if open == nil || at == nil || at.key != open.key {
		return nil
	}
	if refuse := l.session.RefuseEdit; refuse != nil {
		choice, _ := open.Gate.Editing()
		if err := refuse(choice.Text, text); err != nil {
			return err
		}
	}
	return at.check(text)
}

// vetEdit refuses an answer that is a faulty edit, once its text is safe.
func (l *Live) vetEdit(a gates.Answer) error {
	open := read(l.session, (*ledger).open)
	if open == nil || !isEdit(open.Gate, a) {
		return nil
	}
	fault := l.CheckEdit(a.Text)
	if fault == nil {
		return nil
	}
	refusal := gates.Errorf("invalid_answer", "%v", fault)
	if choice, _ := open.Gate.Editing(); strings.TrimSpace(a.Text) == strings.TrimSpace(choice.Text) {
		return refusal // it must not take the place of an edit that is kept
	}
	return errors.Join(refusal, l.session.keepTyped(open.key, a))
}

func isEdit(g gates.Gate, a gates.Answer) bool {
	choice, editable := g.Editing()
	return editable && slices.Contains(a.Choices, choice.ID)
}
