package engine

import (
	"encoding/json"

	"gatehouse/gates"
)

// Half-typed text is filed under the gate's key and not its id, so that it
// survives the gate being withdrawn and opened again.
const unsentKind = "unsent"

func (s *Session) unsent(key string) gates.Unsent {
	data := read(s, func(*ledger) []byte { return s.journal.Side(unsentKind, key) })
	var u gates.Unsent
	_ = json.Unmarshal(data, &u) // unreadable text is no reason to hold up the gate
	return u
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
	data, err := encodeUnsent(u)
	if err != nil {
		return err
	}
	if err := s.journal.SetSide(unsentKind, key, data); err != nil {
		return gates.Errorf("write_failed", "cannot keep what was typed in %s: %v; mend that and resume", s.journal.SideFile(unsentKind, key), err)
	}
	return nil
}

// encodeUnsent returns nil if there is nothing to keep.
func encodeUnsent(u gates.Unsent) ([]byte, error) {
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
	if isEdit(g, a) {
		return gates.Unsent{Edit: a.Text, Comments: a.Comments}
	}
	return gates.Unsent{Choice: a.Choice(), Text: a.Text, Comments: a.Comments}
}
