package engine

import (
	"context"
	"errors"
	"testing"

	"gatehouse/gates"
	"gatehouse/store"
)

var question = gates.Gate{Title: "Go on?", Choices: []gates.Choice{{ID: "yes"}}}

func newSession(t *testing.T) *Session {
	t.Helper()
	s, err := Create(store.At(t.TempDir()), "00000001", Header{Input: []byte("{}")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

// play says yes to as many gates as it is told to, and stops at the next.
func play(t *testing.T, s *Session, yeses int, work func(*Run) error) gates.State {
	t.Helper()
	live := s.Start(t.Context(), t.TempDir(), func(r *Run) (gates.Outcome, error) { return gates.Outcome{Status: gates.Done}, work(r) })
	for events := live.Events(); events != nil; events = live.Events() {
		for _, e := range events {
			if o, ok := e.(gates.Opened); ok && yeses == 0 {
				return live.Stop()
			} else if ok {
				yeses--
				if err := live.Answer(gates.Answer{Gate: o.Gate.ID, Choices: []string{"yes"}}); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	return live.Stop()
}

func stepThenAsk(key string, ran *int) func(*Run) error {
	return func(r *Run) error {
		_, err := Step(r, key, func(context.Context) (int, error) { *ran++; return *ran, nil })
		for _, gate := range []string{"first", "second"} {
			if err == nil {
				_, err = Ask(r, gate, question)
			}
		}
		return err
	}
}

func TestAnOldAnswerNeverCoversNewWork(t *testing.T) {
	s := newSession(t)
	ran := 0
	waiting := play(t, s, 1, stepThenAsk("old", &ran))
	if got := play(t, s, 0, stepThenAsk("new", &ran)); got.Err == nil || got.Err.Code != "journal_diverged" || ran != 1 {
		t.Fatalf("got %+v after %d runs of the step", got, ran)
	}
	if got := play(t, s, 0, stepThenAsk("old", &ran)); got.Gate.ID != waiting.Gate.ID || ran != 1 {
		t.Fatalf("the session did not survive: %+v", got)
	}
}

func TestAGateIsShownFromTheJournal(t *testing.T) {
	s := newSession(t)
	ask := func(title string) func(*Run) error {
		return func(r *Run) error {
			_, err := Ask(r, "gate", gates.Gate{Title: title, Choices: question.Choices})
			return err
		}
	}
	play(t, s, 0, ask("As first \x1b[8m shown"))
	if got := play(t, s, 0, ask("Reworded")).Gate.Title; got != "As first ␛[8m shown" {
		t.Fatalf("got %q", got)
	}
}

func TestAFailedOrPanickingStepKeepsItsSiblings(t *testing.T) {
	s := newSession(t)
	ran := make([]int, 3)
	broken := true
	work := func(r *Run) error {
		_, err := Parallel(3, func(i int) (int, error) {
			return Step(r, string(rune('a'+i)), func(context.Context) (int, error) {
				ran[i]++
				if broken && i == 0 {
					panic("bug")
				} else if broken && i == 1 {
					return 0, errors.New("down")
				}
				return i, nil
			})
		})
		return err
	}
	if got := play(t, s, 0, work); got.Status != gates.Failed || got.Over {
		t.Fatalf("got %+v", got)
	}
	broken = false
	if got := play(t, s, 0, work); got.Status != gates.Done || [3]int(ran) != [3]int{2, 2, 1} {
		t.Fatalf("got %+v after %v", got, ran)
	}
}

func TestAFrontEndThatNeverReadsStallsNothingAndMissesNoResult(t *testing.T) {
	finished := make(chan struct{})
	live := newSession(t).Start(t.Context(), "", func(r *Run) (gates.Outcome, error) {
		defer close(finished)
		_, err := Call(r, "call", gates.Lane{Key: "call"}, func(_ context.Context, lane *gates.Lane, show func()) (int, gates.Usage, error) {
			for lane.Tokens = range 10_000 {
				show()
			}
			return 1, gates.Usage{Calls: 1}, nil
		})
		return gates.Outcome{Status: gates.Done}, err
	})
	<-finished
	live.Stop()
	events := live.Events()
	if state, ok := events[len(events)-1].(gates.State); !ok || state.Usage.Calls != 1 || len(events) > 6 {
		t.Fatalf("got %d events, ending in %+v", len(events), events[len(events)-1])
	}
}
