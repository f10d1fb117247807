// Package interview owns a series of questions that belongs to no session, such as set-up.
//
// The series is an ordinary function, with no code for going back. To go back, the last
// answer is dropped and the function is run again from its top: the steps that are still on
// record return at once, and the dropped answer is what its question now starts from.
package interview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gatehouse/gates"
)

// An Interview remembers what has been typed, from one Run to the next.
type Interview struct {
	front Front
	// drafts holds the last reply to each question, by its key.
	drafts map[string]string

	steps []step
	// position counts the steps that this pass of the script has taken.
	position int
	state    state
	problem  string
}

// A step is an answered question, or work that is done.
type step struct {
	asked bool
	reply Reply
	// fact is the answer as it is listed.
	fact   gates.Fact
	result any
}

type state int

const (
	asking state = iota
	// returning is for the rest of a pass, when another is to follow.
	returning
	// backedOut is Back at the first question.
	backedOut
	quit
)

// New returns an interview that asks through a front end.
func New(front Front) *Interview { return &Interview{front: front, drafts: map[string]string{}} }

// Run runs the script until it reaches its end, which is Onward, or the operator leaves it. The
// script must change nothing except through Await, and must take the same path for the same answers.
func (iv *Interview) Run(script func()) Move {
	iv.steps = nil
	for {
		iv.position = 0
		iv.state = asking
		script()
		switch iv.state {
		case asking:
			return Onward
		case backedOut:
			return Back
		case quit:
			return Quit
		}
	}
}

// Stopped reports whether this pass of the script no longer counts. Its remaining
// questions are then not asked, and have empty answers.
func (iv *Interview) Stopped() bool { return iv.state != asking }

// AnswersSince returns those that have been given from a mark on.
func (iv *Interview) AnswersSince(mark Mark) []gates.Fact {
	var facts []gates.Fact
	for _, s := range iv.steps[min(int(mark), len(iv.steps)):] {
		if s.asked {
			facts = append(facts, s.fact)
		}
	}
	return facts
}

// Choose returns the position of the option that is chosen, or -1 once the pass has stopped.
func (iv *Interview) Choose(q Question) int {
	reply := iv.ask(q)
	if iv.Stopped() {
		return -1
	}
	return reply.Picked
}

// Input returns text that has passed the question's check, or "" once the pass has stopped.
func (iv *Interview) Input(q Question) string { return strings.TrimSpace(iv.ask(q).Text) }

func (iv *Interview) ask(q Question) Reply {
	if s, settled := iv.replay(); settled {
		return s.reply
	}
	key := cmp.Or(q.Key, q.Title)
	if draft, ok := iv.drafts[key]; ok {
		q.Text = draft
	}
	reply := iv.front.Ask(Turn{Question: q, SoFar: iv.AnswersSince(0), Problem: iv.problem})
	iv.problem = ""
	if reply.Text != q.Text {
		iv.drafts[key] = reply.Text
	}
	fact := gates.Fact{Label: cmp.Or(q.Subject, q.Title), Value: cmp.Or(strings.TrimSpace(reply.Text), "none")}
	return iv.take(reply.Move, step{asked: true, reply: reply, fact: fact}).reply
}

// Await does slow work once for the answers that led to it. It returns the zero value once the pass has stopped.
func Await[T any](iv *Interview, title string, do func(ctx context.Context, say func(string)) T) T {
	s, settled := iv.replay()
	if !settled {
		var result T
		work := func(ctx context.Context, say func(string)) { result = do(ctx, say) }
		move := iv.front.Wait(Work{Title: title, SoFar: iv.AnswersSince(0), Do: work})
		s = iv.take(move, step{result: result})
	}
	result, _ := s.result.(T) // a stopped pass has none
	return result
}

// replay returns the next step if it is on record, and an empty one if the pass has stopped.
func (iv *Interview) replay() (s step, settled bool) {
	switch {
	case iv.Stopped():
		return step{}, true
	case iv.position == len(iv.steps):
		return step{}, false
	}
	iv.position++
	return iv.steps[iv.position-1], true
}

// take makes a move. It returns the step if that counts, and else an empty one.
func (iv *Interview) take(move Move, s step) step {
	switch move {
	case Onward:
		iv.steps = append(iv.steps, s)
		iv.position++
		return s
	case Back:
		iv.back()
	default:
		iv.state = quit
	}
	return step{}
}

func (iv *Interview) back() {
	for i, s := range slices.Backward(iv.steps) {
		if s.asked {
			iv.Return(Mark(i), "")
			return
		}
	}
	iv.state = backedOut
}

// A Mark is a place in the script.
type Mark int

// Mark returns the place of the next step.
func (iv *Interview) Mark() Mark { return Mark(iv.position) }

// Return has the script taken up again at a mark, and says why at the first question there.
func (iv *Interview) Return(to Mark, problem string) {
	if iv.Stopped() {
		return
	}
	iv.steps = iv.steps[:to]
	iv.problem = problem
	iv.state = returning
}
