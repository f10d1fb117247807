package tui

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
)

// quits reports whether a message is the key that quits, and not a letter of some text.
func (g *gateScreen) quits(msg tea.Msg) bool {
	press, ok := msg.(tea.KeyPressMsg)
	if !ok || !key.Matches(press, keys.quit) {
		return false
	}
	return g.editor() == nil && !g.hand.busy() && !g.pane.busy() && !g.help.busy()
}

// press hands a key to whatever has the focus.
func (g *gateScreen) press(msg tea.KeyPressMsg) reaction {
	held := g.keyboard.record(msg)
	editor := g.editor()
	switch {
	case !g.listening():
		return reaction{}
	case g.help != nil:
		return g.pressInHelp(msg)
	case g.pane.busy():
		return reaction{forPane: true}
	case held && (editor != nil || g.form.needsFreshEnter()):
		g.keyboard.tooSoon = true
		return reaction{}
	case editor != nil:
		return g.pressInEditor(msg, editor)
	case key.Matches(msg, keys.focus):
		g.switchFocus()
		return reaction{}
	}
	return g.command(msg)
}

func (g *gateScreen) switchFocus() { g.reading = !g.reading && g.pane != nil }

func (g *gateScreen) pressInHelp(msg tea.KeyPressMsg) reaction {
	if g.help.busy() || !key.Matches(msg, keys.back, keys.help) {
		return reaction{forPane: true}
	}
	g.help = nil
	return reaction{}
}

func (g *gateScreen) pressInEditor(msg tea.KeyPressMsg, e *editor) reaction {
	switch {
	case msg.Code == tea.KeyPgUp || msg.Code == tea.KeyPgDown:
		return reaction{forPane: true} // the other keys that turn a page are text here
	case key.Matches(msg, keys.editor):
		return reaction{cmd: e.external(g.env)}
	case g.desk.composing:
		g.form.problem = ""
		cmd := g.desk.press(msg)
		if !g.desk.composing {
			g.annotate()
		}
		return reaction{cmd: cmd}
	case key.Matches(msg, keys.focus):
		g.switchFocus()
		return reaction{}
	}
	return g.withEdit(g.form.press(msg))
}

// command handles a key that is not being typed into anything.
func (g *gateScreen) command(msg tea.KeyPressMsg) reaction {
	if g.pane != nil {
		g.pane.status = ""
	}
	if r, handled := g.pressByHand(msg); handled {
		return r
	}
	switch {
	case key.Matches(msg, keys.help):
		g.help = newPane(helpView(g.gate))
	case key.Matches(msg, keys.rewind):
		return reaction{cmd: func() tea.Msg { return rewindMsg{} }}
	case key.Matches(msg, keys.back):
		return g.goBack()
	case key.Matches(msg, keys.comment) && g.takesRemarks():
		g.beginRemark(commenting)
	case key.Matches(msg, keys.ask) && g.takesRemarks():
		g.beginRemark(asking)
	case g.onlyLeavesPane(msg):
		g.reading = false
	case g.isForForm(msg):
		g.reading = false
		answer := g.form.press(msg)
		g.showSelected()
		return g.withEdit(answer)
	default:
		entersPane := key.Matches(msg, keys.search, keys.outline, keys.trace,
			keys.source, keys.sourceInEditor, keys.nextPin, keys.previousPin)
		g.reading = g.pane != nil && (g.reading || entersPane)
		return reaction{forPane: true}
	}
	return reaction{}
}

// goBack takes Esc. It undoes a search or a jump, then leaves a gate that can be left,
// and otherwise moves the focus. An approval rests in its views, where nothing answers it.
func (g *gateScreen) goBack() reaction {
	switch {
	case g.reading && g.pane.takesEsc():
		return reaction{forPane: true}
	case g.gate.Back:
		return reaction{cmd: func() tea.Msg { return backMsg{screen: g} }}
	case !g.reading || !g.gate.Approval:
		g.switchFocus()
	}
	return reaction{}
}

func (g *gateScreen) takesRemarks() bool { return g.pane != nil && g.journaled() }

func (g *gateScreen) beginRemark(kind remarkKind) {
	if kind == asking && g.desk.waiting {
		g.pane.status = "The last question has no reply yet."
		return
	}
	g.reading = true
	g.form.problem = ""
	g.desk.begin(g.pane.subject(), kind)
}

// onlyLeavesPane reports whether a key moves the focus to the form, and must do nothing there:
// Enter would answer, and a digit would be typed into the text.
func (g *gateScreen) onlyLeavesPane(msg tea.KeyPressMsg) bool {
	switch {
	case !g.reading:
		return false
	case key.Matches(msg, keys.number):
		return g.form.typing
	}
	return key.Matches(msg, keys.enter)
}

// isForForm is true of a digit wherever the focus is, and of the form's other keys while it has the focus.
func (g *gateScreen) isForForm(msg tea.KeyPressMsg) bool {
	if g.reading {
		return key.Matches(msg, keys.number)
	}
	return key.Matches(msg, keys.enter) || key.Matches(msg, g.form.list.KeyBinds()...)
}

// showSelected shows the row, the section or the pin that the selected choice stands for, in a list of ticks.
func (g *gateScreen) showSelected() {
	choice, onChoice := g.form.selected()
	if g.pane == nil || !g.gate.Multiple || !onChoice {
		return
	}
	t := g.pane.tab()
	if at := g.pane.named(t, choice.ID); at >= 0 {
		t.jump(at)
		return
	}
	g.pane.showPin(choice.ID)
}
