package tui

import (
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// Pick asks a question that belongs to no session. It returns "" if the operator leaves it.
func Pick(t Terminal, question gates.Gate, interrupted <-chan struct{}) (string, error) {
	p := newPicker(question, interrupted)
	err := t.run(p)
	return p.picked, err
}

// A picker is a gate's screen with no session around it.
type picker struct {
	canvas
	screen      *gateScreen
	help        helpCover
	interrupted <-chan struct{}
	picked      string
}

func newPicker(question gates.Gate, interrupted <-chan struct{}) *picker {
	question.Back = true
	screen, _ := newGateScreen(gates.Opened{Gate: question}, expected)
	return &picker{screen: screen, interrupted: interrupted}
}

func (p *picker) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, quitOn(p.interrupted)) }

func (p *picker) body() canvas { return p.less(1) } // the header

func (p *picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := p.follow(msg); leave != nil {
		return p, leave
	}
	if p.help.isOpen() {
		return p, p.help.update(msg, p.body().less(1))
	}
	switch msg := msg.(type) {
	case backMsg:
		return p, tea.Quit
	case tea.KeyPressMsg:
		if key.Matches(msg, keys.help) && p.isChoosing() {
			return p, p.help.open(p.helpPage(), p.body().less(1))
		}
	}
	answer, cmd := p.screen.update(msg, p.body())
	if answer == nil {
		return p, cmd
	}
	p.picked = answer.Choice()
	return p, tea.Quit
}

// isChoosing is true while the list has the focus. A question may have views to read too.
func (p *picker) isChoosing() bool {
	return !p.screen.reading && !p.screen.form.typing && p.screen.help == nil
}

func (p *picker) View() tea.View {
	lines := []string{p.theme.Header(render.Header{Workflow: "question", Title: p.screen.gate.Title, Bare: true}, p.width)}
	if p.help.isOpen() {
		return p.view(append(lines, p.help.view(p.canvas, p.body().less(1))...))
	}
	lines = append(lines, p.screen.view(p.body())...)
	if p.isChoosing() && p.screen.pane == nil {
		confirm := hint{key: "enter", does: "confirm"}
		lines[len(lines)-1] = footer(p.canvas, confirm, chooseHint, backHint, hintFor(keys.help))
	}
	return p.view(lines)
}

func (p *picker) helpPage() string {
	var b strings.Builder
	writeQuestion(&b, p.screen.gate)
	writeKeys(&b, "Keys", []key.Binding{
		meaning(keys.up, "the choice above"), meaning(keys.down, "the choice below"), keys.number,
		meaning(keys.enter, "confirm the selected choice"), meaning(keys.back, "leave, and change nothing"),
	})
	return b.String()
}
