package cli

import (
	"context"
	"path/filepath"

	"gatehouse/gates"
	"gatehouse/internal/app"
	"gatehouse/internal/app/models"
	"gatehouse/internal/shell"
	"gatehouse/plain"
	"gatehouse/render"
	"gatehouse/store"
	"gatehouse/tui"
)

// A person is the app.Person at this terminal, or behind --plain.
type person struct {
	in *invocation
	// theme suits the terminal, once the full-screen app has asked it for its colours.
	theme render.Theme
}

func (p *person) Attend(ctx context.Context, s *app.Session) (gates.State, error) {
	// A question that is still out when the operator quits ends with the run.
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	ask := func(gate string, question gates.Comment) (gates.Aside, gates.Usage, error) {
		return s.Ask(running, gate, question)
	}
	rewind := func(gate string) ([]string, error) { return s.Rewind(running, gate) }
	if p.in.prompted() {
		start := func() plain.Live { return s.Run(running) }
		return p.in.prompter(ctx).Run(plain.Session{Start: start, Ask: ask, Answered: s.Answered, Rewind: rewind}), nil
	}
	before := s.State()
	after, theme, err := tui.Run(terminal(), tui.Session{
		Workflow: before.Workflow,
		Title:    before.Title,
		Scripted: s.Scripted(),
		Start:    func() tui.Live { return s.Run(running) },
		Ask:      ask,
		Answered: s.Answered,
		Rewind:   rewind,
		Env:      []string{shell.SessionVariable + "=" + before.Session},
		Notice:   s.Notice(),
	}, running.Done())
	p.theme = theme
	return after, terminalFailed(err)
}

func (p *person) Tell(e app.Ending) { p.in.printSummary(e, p.theme) }

// Offer has doing nothing as its default.
func (p *person) Offer(ctx context.Context, e app.Ending) *gates.Handoff {
	offers := e.Outcome.Offers
	p.in.println(labelled(render.Theme{}, "To go on later:", p.in.offerCommand(e, offers[0].Handoff)))
	if !p.in.ownsScreen() {
		return nil
	}
	options := []tui.Option{{Label: "Nothing more for now"}}
	for _, o := range offers {
		options = append(options, tui.Option{Label: o.Label})
	}
	if picked := tui.NewForms(ctx, terminal()).Offer("What next?", options...); picked > 0 {
		return &offers[picked-1].Handoff
	}
	return nil
}

// offerCommand returns what starts an offer from the operator's shell.
func (in *invocation) offerCommand(e app.Ending, h gates.Handoff) string {
	file := filepath.Join(e.Dir, h.File)
	if rel, ok := store.Within(in.shellDir, file); ok && in.shellProject() == e.Project {
		file = rel
	}
	command := in.program(e.Project) + " " + h.Workflow + " " + shell.Quote(file)
	if h.Slice != "" {
		command += " --slice " + shell.Quote(h.Slice)
	}
	return command
}

func (p *person) Pick(ctx context.Context, question gates.Gate) (string, error) {
	return p.in.pick(ctx, question)
}

func (p *person) SetUp(ctx context.Context) error {
	if !p.in.attended() {
		return models.ErrNone
	}
	picked := tui.NewForms(ctx, terminal()).Choose(
		"No model is chosen yet", "Set-up finds your keys and local servers, and takes about a minute.",
		tui.Option{Label: "Set one up now"}, tui.Option{Label: "Not now"},
	)
	if picked != 0 {
		return models.ErrNone
	}
	saved, err := p.in.setUpByAsking(ctx)
	if err == nil && !saved {
		return app.ErrDeclined
	}
	return err
}
