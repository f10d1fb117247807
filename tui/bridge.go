package tui

import (
	"os"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/internal/summon"
)

// This file carries events from the running workflow to the screens, and answers back.

// A gate that opens after so long a wait calls the operator back.
const ringTime = 2 * time.Second

type eventsMsg struct {
	// from tells the events of a run that was stopped from those of the present one.
	from   Live
	events []gates.Event
}

// listen is the one bridge from the engine. The pause lets streaming tokens merge.
func (a *app) listen(pause time.Duration) tea.Cmd {
	live := a.live
	return func() tea.Msg {
		time.Sleep(pause)
		return eventsMsg{from: live, events: live.Events()}
	}
}

// take shows the events, and listens for more unless the run has ended.
func (a *app) take(events []gates.Event) tea.Cmd {
	var opened tea.Cmd
	var pause time.Duration
	for _, event := range events {
		switch e := event.(type) {
		case gates.Timeline:
			a.timeline = e
		case gates.Usage:
			a.usage = e
		case gates.Notice:
			a.work.lanes.notice(e)
		case gates.Board:
			a.work.show(e.Views)
		case gates.Lane:
			a.work.hear(e, a.session)
			a.gate = nil
			a.behind = nil
			pause = frameTime
		case gates.ToolUsed:
			a.work.lanes.used(e)
			pause = frameTime
		case gates.Opened:
			opened = a.open(e, a.arrivalOf(e))
		case gates.State:
			return a.ended(e)
		}
	}
	return tea.Batch(opened, a.listen(pause))
}

// arrivalOf lets one small question lead straight to the next. Anything else may meet
// keys that were meant for something earlier.
func (a *app) arrivalOf(o gates.Opened) arrival {
	followsAGate := a.gate != nil && a.gate.journaled()
	if followsAGate && !o.Gate.Approval && !o.Surprise {
		return expected
	}
	return unasked
}

func (a *app) open(o gates.Opened, how arrival) tea.Cmd {
	screen, cmd := newGateScreen(o, how)
	screen.env = a.session.Env
	screen.equipHand(a.live, o.Unsent)
	screen.desk.ask = func(question gates.Comment) tea.Cmd { return a.ask(o.Gate.ID, question) }
	if a.notice != "" {
		screen.form.problem = strings.TrimSpace(a.notice + " " + screen.form.problem)
		a.notice = ""
	}
	if a.work.waited >= ringTime {
		cmd = tea.Batch(cmd, ring())
	}
	a.gate = screen
	a.behind = nil
	a.work = workScreen{worked: a.work.worked, board: a.work.board} // what follows a gate is new work
	return cmd
}

// ring sounds the bell, and sends a desktop notice where the terminal has those.
func ring() tea.Cmd {
	bell := summon.Bell(os.Environ(), "a gate is waiting for you")
	if bell == "" {
		return nil
	}
	return tea.Raw(bell)
}

// ended quits, unless the run has failed in a way that may be tried again.
func (a *app) ended(state gates.State) tea.Cmd {
	if state.Status != gates.Failed || state.Over {
		return tea.Quit
	}
	return a.open(gates.Opened{Gate: failureGate(state)}, unasked)
}

func (a *app) restart() tea.Cmd {
	a.gate = nil
	a.live = a.session.Start()
	a.work = workScreen{worked: a.work.worked}
	return a.listen(0)
}

func (a *app) send(answer gates.Answer) {
	a.saveUnsent()
	if err := a.live.Answer(answer); err != nil {
		a.gate.refuse(err)
	}
}

func (a *app) saveUnsent() {
	g := a.gate
	if g == nil || !g.unsaved {
		return
	}
	g.unsaved = false
	if err := a.live.KeepUnsent(g.gate.ID, g.unsent()); err != nil {
		g.form.problem = "Your text is not saved yet: " + err.Error()
	}
}

func (a *app) ask(gate string, question gates.Comment) tea.Cmd {
	return func() tea.Msg {
		aside, usage, err := a.session.Ask(gate, question)
		return repliedMsg{gate: gate, aside: aside, usage: usage, err: err}
	}
}

// replied counts the cost of a reply, and gives it to a gate that is covered. One on show takes its own.
func (a *app) replied(msg repliedMsg) {
	if msg.err == nil {
		a.usage = msg.usage
	}
	if a.behind != nil {
		a.behind.replied(msg)
	}
}
