package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// The choice of a gate to go back to is a gate of the app's own, which the engine never sees.
func (a *app) offerRewind() (cmd tea.Cmd) {
	answered := a.session.Answered()
	if len(answered) == 0 || a.behind != nil {
		a.gate.form.problem = "There is no earlier gate to go back to."
		return nil
	}
	a.saveUnsent()
	g := gates.Rewinding(answered)
	g.Choices = append(g.Choices, gates.Choice{ID: "stay", Label: "Stay where I am", Next: "Nothing changes."})
	a.behind = a.gate
	a.gate, cmd = newGateScreen(gates.Opened{Gate: g}, expected)
	return cmd
}

func (a *app) rewind(to string) tea.Cmd {
	behind := a.behind
	if a.behind = nil; to == "stay" {
		a.gate = behind
		return func() tea.Msg { return quietMsg{behind} }
	}
	a.live.Stop()
	notes, err := a.session.Rewind(to)
	if a.notice = strings.Join(notes, " "); err != nil {
		a.notice = err.Error()
	}
	return a.restart()
}

type rewindMsg struct{}
