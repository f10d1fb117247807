package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// A bench takes the whole of a gate's screen, with its footer, while the operator edits a view.
type bench interface {
	update(msg tea.Msg, c canvas) (benchMove, tea.Cmd)
	view(c canvas) []string
	// text returns the working copy as the bench has left it.
	text() string
	// addTo adds what a crash must not lose.
	addTo(u gates.Unsent) gates.Unsent
}

// A benchMove says what is to become of a bench.
type benchMove int

const (
	stayOnBench benchMove = iota
	// leaveBench keeps the edit, and sendBench answers the gate with it too.
	leaveBench
	sendBench
	// editOutside takes the edit on to $EDITOR.
	editOutside
)

// An editChecker is a run that can say what is wrong with an edit before it is sent.
type editChecker interface{ CheckEdit(text string) error }

// equipHand gives the hand its check. It then shows an edit that was never sent, and reopens
// a passage that was half typed, or else says where an edit of another version has gone.
func (g *gateScreen) equipHand(live Live, u gates.Unsent) {
	g.form.problem = strings.TrimSpace(g.form.problem + " " + u.SetAside)
	if g.hand == nil {
		return
	}
	if checker, ok := live.(editChecker); ok {
		g.hand.check = checker.CheckEdit
	}
	g.equipSheet(u)
	if g.hand.changed() {
		g.showEdit()
		g.goToEdited()
	}
	if u.Passage != nil && g.editedView().Kind == gates.MarkdownView {
		g.reading = true
		g.goToEdited()
		g.hand.bench = resumePassage(g.hand.text, *u.Passage, g.env)
	}
}

// editedView returns the view that the Editing choice is about, as the gate came with it.
func (g *gateScreen) editedView() gates.View {
	at := slices.IndexFunc(g.gate.Views, func(v gates.View) bool { return v.ID == g.hand.choice.Edits })
	return g.gate.Views[max(at, 0)]
}

// pressByHand handles the keys that edit. It reports whether the key was one of them.
func (g *gateScreen) pressByHand(msg tea.KeyPressMsg) (reaction, bool) {
	switch {
	case !key.Matches(msg, keys.edit, keys.undo, keys.redo, keys.editor):
		return reaction{}, false
	case g.hand == nil:
		g.tell("Nothing at this gate can be edited by hand.")
	case key.Matches(msg, keys.edit):
		g.openBench()
	case key.Matches(msg, keys.editor):
		return g.editWhole(), true
	case key.Matches(msg, keys.undo):
		g.undo()
	case g.hand.step(g.hand.versions.Redo):
		g.showEdit()
	default:
		g.tell("Nothing has been undone, so there is nothing to bring back.")
	}
	return reaction{}, true
}

func (g *gateScreen) undo() {
	if !g.hand.step(g.hand.versions.Undo) {
		g.tell("There is no edit to undo.")
		return
	}
	g.showEdit()
	switch {
	case g.hand.fault != nil: // what is wrong now matters more
	case g.hand.changed():
		g.tell("Undone. U brings it back. Your earlier edits are still unsent.")
	default:
		g.tell("Undone. U brings it back.")
	}
}

// tell puts a line in the footer, until the next key.
func (g *gateScreen) tell(status string) {
	if g.pane != nil {
		g.pane.status = status
	}
}

// openBench starts to edit at the cursor. From another view it goes to the one that can be edited.
func (g *gateScreen) openBench() {
	edited := g.editedView()
	g.reading = true
	if g.hand.sheet != nil {
		g.openSheet()
		return
	}
	if g.pane.tab().ID != edited.ID {
		g.goToEdited()
		g.tell(fmt.Sprintf("%s is the view that you can edit. Press e on a passage.", edited.Title))
		return
	}
	g.hand.bench = openPassage(g.hand.text, g.pane.tab().doc, g.env)
}

func (g *gateScreen) editWhole() reaction {
	g.hand.whole.set(g.hand.text)
	g.hand.lent = g.hand.text
	return reaction{cmd: g.hand.whole.external(g.env)}
}

// takeWhole takes the working copy as it came back from $EDITOR.
func (g *gateScreen) takeWhole() {
	if g.hand.whole.blank() {
		g.form.problem = "The file came back empty, so nothing was changed."
		return
	}
	g.hand.set(g.hand.whole.text)
	g.hand.lent = g.hand.text
	g.showEdit()
	if g.hand.changed() && len(g.hand.placed) == 0 {
		g.reading = g.reading || g.hand.fault == nil // the form would leave the edit a few lines
		g.pane.goTo(spot{tab: max(g.pane.tabNamed(unsentEditsView), 0)})
	}
}

// updateBench hands a message to the bench, unless it is a key that was typed ahead,
// or a held Enter that would send.
func (g *gateScreen) updateBench(msg tea.Msg, c canvas) reaction {
	switch msg := msg.(type) {
	case quietMsg, editedMsg, repliedMsg:
		return g.react(msg)
	case drawnMsg: // it may be for a pane of the bench's own
		msg.take()
		_, cmd := g.hand.bench.update(nil, c)
		return reaction{cmd: cmd}
	case tea.KeyPressMsg:
		held := g.keyboard.record(msg)
		if held && g.listening() && g.hand.sheet.awaitsSending() {
			g.keyboard.tooSoon = true
			return reaction{}
		}
	}
	if !g.listening() {
		return reaction{}
	}
	move, cmd := g.hand.bench.update(msg, c)
	if move == stayOnBench {
		return reaction{cmd: cmd}
	}
	g.hand.set(g.hand.bench.text())
	g.hand.bench = nil
	g.showEdit()
	if move == editOutside {
		return g.editWhole()
	}
	if move == sendBench && g.hand.changed() {
		answer := gates.Answer{Gate: g.gate.ID, Via: gates.ViaApp, Choices: []string{g.hand.choice.ID}, Comments: g.form.comments}
		return g.withEdit(&answer)
	}
	return reaction{cmd: cmd}
}

// showEdit has the working copy checked, and puts it on screen in place of the gate's own text.
func (g *gateScreen) showEdit() {
	h := g.hand
	h.fault = nil
	g.form.unsentEdit = h.changed()
	g.form.problem = ""
	if h.changed() {
		h.fault = h.check(h.text)
		g.tell(fmt.Sprintf("Your edit is kept, and not yet sent. %s sends it; u undoes it.", g.editChoiceName()))
	}
	h.placed = h.placeFaults()
	g.showWorkingCopy()
	if h.fault != nil {
		g.showFault()
	}
}

func (g *gateScreen) editChoiceName() string {
	at := slices.IndexFunc(g.gate.Choices, func(c gates.Choice) bool { return c.ID == g.hand.choice.ID })
	return fmt.Sprintf("Choice %d", at+1)
}

// withEdit decides what comes of the form's answer. While the screen shows an edit, no other
// choice is taken: it would be about a text that the operator is not looking at.
func (g *gateScreen) withEdit(answer *gates.Answer) reaction {
	h := g.hand
	if answer == nil || h == nil {
		return reaction{answer: answer}
	}
	edits := answer.Choice() == h.choice.ID
	switch {
	case !edits && h.changed():
		g.form.problem = fmt.Sprintf("Your edit is not sent yet. %s sends it; u undoes it.", g.editChoiceName())
		return reaction{}
	case !edits:
		return reaction{answer: answer}
	case !h.changed() && h.sheet != nil:
		g.openBench()
		return reaction{}
	case !h.changed(), h.fault != nil && h.sheet != nil:
		return g.editWhole()
	case h.fault != nil:
		g.showFault()
		return reaction{}
	}
	answer.Text = h.text
	return reaction{answer: answer}
}
