package history

import (
	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/store"
)

// Answers returns the table of a session's answers alone. It has no rows before the first.
func Answers(st store.Store, id string) (gates.View, error) {
	moments, _, err := engine.History(st, id)
	return answers(moments), err
}
