package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gatehouse/gates"
	"gatehouse/store"
)

func gateWith(choices ...string) gates.Gate {
	g := gates.Gate{Kind: "question", Title: "Go on?"}
	for _, id := range choices {
		g.Choices = append(g.Choices, gates.Choice{ID: id})
	}
	return g
}

// A bench is one session in a folder of its own. Each run reads the journal afresh.
type bench struct {
	*testing.T
	dir string
}

const sessionID = "00000001"

func newBench(t *testing.T, h Header) bench {
	t.Helper()
	b := bench{T: t, dir: t.TempDir()}
	h.Input = []byte("{}")
	s, err := Create(store.At(b.dir), sessionID, h)
	b.must(err)
	b.must(s.Close())
	return b
}

func (b bench) open() *Session {
	b.Helper()
	s, err := Open(store.At(b.dir), sessionID)
	b.must(err)
	return s
}

// play makes the choices at the gates that open, and stops at the next.
func (b bench) play(work func(*Run) error, choices ...string) gates.State {
	b.Helper()
	return b.playWorkflow(func(r *Run) (gates.Outcome, error) { return gates.Outcome{Status: gates.Done}, work(r) }, choices...)
}

func (b bench) playWorkflow(workflow Workflow, choices ...string) gates.State {
	b.Helper()
	s := b.open()
	defer s.Close()
	live := s.Start(b.Context(), b.dir, workflow)
	for events := live.Events(); events != nil; events = live.Events() {
		for _, e := range events {
			opened, ok := e.(gates.Opened)
			if !ok {
				continue
			}
			if len(choices) == 0 {
				return live.Stop()
			}
			choice, text, _ := strings.Cut(choices[0], " ")
			choices = choices[1:]
			b.must(live.Answer(gates.Answer{Gate: opened.Gate.ID, Choices: []string{choice}, Text: text}))
		}
	}
	return live.Stop()
}

func (b bench) journal() string { return b.read(".gatehouse/sessions/" + sessionID + "/journal.jsonl") }

func (b bench) read(name string) string {
	b.Helper()
	data, err := os.ReadFile(filepath.Join(b.dir, name))
	b.must(err)
	return string(data)
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) equal(got, want any) {
	b.Helper()
	if !reflect.DeepEqual(got, want) {
		b.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

// failed holds a state to an error code, and to words in its message.
func (b bench) failed(got gates.State, code, words string) {
	b.Helper()
	if got.Status != gates.Failed || got.Err.Code != code || !strings.Contains(got.Err.Message, words) {
		b.Fatalf("got %s, %+v; want %s with %q", got.Status, got.Err, code, words)
	}
}

// counted is a step that adds one to runs each time that it is really taken.
func counted(r *Run, key string, runs *int) error {
	_, err := Step(r, key, func(context.Context) (int, error) {
		*runs++
		return *runs, nil
	})
	return err
}

// asking returns work that asks the gate once for each key.
func asking(gate gates.Gate, keys ...string) func(*Run) error {
	return func(r *Run) error {
		for _, key := range keys {
			if _, err := Ask(r, key, gate); err != nil {
				return err
			}
		}
		return nil
	}
}

func TestAGateIsShownFromTheJournal(t *testing.T) {
	b := newBench(t, Header{})
	gate := gateWith("yes")
	gate.Title = "As first \x1b[8m shown"
	b.play(asking(gate, "gate"))
	gate.Title = "Reworded"
	b.equal(b.play(asking(gate, "gate")).Gate.Title, "As first ␛[8m shown")
}

func TestAFailedOrPanickingStepKeepsItsSiblings(t *testing.T) {
	b := newBench(t, Header{})
	keys := []string{"panics", "fails", "works"}
	runs := make([]int, len(keys))
	broken := true
	work := func(r *Run) error {
		_, err := Parallel(len(keys), func(i int) (int, error) {
			return Step(r, keys[i], func(context.Context) (int, error) {
				runs[i]++
				switch {
				case broken && keys[i] == "panics":
					panic("bug")
				case broken && keys[i] == "fails":
					return 0, errors.New("down")
				}
				return i, nil
			})
		})
		return err
	}
	first := b.play(work)
	b.failed(first, "internal_error", "bug")
	b.equal(first.Over, false)

	broken = false
	b.equal(b.play(work).Status, gates.Done)
	b.equal(runs, []int{2, 2, 1})
}

func TestAFrontEndThatNeverReadsStallsNothingAndMissesNoResult(t *testing.T) {
	b := newBench(t, Header{})
	s := b.open()
	defer s.Close()
	finished := make(chan struct{})
	live := s.Start(t.Context(), "", func(r *Run) (gates.Outcome, error) {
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
	if len(events) > 6 {
		t.Fatalf("%d events were queued", len(events))
	}
	b.equal(events[len(events)-1].(gates.State).Usage.Calls, 1)
}

func TestTheBudgetGateLetsTheWorkGoOnWithoutPayingTwice(t *testing.T) {
	b := newBench(t, Header{Budget: gates.Budget{Tokens: 100}})
	var paid []string
	work := func(r *Run) error {
		for _, key := range []string{"first", "second"} {
			_, err := Call(r, key, gates.Lane{Purpose: "Drafts"}, func(context.Context, *gates.Lane, func()) (int, gates.Usage, error) {
				paid = append(paid, key)
				return 0, gates.Usage{Calls: 1, InputTokens: 150}, nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	}
	b.equal(b.play(work).Gate.Kind, "budget")
	b.equal(paid, []string{"first"})
	b.equal(b.play(work, "raise 1000").Status, gates.Done)
	b.equal(paid, []string{"first", "second"})
}
