package engine

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"gatehouse/gates"
	"gatehouse/store"
)

// Half-typed text is filed under the gate's key and not its id, so that it
// survives the gate being withdrawn and opened again.
const unsentKind = "unsent"

// A filedUnsent is what the side file holds.
type filedUnsent struct {
	gates.Unsent
	// Base is a digest of the text that was edited. After a rewind, the gate at the same key may have another.
	Base string `json:"base,omitempty"`
}

func (s *Session) unsent(key string) gates.Unsent {
	s.mu.Lock()
	defer s.mu.Unlock()
	u, err := s.loadUnsent(key)
	if err != nil {
		u.SetAside = err.Error()
	}
	return u
}

// filedAt needs s.mu.
func (s *Session) filedAt(key string) filedUnsent {
	var filed filedUnsent
	_ = json.Unmarshal(s.journal.Side(unsentKind, key), &filed) // unreadable text is no reason to hold up the gate
	return filed
}

// loadUnsent leaves out an edit of another text than the gate's, and puts that in a file of its
// own. The side file is left as it is, so that the next screen to open the gate is told, even if a
// headless run came first. It needs s.mu.
func (s *Session) loadUnsent(key string) (gates.Unsent, error) {
	filed := s.filedAt(key)
	u := filed.Unsent
	if filed.Base == s.editBase(key) {
		return u, nil
	}
	words := editedWords(u)
	u.Edit = ""
	u.Passage = nil
	u.Sheet = nil
	u.History = nil
	if words == "" {
		return u, nil
	}
	side := s.journal.SideFile(unsentKind, key)
	path := filepath.Join(filepath.Dir(side), "edit-"+store.Digest(words)+".md")
	if err := s.setAside(path, words); err != nil {
		return u, gates.Errorf("write_failed", "an unsent edit of an earlier version cannot be moved out of %s: %v; mend that and resume", side, err)
	}
	u.SetAside = "Your unsent edit was of an earlier version, so it is not applied. It is kept in " + path
	return u, nil
}

// editBase returns a digest of the text that can be edited at a gate, or "" if none can. It needs s.mu.
func (s *Session) editBase(key string) string {
	at, journaled := s.ledger.gateAt[key]
	if !journaled {
		return ""
	}
	choice, editable := s.ledger.gates[at].Gate.Editing()
	if !editable {
		return ""
	}
	return store.Digest(choice.Text)
}

// editedWords returns an edit, and whatever was half typed for it, for a person to read.
func editedWords(u gates.Unsent) string {
	var halfTyped []string
	if u.Passage != nil && u.Passage.Text != "" {
		halfTyped = append(halfTyped, u.Passage.Text)
	}
	if u.Sheet != nil {
		halfTyped = append(halfTyped, u.Sheet.HalfTyped()...)
	}
	words := u.Edit
	for _, text := range halfTyped {
		words += "\n\nHalf typed:\n\n" + text
	}
	return strings.TrimLeft(words, "\n")
}

// setAside needs s.mu.
func (s *Session) setAside(path, words string) error {
	if err := s.journal.Check(); err != nil {
		return err
	}
	if err := store.WriteFile(path, []byte(words+"\n"), 0o600); err != nil {
		return err
	}
	return s.journal.Preserve(path)
}

func (s *Session) keepUnsent(key string, u gates.Unsent) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saveUnsent(key, u)
}

// saveUnsent needs s.mu.
func (s *Session) saveUnsent(key string, u gates.Unsent) error {
	defer s.announceRestoration()
	if err := s.journal.Check(); err != nil {
		return err
	}
	if _, err := s.loadUnsent(key); err != nil { // an edit of an earlier version must be safe first
		return err
	}
	if at, journaled := s.ledger.gateAt[key]; journaled && s.ledger.gates[at].answer != nil {
		u.History = nil // its steps lead from an edit that is over
	}
	data, err := encodeUnsent(filedUnsent{Unsent: u, Base: s.editBase(key)})
	if err != nil {
		return err
	}
	if err := s.journal.SetSide(unsentKind, key, data); err != nil {
		return gates.Errorf("write_failed", "cannot keep what was typed in %s: %v; mend that and resume", s.journal.SideFile(unsentKind, key), err)
	}
	return nil
}

// encodeUnsent returns nil if there is nothing to keep.
func encodeUnsent(u filedUnsent) ([]byte, error) {
	if u.Empty() {
		return nil, nil
	}
	return json.Marshal(u)
}

// keepTyped keeps what was typed for an answer that is not taken, beside whatever else is unsent.
func (s *Session) keepTyped(key string, a gates.Answer) error {
	open, _ := s.gate(key)
	typed := typedFor(open.Gate, a)
	if typed.Empty() {
		return nil
	}
	unsent := s.unsent(key)
	if typed.Edit == "" {
		typed.Edit = unsent.Edit
		typed.Passage = unsent.Passage
		typed.Sheet = unsent.Sheet
		typed.History = unsent.History
	} else {
		typed.Choice = unsent.Choice
		typed.Text = unsent.Text
	}
	return s.keepUnsent(key, typed)
}

func typedFor(g gates.Gate, a gates.Answer) gates.Unsent {
	if g.Multiple {
		return gates.Unsent{Ticked: a.Choices, Comments: a.Comments}
	}
	if g.IsEdit(a) {
		return gates.Unsent{Edit: a.Text, Comments: a.Comments}
	}
	return gates.Unsent{Choice: a.Choice(), Text: a.Text, Comments: a.Comments}
}
