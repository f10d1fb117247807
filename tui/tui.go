// Package tui owns the full-screen app. It knows gates and events, and no workflow.
//
// The root model, app, hands each message to one of two screens: workScreen while the
// models work, and gateScreen while a gate waits. A gate's screen is a pane to read in,
// a form to answer in, and a desk for comments and questions. Home, Pick, Show, Forms
// and Closing are screens made of the same parts, and a Window runs them one after another.
package tui

import (
	"io"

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
	// Sources, if it is set, opens the files that passages cite.
	Sources Sources
	// History, if it is set, returns the table of the operator's answers, to read while the models work.
	History func() (gates.View, error)
	// Outside, if it is set, is asked every so often while a gate waits. If another screen wants
	// the session, this one quits. Any news is shown at the gate.
	Outside func() (wanted bool, news string)
	// Interrupt, if it is set, is called when the operator leaves with ctrl+c.
	Interrupt func()
}

// A Terminal is where the app draws and listens.
type Terminal struct {
	In  io.Reader
	Out io.Writer
	// Window, if it is set, holds the screens. Otherwise each takes the terminal and gives it back.
	Window *Window
}

func (t Terminal) run(m tea.Model) error { return showScreen(t, t.Window, m) }

// Run shows the session until it ends or the operator quits. It returns the theme
// that suits the terminal too, for what is printed afterwards.
func Run(t Terminal, s Session, interrupted <-chan struct{}) (gates.State, render.Theme, error) {
	a := newApp(s, interrupted)
	err := t.run(a)
	a.saveUnsent()
	return a.live.Stop(), a.theme, err
}

func quitOn(interrupted <-chan struct{}) tea.Cmd {
	return func() tea.Msg {
		<-interrupted
		return tea.Quit()
	}
}
