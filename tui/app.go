// Package tui owns the full-screen app. It knows gates and events, and no workflow.
package tui

import (
	"io"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// Live is a workflow running in the background.
type Live interface {
	// Events waits for events. The last one is a gates.State.
	Events() []gates.Event
	Answer(gates.Answer) error
	KeepUnsent(gate string, u gates.Unsent) error
	Pause()
	Stop() gates.State
}

// A Session is what the app shows.
type Session struct {
	Workflow, Title string
	// Scripted says from the start that no model is behind the replies.
	Scripted bool
	// Start runs the workflow, and runs it again after a failure.
	Start func() Live
	// Ask puts a question about the open gate to a model, and returns all that is now spent.
	Ask func(gate string, question gates.Comment) (gates.Aside, gates.Usage, error)
	// Rewind goes back to one of the gates that are Answered, while nothing runs.
	Answered func() []gates.Closed
	Rewind   func(gate string) (notes []string, err error)
	// Env is added to the environment of the operator's editor, and Notice shown at the first gate.
	Env    []string
	Notice string
}

// A Terminal is where the app draws and listens.
type Terminal struct {
	In  io.Reader
	Out io.Writer
}

func (t Terminal) run(m tea.Model) error {
	// The caller owns signals: they stop the session, and the app follows.
	_, err := tea.NewProgram(m, tea.WithInput(t.In), tea.WithOutput(t.Out), tea.WithoutSignalHandler(), tea.WithFPS(30)).Run()
	return err
}

// Run shows the session until it ends or the operator quits. It returns the theme
// that suits the terminal too, for what is printed afterwards.
func Run(t Terminal, s Session, interrupted <-chan struct{}) (gates.State, render.Theme, error) {
	a := &app{session: s, live: s.Start(), interrupted: interrupted, notice: s.Notice}
	err := t.run(a)
	a.saveUnsent()
	return a.live.Stop(), a.theme, err
}

// app is the router. It owns the frame, and hands the body to one screen.
type app struct {
	session     Session
	live        Live
	interrupted <-chan struct{}
	canvas

	usage    gates.Usage
	timeline gates.Timeline
	work     workScreen
	// gate is nil while the models work.
	gate *gateScreen
	// behind is the gate that the choice of an earlier one covers.
	behind  *gateScreen
	notice  string
	ticking bool
}

type (
	eventsMsg struct {
		from   Live
		events []gates.Event
	}
	tickMsg time.Time
)

const (
	// Events and ticks together redraw at most 30 times a second.
	frameTime = 60 * time.Millisecond
	tickTime  = 100 * time.Millisecond
	// A gate that opens after so long a wait calls the operator back.
	ringTime = 2 * time.Second
)

func (a *app) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, a.listen(0), a.tick(), quitOn(a.interrupted))
}

func quitOn(interrupted <-chan struct{}) tea.Cmd {
	return func() tea.Msg {
		<-interrupted
		return tea.Quit()
	}
}

// listen is the one bridge from the engine. The pause lets streaming tokens merge.
func (a *app) listen(pause time.Duration) tea.Cmd {
	live := a.live
	return func() tea.Msg {
		time.Sleep(pause)
		return eventsMsg{live, live.Events()}
	}
}

// tick moves the clocks and spinners. None runs while a gate waits.
func (a *app) tick() tea.Cmd {
	if a.ticking || a.gate != nil {
		return nil
	}
	a.ticking = true
	return tea.Tick(tickTime, func(t time.Time) tea.Msg { return tickMsg(t) })
}

// ring sounds the bell, and sends a desktop notice where the terminal has those.
func ring() tea.Cmd {
	if os.Getenv("GATEHOUSE_BELL") == "off" {
		return nil
	}
	return tea.Raw("\a\x1b]9;gatehouse: a gate is waiting for you\x1b\\")
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := a.follow(msg)
	if cmd != nil {
		a.saveUnsent()
		return a, cmd
	}
	switch msg := msg.(type) {
	case eventsMsg:
		if msg.from == a.live {
			cmd = a.take(msg.events)
		}
	case tickMsg:
		if a.ticking = false; a.gate == nil {
			a.work.worked, a.work.waited = a.work.worked+tickTime, a.work.waited+tickTime
		}
	case saveMsg:
		a.saveUnsent()
	case rewindMsg:
		if a.gate != nil {
			cmd = a.offerRewind()
		}
	case drawnMsg:
		msg.take()
	case repliedMsg:
		if msg.err == nil {
			a.usage = msg.usage
		}
		if a.behind != nil && msg.gate == a.behind.gate.ID {
			a.behind.replied(msg)
		}
	}
	if a.gate != nil {
		return a, tea.Batch(cmd, a.updateGate(msg), a.tick())
	}
	return a, tea.Batch(cmd, a.work.update(msg, a.timeline, a.live, a.body()), a.tick())
}

func (a *app) take(events []gates.Event) tea.Cmd {
	var cmd tea.Cmd
	pause := time.Duration(0)
	for _, event := range events {
		switch e := event.(type) {
		case gates.Timeline:
			a.timeline = e
		case gates.Usage:
			a.usage = e
		case gates.Notice:
			a.work.notice(e)
		case gates.Board:
			a.work.show(e.Views)
		case gates.Lane:
			a.work.lane(e)
			a.gate, a.behind, pause = nil, nil, frameTime
		case gates.Opened:
			// One small question leads straight to the next. Anything else may meet
			// keys that were meant for something earlier.
			cmd = a.open(e, a.gate != nil && a.gate.gate.ID != "" && !e.Gate.Approval && !e.Surprise)
		case gates.State:
			if e.Status != gates.Failed || e.Over {
				return tea.Quit
			}
			return a.open(gates.Opened{Gate: failureGate(e)}, false)
		}
	}
	return tea.Batch(cmd, a.listen(pause))
}

func (a *app) open(o gates.Opened, flows bool) (cmd tea.Cmd) {
	how := unasked
	if flows {
		how = expected
	}
	a.gate, cmd = newGateScreen(o, how)
	a.gate.env = a.session.Env
	a.gate.desk.ask = func(question gates.Comment) tea.Cmd {
		return func() tea.Msg {
			aside, usage, err := a.session.Ask(o.Gate.ID, question)
			return repliedMsg{o.Gate.ID, aside, usage, err}
		}
	}
	if a.notice != "" {
		a.gate.form.problem, a.notice = a.notice, ""
	}
	if a.work.waited >= ringTime {
		cmd = tea.Batch(cmd, ring())
	}
	a.work, a.behind = workScreen{worked: a.work.worked, board: a.work.board}, nil // what follows a gate is new work
	return cmd
}

func (a *app) updateGate(msg tea.Msg) tea.Cmd {
	g := a.gate
	answer, cmd := g.update(msg, a.body())
	switch {
	case answer == nil:
		return cmd
	case a.behind != nil:
		return a.rewind(answer.Choice())
	case g.gate.Kind != failureKind:
		a.saveUnsent()
		if err := a.live.Answer(*answer); err != nil {
			g.refuse(err)
		}
		return cmd
	case answer.Choice() == retry:
		return a.restart()
	}
	return tea.Quit
}

func (a *app) restart() tea.Cmd {
	a.gate, a.live, a.work = nil, a.session.Start(), workScreen{worked: a.work.worked}
	return a.listen(0)
}

func (a *app) saveUnsent() {
	if g := a.gate; g != nil && g.unsaved {
		g.unsaved = false
		if err := a.live.KeepUnsent(g.gate.ID, g.unsent()); err != nil {
			g.form.problem = "Your text is not saved yet: " + err.Error()
		}
	}
}

// top is the header, and the timeline if there is room.
func (a *app) top() []string {
	usage := a.usage
	usage.Scripted = usage.Scripted || a.session.Scripted
	lines := []string{a.theme.Header(render.Header{Workflow: a.session.Workflow, Title: a.session.Title, Usage: usage, Worked: a.work.worked}, a.width)}
	if a.height >= 14 || a.gate == nil {
		lines = append(lines, a.theme.Timeline(a.timeline, a.width))
	}
	return lines
}

// body is the canvas of a screen, its footer included.
func (a *app) body() canvas {
	return canvas{width: a.width, height: a.height - len(a.top()), theme: a.theme}
}

func (a *app) View() tea.View {
	if a.gate != nil {
		return a.view(append(a.top(), a.gate.view(a.body())...))
	}
	return a.view(append(a.top(), a.work.view(a.timeline, a.body())...))
}
