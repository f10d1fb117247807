package engine

import (
	"encoding/json"
	"errors"
	"os"

	"gatehouse/gates"
	"gatehouse/store"
)

// Half-typed text is filed under the gate's key and not its id, so that it
// survives the gate being withdrawn and opened again.
func (s *Session) unsentFile(key string) string { return s.journal.SideFile("unsent", key) }

func (s *Session) unsent(key string) gates.Unsent {
	var u gates.Unsent
	if f, err := store.ReadText(s.unsentFile(key)); err == nil {
		_ = json.Unmarshal([]byte(f.Text), &u) // unreadable text is no reason to hold up the gate
	}
	return u
}

func (s *Session) keepUnsent(key string, u gates.Unsent) error {
	file := s.unsentFile(key)
	err := saveUnsent(file, u)
	if err != nil {
		return gates.Errorf("write_failed", "cannot keep what was typed in %s: %v; mend that and resume", file, err)
	}
	return nil
}

func saveUnsent(file string, u gates.Unsent) error {
	if u.Empty() {
		if err := os.Remove(file); !errors.Is(err, os.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(u)
	if err != nil {
		return err
	}
	return store.WriteFile(file, data, 0o600)
}

// keepTyped keeps what was typed for an answer that is not taken.
func (s *Session) keepTyped(key string, a gates.Answer) error {
	typed := typedFor(a)
	if typed.Empty() {
		return nil
	}
	return s.keepUnsent(key, typed)
}

func typedFor(a gates.Answer) gates.Unsent {
	return gates.Unsent{Choice: a.Choice(), Text: a.Text, Comments: a.Comments}
}
