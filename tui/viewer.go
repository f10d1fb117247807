package tui

import (
	"cmp"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// Show opens views to read, with nothing to answer.
func Show(t Terminal, header render.Header, views []gates.View, interrupted <-chan struct{}) error {
	return t.run(&viewer{header: header, pane: newPane(views...), interrupted: interrupted})
}

type viewer struct {
	canvas
	header render.Header
	pane   *pane
	// help, while it is open, covers the pane.
	help        *pane
	interrupted <-chan struct{}
}

func (v *viewer) Init() tea.Cmd { return tea.Batch(tea.RequestBackgroundColor, quitOn(v.interrupted)) }

func (v *viewer) body() canvas { return v.less(2) } // the header and the footer

func (v *viewer) shown() *pane { return cmp.Or(v.help, v.pane) }

func (v *viewer) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if leave := v.follow(msg); leave != nil {
		return v, leave
	}
	if press, ok := msg.(tea.KeyPressMsg); ok && !v.shown().busy() {
		switch {
		case key.Matches(press, keys.quit):
			return v, tea.Quit
		case v.help != nil && key.Matches(press, keys.help, keys.back):
			v.help = nil
		case key.Matches(press, keys.help):
			v.help = newPane(helpView(gates.Gate{}))
		}
	}
	return v, v.shown().update(msg, v.body())
}

func (v *viewer) View() tea.View {
	header := v.theme.Header(v.header, v.width)
	box := v.shown().view(v.body(), true)
	return v.view(slices.Concat([]string{header}, box, []string{v.footer()}))
}

func (v *viewer) footer() string {
	if own := v.shown().footer(v.canvas); own != "" {
		return own
	}
	hints := append(v.shown().hints(), hint{key: "o", does: "outline"}, hintFor(keys.help), quitHint)
	return footer(v.canvas, hints...)
}
