package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/app/history"
	"gatehouse/internal/app/models"
	"gatehouse/internal/app/project"
	"gatehouse/internal/secret"
	"gatehouse/store"
)

// A Session is one that this process holds. A Person gets it for as long as Attend lasts.
type Session struct {
	app      *App
	id       string
	held     *engine.Session
	workflow Workflow
	project  project.Project
	dir      string
	// ours and missing are those of the session's location.
	ours, missing bool
	supply        supply
	// flags go on to a session that exists, if this one hands over to it. A budget is one session's, and does not.
	flags models.Choice
	// answer, if there is one, is given to the open gate first.
	answer *gates.Answer
	note   string
}

// State returns where the session stands when nothing is running.
func (s *Session) State() gates.State { return s.held.State() }

// Scripted reports whether no model is behind the replies.
func (s *Session) Scripted() bool { return s.supply.scripted }

// Notice returns what the operator should know before the first gate, or "".
func (s *Session) Notice() string { return s.note }

func (s *Session) addNote(sentences ...string) {
	s.note = strings.TrimSpace(s.note + " " + strings.Join(sentences, " "))
}

// Run runs the session's own revision of its workflow, in the background.
func (s *Session) Run(ctx context.Context) *engine.Live {
	return s.held.Start(ctx, s.dir, s.workflow.revisions(s.supply.means).Run)
}

// Ask puts a question about the open gate to a model, and returns all that is then spent.
func (s *Session) Ask(ctx context.Context, gate string, question gates.Comment) (gates.Aside, gates.Usage, error) {
	question.Text = secret.Blank(question.Text, s.supply.models.Keys)
	return s.held.Aside(gate, func(g gates.Gate, earlier []gates.Aside) (gates.Aside, gates.Usage, error) {
		return agent.Explain(ctx, s.supply.models.Guarded(llm.Capable), g, earlier, question)
	})
}

// Answered returns the gates that the session can be rewound to, in order.
func (s *Session) Answered() []gates.Closed { return s.held.Answered() }

// History returns the table of the session's answers. It reads the whole journal.
func (s *Session) History() (gates.View, error) { return history.Answers(s.project.Store(), s.id) }

// Rewind goes back to an answered gate while nothing runs. It returns a line on each file that it put back.
func (s *Session) Rewind(ctx context.Context, gate string) ([]string, error) {
	return s.held.Rewind(ctx, s.dir, gate)
}

// ending says where the session came to rest, and where its project is by now. A front end
// may have stayed open long after the run ended, so the disk is looked at once more.
func (s *Session) ending(state gates.State) Ending {
	e := Ending{
		State:   s.held.Confirm(state),
		Project: cmp.Or(s.held.Project(), s.project.Root),
		Dir:     s.dir,
		Demo:    s.held.Header().Demo,
	}
	if rel, inside := store.Within(s.project.Root, s.dir); inside {
		e.Dir = filepath.Join(e.Project, rel)
	}
	e.Note = strings.TrimSpace(s.note + " " + s.held.Restored())
	return e
}

// refuse returns an error that leaves the session as it stands.
func (s *Session) refuse(err error) error { return &Refusal{Err: err, State: s.State()} }

// release lets go of the session, and returns err with any failure to do so.
func (s *Session) release(err error) error {
	return errors.Join(err, coded("write_failed", s.held.Close()))
}

func decodeInput(input json.RawMessage, into any) error {
	if err := json.Unmarshal(input, into); err != nil {
		return gates.Errorf("journal_damaged", "the session's first record holds no valid input: %v", err)
	}
	return nil
}
