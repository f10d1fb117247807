package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gatehouse/gates"
	"gatehouse/store"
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
	if open == nil || !open.Gate.IsEdit(a) {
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

// A watch's gate may lead away from the gate that it holds up, which then never opens again
// to offer what was typed there. So the words go into a file, and the operator is told of it.

const typedNote = "What you had typed before this was not sent. It is saved as %s."

// namingTyped has a watch's gate say where the words for the gate that it holds up are.
func (r *Run) namingTyped(key string, d gateData) (gateData, error) {
	heldUp, holdsUp := heldUpBy(key)
	if d.Watch == "" || !holdsUp {
		return d, nil
	}
	file, err := r.saveTyped(heldUp)
	if file != "" {
		d.Gate.Why += " " + fmt.Sprintf(typedNote, file)
	}
	return d, err
}

// leaveTyped says so once more when the gate with that key is cut short, and returns the cause of that.
func (r *Run) leaveTyped(key string, cause error) error {
	if r.ctx.Err() != nil {
		return cause
	}
	file, err := r.saveTyped(key)
	if err != nil {
		return err
	}
	if file != "" {
		r.Notify(true, typedNote, file)
	}
	return cause
}

// saveTyped returns the path of the copy within the project, or "" if nothing was typed. The words
// have not been sifted for secrets, so they stay out of the journal and of the operator's repository.
func (r *Run) saveTyped(key string) (string, error) {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	// The gate has been withdrawn, so loadUnsent would take its edit for one of an earlier version.
	words := typedWords(s.filedAt(key).Unsent)
	if words == "" {
		return "", nil
	}
	file := filepath.Join(s.journal.Dir(), "unsent-"+store.Digest(words)+".md")
	if err := s.setAside(file, words); err != nil {
		return "", gates.Errorf("write_failed", "cannot keep what was typed in %s: %v; mend that and resume", file, err)
	}
	if within, err := filepath.Rel(s.journal.Project(), file); err == nil {
		return within, nil
	}
	return file, nil
}

// typedWords puts an edit first and adds nothing to it, so that its copy can be sent as it is.
func typedWords(u gates.Unsent) string {
	parts := []string{strings.TrimRight(editedWords(u), "\n"), u.Text}
	for _, c := range u.Comments {
		parts = append(parts, c.String())
	}
	if u.Draft != nil && u.Draft.Text != "" {
		parts = append(parts, u.Draft.String())
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" })
	return strings.Join(parts, "\n\n---\n\n")
}
