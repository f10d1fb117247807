package tui

import (
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

// This file has a gate's screen take what comes back from the operator's own editor.

func (g *gateScreen) edited(msg editedMsg) tea.Cmd {
	g.keyboard.lastEnter = time.Now() // the key that closed the editor must not send the text
	if msg.late && !g.awaits(msg.editor) {
		g.warn(msg.leftInFile())
		return msg.watch()
	}
	taken, notice := msg.take()
	g.warn(notice)
	if taken && g.isWhole(msg.editor) {
		g.takeWhole()
		g.form.problem = strings.TrimSpace(notice + " " + g.form.problem)
	}
	return msg.watch()
}

// warn puts a notice where the operator is looking.
func (g *gateScreen) warn(notice string) {
	if g.hand.busy() {
		g.benchNotice = notice
	} else {
		g.form.problem = notice
	}
}

func (g *gateScreen) noteBenchInput(msg tea.Msg) {
	switch msg.(type) {
	case tea.KeyPressMsg:
		g.benchNotice = ""
	case clickMsg:
		g.keyboard.recordOther()
	}
}

// awaits reports whether text that is put into an editor now would be seen and kept,
// and would take the place of no edit that was made since.
func (g *gateScreen) awaits(e *editor) bool {
	if g.hand.busy() {
		return e == editorOn(g.hand.bench)
	}
	if g.isWhole(e) {
		return g.hand.text == g.hand.lent
	}
	return e == &g.form.text || e == &g.desk.editor && g.desk.composing
}

// isWhole reports whether an editor is the one that has all of the working copy.
func (g *gateScreen) isWhole(e *editor) bool { return g.hand != nil && e == &g.hand.whole }

// editorOn returns the editor that is open on a bench, or nil.
func editorOn(b bench) *editor {
	switch b := b.(type) {
	case *passageBench:
		return &b.editor
	case *sheetBench:
		if b.typing != nil {
			return &b.typing.editor
		}
	}
	return nil
}
