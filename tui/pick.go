package tui

import (
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// Pick asks a question that belongs to no session. It returns "" if the operator quits.
func Pick(t Terminal, question gates.Gate, interrupted <-chan struct{}) (string, error) {
	p := newPicker(question, interrupted)
	err := t.run(p)
	return p.picked, err
}

// A picker is a gate's screen with no session around it.
type picker struct {
	canvas
	screen      *gateScreen
	interrupted <-chan struct{}
	picked      string
}

func newPicker(question gates.Gate, interrupted <-chan struct{}) *picker {
	screen, _ := newGateScreen(gates.Opened{Gate: question}, expected)
	return &picker{screen: screen, interrupted: interrupted}
}

func (p *picker) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, quitOn(p.interrupted)) }

func (p *picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := p.follow(msg); leave != nil {
		return p, leave
	}
	answer, cmd := p.screen.update(msg, p.canvas)
	if answer == nil {
		return p, cmd
	}
	p.picked = answer.Choice()
	return p, tea.Quit
}

func (p *picker) View() tea.View { return p.view(p.screen.view(p.canvas)) }
