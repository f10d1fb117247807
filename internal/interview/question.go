package interview

import (
	"context"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A Question takes one of its options or, if it has none, some text.
type Question struct {
	Title, About string
	// Subject names the answer in the list of those given so far. The default is the title.
	Subject string
	// Key says which questions are the same one, and so start from the same earlier
	// answer. The default is the title.
	Key string

	Options []Option
	// Spends is true if the answer starts paid work. Nothing is then selected at first.
	Spends bool

	// Text is what the answer starts as, or the label of the option that starts selected.
	Text string
	// Lines lets the text have several.
	Lines bool
	// Check says what is wrong with a text. It is nil if any will do.
	Check func(string) error
	// Keep, if it is set, is given the text as it is typed, to save it.
	Keep func(string)
}

// Labelled returns the position of the option with a label, or -1.
func (q Question) Labelled(label string) int {
	return slices.IndexFunc(q.Options, func(o Option) bool { return o.Label == label })
}

// Fault says what is wrong with a text, or is "".
func (q Question) Fault(text string) string {
	if q.Check == nil {
		return ""
	}
	if err := q.Check(strings.TrimSpace(text)); err != nil {
		return err.Error()
	}
	return ""
}

// An Option has a note beside its label, and more to say once it is selected.
type Option struct {
	Label, Note, More string
	// Good marks one that is ready to use.
	Good bool
}

// A Turn is a question as it is put.
type Turn struct {
	Question
	// SoFar holds the answers that have led to it.
	SoFar []gates.Fact
	// Problem says why it is asked again.
	Problem string
}

// A Move is what the operator does about a turn.
type Move int

// The operator goes on, goes back one question, or leaves them all.
const (
	Onward Move = iota
	Back
	Quit
)

// A Reply holds what was typed, or the label of the selected option, whatever its move.
type Reply struct {
	Move Move
	Text string
	// Picked is the position of the option, if the move is Onward.
	Picked int
}

// Work is something slow that is done between two questions.
type Work struct {
	Title string
	SoFar []gates.Fact
	// Do may say how it is going, a line at a time. It must end soon after ctx does.
	Do func(ctx context.Context, say func(string))
}

// A Front puts questions to the operator.
type Front interface {
	Ask(Turn) Reply
	// Wait returns once the work is over. The move is not Onward if the operator cut it short.
	Wait(Work) Move
}
