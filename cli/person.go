package cli

import (
	"context"
	"os"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/models"
	"gatehouse/internal/shell"
	"gatehouse/plain"
	"gatehouse/tui"
)

// A person is the app.Person at this terminal, or behind --plain.
type person struct{ in *invocation }

func (p *person) Attend(ctx context.Context, s *app.Session) (gates.State, error) {
	// A question that is still out when the operator quits ends with the run.
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	ask := func(gate string, question gates.Comment) (gates.Aside, gates.Usage, error) {
		return s.Ask(running, gate, question)
	}
	rewind := func(gate string) ([]string, error) { return s.Rewind(running, gate) }
	before := s.State()
	env := []string{shell.SessionVariable + "=" + before.Session}
	if p.in.prompted() {
		start := func() plain.Live { return s.Run(running) }
		return p.in.prompter(ctx).Run(plain.Session{Start: start, Ask: ask, Answered: s.Answered, Rewind: rewind, Env: env}), nil
	}
	session := tui.Session{
		Workflow: before.Workflow,
		Title:    before.Title,
		Scripted: s.Scripted(),
		Start:    func() tui.Live { return s.Run(running) },
		Ask:      ask,
		Answered: s.Answered,
		Rewind:   rewind,
		Env:      env,
		History:  s.History,
		Notice:   s.Notice(),
		Sources:  s.Sources(),
		Outside:  s.Outside(),
	}
	if p.in.comesHome {
		session.Interrupt = p.in.interrupt
	}
	after, _, err := tui.Run(p.in.terminal(), session, running.Done())
	return after, terminalFailed(err)
}

// Tell is silent on a plan that was only put aside: it may have its verdict by the time that this is printed.
func (p *person) Tell(e app.Ending) {
	if putAside := p.in.comesHome && e.Gate != nil && e.Gate.NeedsPerson; !putAside {
		p.in.printSummary(e, p.in.theme())
	}
}

func (p *person) Offer(ctx context.Context, e app.Ending) *gates.Handoff {
	return p.in.conclude(ctx, e)
}

func (p *person) Pick(ctx context.Context, question gates.Gate) (string, error) {
	return p.in.pick(ctx, question)
}

func (p *person) SetUp(ctx context.Context) error {
	if !p.in.canSetUp() {
		return models.ErrNone
	}
	wanted := false
	s, err := p.in.setUpByAsking(ctx, func(w *wizard) { wanted = w.offer() })
	switch {
	case err != nil || s.saved:
		return err
	case !wanted:
		return models.ErrNone
	}
	return app.ErrDeclined
}

func (p *person) AtTerminal() bool { return isTerminal(os.Stdin) }
