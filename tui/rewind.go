package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// stay is the choice that rewinds nothing.
const stay = "stay"

// A rewindMsg says that the operator wants to go back to an earlier gate.
type rewindMsg struct{}

// offerRewind covers the open gate with one of the app's own, which the engine never sees.
func (a *app) offerRewind() tea.Cmd {
	answered := a.session.Answered()
	switch {
	case a.behind != nil:
		return nil
	case len(answered) == 0:
		a.gate.form.problem = "There is no earlier gate to go back to."
		return nil
	}
	a.saveUnsent()
	question := gates.Rewinding(answered)
	question.Back = true
	question.Choices = append(question.Choices, gates.Choice{ID: stay, Label: "Stay where I am", Next: "Nothing changes."})
	screen, cmd := newGateScreen(gates.Opened{Gate: question}, expected)
	a.behind = a.gate
	a.gate = screen
	return cmd
}

// goBack leaves the choice of an earlier gate, or else reopens the gate that led to this one.
func (a *app) goBack() tea.Cmd {
	if a.behind != nil {
		return a.rewind(stay)
	}
	answered := a.session.Answered()
	if len(answered) == 0 || a.gate.sent {
		return nil
	}
	a.saveUnsent()
	return a.rewind(answered[len(answered)-1].Gate.ID)
}

func (a *app) rewind(to string) tea.Cmd {
	covered := a.behind
	a.behind = nil
	if to == stay {
		a.gate = covered
		// While it was covered, it may have missed the news that the keyboard is quiet.
		return func() tea.Msg { return quietMsg{screen: covered} }
	}
	a.live.Stop()
	notes, err := a.session.Rewind(to)
	if err != nil {
		a.notice = err.Error()
	} else {
		a.notice = strings.Join(notes, " ")
	}
	return a.restart()
}
