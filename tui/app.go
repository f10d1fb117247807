package tui

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

const (
	// Events and ticks together redraw at most 30 times a second.
	frameTime = 60 * time.Millisecond
	tickTime  = 100 * time.Millisecond
	// On a screen lower than this, a gate takes the timeline's line.
	timelineHeight = 14
)

// app is the router. It owns the frame, and hands the body to one screen.
type app struct {
	canvas
	session     Session
	live        Live
	interrupted <-chan struct{}

	usage    gates.Usage
	timeline gates.Timeline
	work     workScreen
	// gate is nil while the models work.
	gate *gateScreen
	// behind is the gate that the choice of an earlier one covers.
	behind *gateScreen
	// notice is shown at the next gate.
	notice  string
	ticking bool
}

type tickMsg struct{}

func newApp(s Session, interrupted <-chan struct{}) *app {
	return &app{session: s, live: s.Start(), interrupted: interrupted, notice: s.Notice}
}

func (a *app) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, a.listen(0), a.tick(), a.lookOutsideSoon(), quitOn(a.interrupted))
}

type outsideMsg struct{}

func (a *app) lookOutsideSoon() tea.Cmd {
	if a.session.Outside == nil {
		return nil
	}
	return tea.Tick(2*tickTime, func(time.Time) tea.Msg { return outsideMsg{} })
}

func (a *app) lookOutside() tea.Cmd {
	if a.gate == nil || a.gate.sent {
		return a.lookOutsideSoon()
	}
	wanted, news := a.session.Outside()
	if wanted {
		return tea.Quit
	}
	if news != "" {
		a.gate.form.problem = news
	}
	return a.lookOutsideSoon()
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := a.follow(msg); leave != nil {
		a.saveUnsent()
		if press, isKey := msg.(tea.KeyPressMsg); isKey && key.Matches(press, keys.interrupt) && a.session.Interrupt != nil {
			a.session.Interrupt()
		}
		return a, leave
	}
	own := a.receive(msg)
	screen := a.route(msg)
	return a, tea.Batch(own, screen, a.tick())
}

// receive takes the messages that matter whichever screen is on show.
func (a *app) receive(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case eventsMsg:
		if msg.from == a.live {
			return a.take(msg.events)
		}
	case tickMsg:
		a.ticking = false
		if a.gate == nil {
			a.work.pass(tickTime)
		}
	case outsideMsg:
		return a.lookOutside()
	case saveMsg:
		a.saveUnsent()
	case rewindMsg:
		if a.gate != nil {
			return a.offerRewind()
		}
	case backMsg:
		if msg.screen == a.gate {
			return a.goBack()
		}
	case drawnMsg:
		msg.take()
	case repliedMsg:
		a.replied(msg)
	}
	return nil
}

// route hands a message to the screen on show.
func (a *app) route(msg tea.Msg) tea.Cmd {
	if a.gate == nil {
		return a.work.update(msg, a.timeline, a.live, a.body())
	}
	a.gate.pane.citing(a.session.Sources, a.session.Env)
	answer, cmd := a.gate.update(msg, a.body())
	switch {
	case answer == nil:
		return cmd
	case a.behind != nil:
		return a.rewind(answer.Choice())
	case a.gate.gate.Kind == failureKind:
		return a.afterFailure(answer.Choice())
	}
	a.send(*answer)
	return cmd
}

// tick moves the clocks and spinners. None runs while a gate waits.
func (a *app) tick() tea.Cmd {
	if a.ticking || a.gate != nil {
		return nil
	}
	a.ticking = true
	return tea.Tick(tickTime, func(time.Time) tea.Msg { return tickMsg{} })
}

func (a *app) View() tea.View {
	lines := []string{a.header()}
	if a.showsTimeline() {
		lines = append(lines, a.theme.Timeline(a.timeline, a.width))
	}
	if a.gate == nil {
		return a.view(append(lines, a.work.view(a.timeline, a.body())...))
	}
	return a.view(append(lines, a.gate.view(a.body())...))
}

func (a *app) header() string {
	header := render.Header{Workflow: a.session.Workflow, Title: a.session.Title, Usage: a.usage, Worked: a.work.worked}
	if a.session.Scripted {
		header.Usage.Scripted = true
	}
	return a.theme.Header(header, a.width)
}

func (a *app) showsTimeline() bool {
	return a.gate == nil || a.height >= timelineHeight && len(a.timeline.Stages) > 0
}

// body is the canvas of a screen, its footer included.
func (a *app) body() canvas {
	body := a.canvas
	body.height-- // the header
	if a.showsTimeline() {
		body.height--
	}
	return body
}
