package tui

import (
	"reflect"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

const (
	// Text is saved this long after it first differs from what is on disk.
	saveTime = 150 * time.Millisecond
	// changesView is the id of the engine's view of what differs from the last round.
	changesView = "changes"
)

// gateScreen shows one gate: its views in a pane, and its form beside or below.
type gateScreen struct {
	gate gates.Gate
	// pane is nil if the gate has no views.
	pane *pane
	form *form
	desk desk
	// hand is nil if the gate cannot be edited.
	hand *hand
	// help, while it is open, covers both.
	help     *pane
	keyboard keyboard
	// env is for the operator's editor.
	env []string

	// benchNotice is a word on the operator's editor, which covers the foot of a bench until the next key.
	benchNotice string

	// reading is true while the pane has the focus.
	reading bool
	// placed is true once the screen's size has had its say in where the focus starts.
	placed bool
	// sent is true once the gate is answered.
	sent    bool
	unsaved bool
}

// An arrival is how a gate comes to be on screen.
type arrival int

const (
	// An expected gate follows from the operator's last key, and listens at once.
	expected arrival = iota
	// An unasked gate waits for the keyboard to be quiet.
	unasked
)

type (
	// A quietMsg says that the keyboard may have been quiet for long enough.
	quietMsg struct{ screen *gateScreen }
	// A saveMsg says that it is time to save what has been typed.
	saveMsg struct{}
	// A backMsg says that the operator has pressed Esc at a gate that has Back set.
	backMsg struct{ screen *gateScreen }
)

// A reaction is what a gate's screen makes of a message.
type reaction struct {
	answer *gates.Answer
	cmd    tea.Cmd
	// forPane is true if the message goes on to the pane on show.
	forPane bool
}

func newGateScreen(o gates.Opened, how arrival) (*gateScreen, tea.Cmd) {
	g := &gateScreen{
		gate:     o.Gate,
		form:     newForm(o),
		desk:     desk{asides: o.Asides},
		hand:     newHand(o),
		keyboard: keyboard{lastKey: time.Now()},
	}
	g.reading = o.Gate.Approval && !g.form.typing
	if len(o.Gate.Views) > 0 {
		g.pane = newPane(o.Gate.Views...)
		g.openOnChanges()
		g.restoreDesk(o.Unsent)
	}
	// Restored text is one Enter from being sent.
	g.keyboard.deaf = how == unasked || g.form.typing || g.desk.composing
	if g.keyboard.deaf {
		return g, g.awaitQuiet()
	}
	return g, nil
}

// openOnChanges starts a later round at what has changed, if anything has.
func (g *gateScreen) openOnChanges() {
	if at := g.pane.tabNamed(changesView); at >= 0 && g.gate.Approval && g.pane.tabs[at].Text != "" {
		g.pane.active = at
	}
}

// restoreDesk brings back the comments, and returns to the passage of one that was half typed.
func (g *gateScreen) restoreDesk(u gates.Unsent) {
	g.desk.restore(u)
	g.annotate()
	if g.desk.draft != nil {
		g.reading = true
		g.pane.returnTo(*g.desk.draft)
	}
}

// journaled is false for a gate of the app's own, such as a failure.
func (g *gateScreen) journaled() bool { return g.gate.ID != "" }

// refuse reopens the form after an answer that the engine would not take.
func (g *gateScreen) refuse(err error) {
	g.sent = false
	g.form.problem = err.Error()
}

func (g *gateScreen) unsent() gates.Unsent { return g.hand.addTo(g.desk.addTo(g.form.unsent())) }

// annotate shows the pane and the form what is on the desk.
func (g *gateScreen) annotate() {
	g.pane.annotate(g.desk.remarks())
	g.form.comments = g.desk.comments
}

// editor returns the one that has the focus, or nil.
func (g *gateScreen) editor() *editor {
	switch {
	case g.help != nil || g.pane.busy():
		return nil
	case g.desk.composing:
		return &g.desk.editor
	case g.form.typing && !g.reading:
		return &g.form.text
	}
	return nil
}

// update takes a message, and returns an answer if the message gave one.
func (g *gateScreen) update(msg tea.Msg, c canvas) (*gates.Answer, tea.Cmd) {
	if !g.placed {
		g.place(c)
	}
	if g.quits(msg) {
		return nil, tea.Quit
	}
	before := g.unsent()
	var r reaction
	if g.hand.busy() {
		g.noteBenchInput(msg)
		r = g.updateBench(msg, c)
	} else {
		r = g.react(msg)
	}
	if r.answer != nil {
		g.sent = true
	}
	if !r.forPane {
		msg = nil // the pane may still have to fit a new layout
	}
	save := g.saveSoon(before)
	draw := g.updatePane(msg, c)
	return r.answer, tea.Batch(r.cmd, save, draw)
}

// place puts the evidence before the question, on a screen where only one of them fits.
func (g *gateScreen) place(c canvas) {
	l := g.arrange(c)
	if c.width <= 0 {
		return // the terminal has not given its size yet
	}
	g.placed = true
	if g.pane != nil && l.shape == oneBox && !g.form.typing {
		g.reading = true
	}
	if choice, onChoice := g.form.selected(); g.pane != nil && g.gate.Multiple && onChoice && g.desk.draft == nil {
		g.pane.width = l.pane.inside().width
		g.pane.showPin(choice.ID)
	}
}

func (g *gateScreen) react(msg tea.Msg) reaction {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return g.press(msg)
	case tea.PasteMsg:
		g.paste(msg)
	case clickMsg:
		return g.click(msg)
	case quietMsg:
		if msg.screen == g {
			return reaction{cmd: g.listenIfQuiet()}
		}
	case editedMsg:
		return reaction{cmd: g.edited(msg), forPane: true}
	case viewedMsg:
		g.keyboard.lastEnter = time.Now() // the key that closed the editor must not answer
	case repliedMsg:
		g.replied(msg)
	}
	return reaction{forPane: true}
}

func (g *gateScreen) updatePane(msg tea.Msg, c canvas) tea.Cmd {
	l := g.arrange(c)
	switch {
	case g.help != nil:
		return g.help.update(msg, l.whole)
	case g.pane != nil:
		return g.pane.update(msg, l.pane)
	}
	return nil
}

// saveSoon asks for a save if what is unsent has changed, unless one is on its way.
func (g *gateScreen) saveSoon(before gates.Unsent) tea.Cmd {
	if g.unsaved || reflect.DeepEqual(before, g.unsent()) {
		return nil
	}
	g.unsaved = true
	return tea.Tick(saveTime, func(time.Time) tea.Msg { return saveMsg{} })
}

func (g *gateScreen) awaitQuiet() tea.Cmd {
	return tea.Tick(g.keyboard.untilQuiet(), func(time.Time) tea.Msg { return quietMsg{screen: g} })
}

func (g *gateScreen) listenIfQuiet() tea.Cmd {
	if g.keyboard.untilQuiet() > 0 {
		return g.awaitQuiet()
	}
	g.keyboard.deaf = false
	return nil
}

func (g *gateScreen) listening() bool { return !g.keyboard.deaf && !g.sent }

func (g *gateScreen) paste(msg tea.PasteMsg) {
	g.keyboard.lastKey = time.Now()
	if e := g.editor(); e != nil && g.listening() {
		e.update(msg)
	}
}

func (g *gateScreen) replied(msg repliedMsg) {
	if msg.gate != g.gate.ID {
		return
	}
	g.desk.replied(msg)
	g.annotate()
	if msg.err != nil {
		g.form.problem = "No reply: " + msg.err.Error()
		g.pane.status = "! " + g.form.problem
	}
}
