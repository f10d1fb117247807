package app

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gatehouse/engine"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
	"gatehouse/internal/shell"
	"gatehouse/internal/testkit"
	"gatehouse/store"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	userConfig  = "../home/.config/gatehouse/config.toml"
	thoughtFile = testkit.ThoughtFile
	designFile  = testkit.DesignFile
)

// A world is one operator, who gets a new App for each command.
type world struct {
	*testkit.World
	caller Caller
	// toyRevisions is how many revisions of the toy workflow their version has.
	toyRevisions int
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	return newWorldNow(t)
}

func newWorldNow(t *testing.T) *world {
	w := testkit.NewWorld(t)
	env := shell.Env(os.Environ()).With("HOME", w.Home).With("TMPDIR", w.Home)
	return &world{World: w, caller: Caller{Dir: w.Dir, ShellDir: w.Dir, Env: env}, toyRevisions: 1}
}

func (w *world) app() *App {
	a := New(w.caller)
	a.workflows = append(a.workflows, toyWorkflow(w.toyRevisions))
	return a
}

func (w *world) setenv(name, value string) { w.caller.Env = w.caller.Env.With(name, value) }

// settings name the world's model service.
func (w *world) settings() Settings {
	return Settings{Models: models.Choice{
		Endpoint: models.Endpoint{BaseURL: w.Model.URL},
		Routine:  models.Endpoint{Model: "small"},
		Capable:  models.Endpoint{Model: "large"},
	}}
}

// ran takes what a method of App returns, which must be no error.
func (w *world) ran(e Ending, err error) Ending {
	w.Helper()
	w.Must(err)
	return e
}

func (w *world) start(task Task) Ending {
	w.Helper()
	return w.startWith(task, w.settings())
}

func (w *world) startWith(task Task, settings Settings) Ending {
	w.Helper()
	return w.ran(w.app().Start(w.Context(), task, Sight{}, settings))
}

func (w *world) resume(id string) Ending {
	w.Helper()
	return w.ran(w.app().Resume(w.Context(), id, Settings{}))
}

func (w *world) try(at Ending, answer gates.Answer) (Ending, error) {
	w.Helper()
	if at.Gate == nil {
		w.Fatalf("no gate to answer: the session is %s (%v)", at.Status, at.Err)
	}
	answer.Gate = at.Gate.ID
	answer.Via = gates.ViaHeadless
	return w.app().Answer(w.Context(), at.Session, answer, Settings{})
}

func (w *world) answer(at Ending, choices ...string) Ending {
	w.Helper()
	return w.ran(w.try(at, gates.Answer{Choices: choices}))
}

// until gives the usual answers up to a gate of a kind, or to the end for "".
func (w *world) until(e Ending, kind string) Ending {
	w.Helper()
	for e.Gate != nil && e.Gate.Kind != kind {
		e = w.answer(e, testkit.UsualAnswers[e.Gate.Kind])
	}
	if kind != "" {
		w.at(e, kind)
	}
	return e
}

func (w *world) finish(e Ending) Ending {
	w.Helper()
	e = w.until(e, "")
	w.Equal(e.Status, gates.Done)
	return e
}

func (w *world) at(e Ending, kind string) {
	w.Helper()
	if e.Gate == nil {
		w.Fatalf("the session is %s (%v), and not at %s", e.Status, e.Err, kind)
	}
	if e.Err != nil {
		w.Fatalf("the session waits at %s with the error %s: %v", e.Gate.Kind, e.Err.Code, e.Err)
	}
	w.Equal(e.Status, gates.Waiting)
	w.Equal(e.Gate.Kind, kind)
}

func (w *world) refused(err error, code, says string) {
	w.Helper()
	if err == nil {
		w.Fatalf("got no error, want %s", code)
	}
	w.Contains(err.Error(), says)
	w.Equal(gates.AsError(err, "").Code, code)
}

func (w *world) header(id string) engine.Header {
	w.Helper()
	h, err := engine.HeaderOf(store.At(w.Dir), id)
	w.Must(err)
	return h
}

func (w *world) decode(data json.RawMessage, into any) {
	w.Helper()
	w.Must(json.Unmarshal(data, into))
}

// A standIn is a scripted Person, who takes the first choice of every gate.
type standIn struct {
	// offer is the label of the one to take, and pick the id of the choice to pick.
	offer, pick string
	setUp       func() error
	// seen has a line for each thing that they were shown.
	seen []string
}

func (p *standIn) saw(words ...string) { p.seen = append(p.seen, strings.Join(words, " ")) }

func (p *standIn) Attend(ctx context.Context, s *Session) (gates.State, error) {
	p.saw("attend", s.State().Title)
	live := s.Run(ctx)
	for events := live.Events(); events != nil; events = live.Events() {
		for _, event := range events {
			opened, ok := event.(gates.Opened)
			if !ok {
				continue
			}
			first := gates.Answer{Gate: opened.Gate.ID, Choices: []string{opened.Gate.Choices[0].ID}, Via: gates.ViaHeadless}
			if err := live.Answer(first); err != nil {
				return live.Stop(), err
			}
		}
	}
	return live.Stop(), nil
}

func (p *standIn) Tell(e Ending) { p.saw("tell", e.Title, string(e.Status)) }

func (p *standIn) Offer(_ context.Context, e Ending) *gates.Handoff {
	p.saw("offer")
	for _, offer := range e.Outcome.Offers {
		if offer.Label == p.offer {
			return &offer.Handoff
		}
	}
	return nil
}

func (p *standIn) Pick(_ context.Context, question gates.Gate) (string, error) {
	p.saw("pick", question.Title)
	return p.pick, nil
}

func (p *standIn) AtTerminal() bool { return true }

func (p *standIn) SetUp(context.Context) error {
	p.saw("set up")
	return p.setUp()
}

func (w *world) remove(id string, force bool) error {
	_, err := w.app().Remove(w.Context(), id, force)
	return err
}
