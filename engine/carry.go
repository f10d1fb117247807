package engine

import (
	"context"
	"encoding/json"
	"slices"

	"gatehouse/gates"
	"gatehouse/store"
)

// What the operator has said may move to a later gate, or to another session, and still be theirs to change.

// Carry has the gate at key open with something already typed. It does so once.
func Carry(r *Run, key string, typed gates.Unsent) error {
	if typed.Empty() {
		return nil
	}
	_, err := Step(r, key+"/carried", func(context.Context) (struct{}, error) {
		return struct{}{}, r.session.keepUnsent(key, typed)
	})
	return err
}

// Unheard returns the text and the comments of an unfinished session, for another to Carry. It takes no
// hold of the session. Comments that went with an answer count only until a later gate has its own.
func Unheard(st store.Store, id string) gates.Unsent {
	l, _, err := readLedger(st, id)
	if err != nil {
		return gates.Unsent{}
	}
	last := l.frontier()
	key, _ := heldUpBy(last.key)
	var filed filedUnsent
	_ = json.Unmarshal(st.Side(id, unsentKind, key), &filed) // most gates have none
	typed := gates.Unsent{Choice: filed.Choice, Text: filed.Text, Comments: filed.Comments, Draft: filed.Draft, Asking: filed.Asking}
	if last.answer != nil {
		typed.Comments = slices.Concat(last.answer.Comments, typed.Comments)
	}
	return typed
}
