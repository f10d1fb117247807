package testkit

import (
	"encoding/json"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/store"
)

// A Runner runs one workflow in process, on real files and over HTTP. As the command
// line does, it opens the journal afresh for each answer, so every test is one of replay too.
type Runner struct {
	*World
	// Header is what Start begins a session with, apart from the input.
	Header engine.Header
	// Workflow is called for each run, with new clients.
	Workflow func(llm.Models) engine.Workflow
	// Prepare, if it is set, gets the session before each run: to pause it, for example.
	Prepare func(*engine.Session)
}

// NewRunner makes the test parallel, and returns a runner in a new world.
func NewRunner(t *testing.T, name string, workflow func(llm.Models) engine.Workflow) *Runner {
	t.Helper()
	t.Parallel()
	return NewWorld(t).Runner(name, workflow)
}

// Runner returns a runner in this world.
func (w *World) Runner(name string, workflow func(llm.Models) engine.Workflow) *Runner {
	return &Runner{World: w, Header: engine.Header{Workflow: name, Title: "A test", Dir: "."}, Workflow: workflow}
}

// A Stop is where a run came to rest: at a gate, at a failure or at its end.
type Stop struct {
	gates.State
	// Untaken is true when the answer was turned down, because files had changed.
	Untaken bool
	// Notices are those that the run showed on its way.
	Notices []string
}

// Shown returns the words of the open gate.
func (s Stop) Shown() string { return Shown(s.Gate) }

func (s Stop) String() string {
	switch {
	case s.Err != nil:
		return string(s.Status) + " with " + s.Err.Code + ": " + s.Err.Message
	case s.Gate != nil:
		return "waiting at " + s.Gate.Kind + ": " + s.Gate.Title
	}
	return string(s.Status) + ": " + s.Outcome.Message
}

// Start begins a session, and runs it to its first gate.
func (r *Runner) Start(input any) Stop {
	r.Helper()
	data, err := json.Marshal(input)
	r.Must(err)
	header := r.Header
	header.Input = data
	session, err := engine.Create(store.At(r.Dir), store.NewID(), header)
	r.Must(err)
	return r.run(session, nil)
}

// Resume runs a session to its open gate, or to the next.
func (r *Runner) Resume(at Stop) Stop {
	r.Helper()
	return r.run(r.open(at), nil)
}

// Answer makes choices that need no text, and runs on.
func (r *Runner) Answer(at Stop, choices ...string) Stop {
	r.Helper()
	return r.Give(at, gates.Answer{Choices: choices})
}

// AnswerText makes a choice that needs text, and runs on.
func (r *Runner) AnswerText(at Stop, choice, text string) Stop {
	r.Helper()
	return r.Give(at, gates.Answer{Choices: []string{choice}, Text: text})
}

// Give gives a valid answer to the gate of at, and runs on. It counts as headless unless it says otherwise.
func (r *Runner) Give(at Stop, answer gates.Answer) Stop {
	r.Helper()
	r.Must(r.Vet(at, answer))
	answer.Gate = at.Gate.ID
	if answer.Via == "" {
		answer.Via = gates.ViaHeadless
	}
	for i := range answer.Comments {
		r.Must(at.Gate.Place(&answer.Comments[i]))
	}
	return r.run(r.open(at), &answer)
}

// Vet returns why the session would refuse an answer to the gate of at, if it would.
func (r *Runner) Vet(at Stop, answer gates.Answer) error {
	r.Helper()
	if at.Gate == nil {
		r.Fatalf("there is no gate to answer %v at: the session is %s", answer.Choices, at)
	}
	session := r.open(at)
	defer session.Close()
	answer.Gate = at.Gate.ID
	_, err := session.Vet(answer)
	return err
}

// Rewind goes back to the gate of an earlier stop.
func (r *Runner) Rewind(to Stop) Stop {
	r.Helper()
	session := r.open(to)
	_, err := session.Rewind(r.Context(), r.Dir, to.Gate.ID)
	r.Must(err)
	return r.run(session, nil)
}

// History returns all that has happened in a session.
func (r *Runner) History(at Stop) []engine.Moment {
	r.Helper()
	moments, _, err := engine.History(store.At(r.Dir), at.Session)
	r.Must(err)
	return moments
}

func (r *Runner) open(at Stop) *engine.Session {
	r.Helper()
	session, err := engine.Open(store.At(r.Dir), at.Session)
	r.Must(err)
	return session
}

func (r *Runner) run(session *engine.Session, answer *gates.Answer) Stop {
	r.Helper()
	defer session.Close()
	if r.Prepare != nil {
		r.Prepare(session)
	}
	live := session.Start(r.Context(), r.Dir, r.Workflow(r.Model.Models()))
	stop := untilGate(live, answer)
	stop.State = live.Stop()
	return stop
}

// untilGate reads events up to a gate that the answer is not for, and returns what they told.
func untilGate(live *engine.Live, answer *gates.Answer) Stop {
	var stop Stop
	for events := live.Events(); events != nil; events = live.Events() {
		for _, event := range events {
			switch event := event.(type) {
			case gates.Notice:
				stop.Notices = append(stop.Notices, event.Text)
			case gates.Opened:
				if answer == nil {
					stop.Untaken = event.Untaken
					return stop
				}
				// The files may have changed before the answer's own gate could open again.
				if answer.Gate != event.Gate.ID || live.Answer(*answer) != nil {
					stop.Untaken = true
					return stop
				}
				answer = nil
			}
		}
	}
	return stop
}

// Until gives the usual answers up to a gate whose kind or title has the words.
func (r *Runner) Until(at Stop, words string) Stop {
	r.Helper()
	at = r.answerUntil(at, func(g *gates.Gate) bool { return strings.Contains(g.Kind+" "+g.Title, words) })
	if at.Gate == nil {
		r.Fatalf("the session never came to %q: it is %s", words, at)
	}
	return at
}

// Finish gives the usual answers to the end, where the session must be done.
func (r *Runner) Finish(at Stop) Stop {
	r.Helper()
	at = r.answerUntil(at, func(*gates.Gate) bool { return false })
	r.Ended(at, gates.Done, "")
	return at
}

func (r *Runner) answerUntil(at Stop, wanted func(*gates.Gate) bool) Stop {
	r.Helper()
	const mostGates = 20
	for n := 0; at.Gate != nil && !wanted(at.Gate); n++ {
		choice := UsualAnswers[at.Gate.Kind]
		if choice == "" || n > mostGates {
			r.Fatalf("the session is stuck, %s", at)
		}
		at = r.Answer(at, choice)
	}
	return at
}

// Ended fails unless the run stopped with this status and this error code, which is "" for none.
func (r *Runner) Ended(at Stop, status gates.Status, code string) {
	r.Helper()
	got := ""
	if at.Err != nil {
		got = at.Err.Code
	}
	if at.Status != status || got != code {
		r.Fatalf("the session is %s; want %s, with the error %q", at, status, code)
	}
}

// At fails unless a gate of this kind waits, with these choices if any are given. The
// answer that led there, if there was one, must have been taken.
func (r *Runner) At(at Stop, kind string, choices ...string) {
	r.Helper()
	r.waits(at, kind, choices)
	if at.Untaken {
		r.Fatalf("the answer was not taken, and the session is %s", at)
	}
}

// Overtaken is At for a gate that cut in ahead of an answer, which was therefore not taken.
func (r *Runner) Overtaken(at Stop, kind string, choices ...string) {
	r.Helper()
	r.waits(at, kind, choices)
	if !at.Untaken {
		r.Fatalf("no answer was turned down, and the session is %s", at)
	}
}

func (r *Runner) waits(at Stop, kind string, choices []string) {
	r.Helper()
	r.Ended(at, gates.Waiting, "")
	r.Equal(at.Gate.Kind, kind)
	if len(choices) > 0 {
		r.Equal(ChoiceIDs(at.Gate), choices)
	}
}

// Result decodes the result of a session that is over.
func (r *Runner) Result(at Stop, into any) {
	r.Helper()
	r.Must(json.Unmarshal(at.Outcome.Result, into))
}
