package tui

import tea "charm.land/bubbletea/v2"

// The parts of a pane that take clicks.
const (
	// paneArea is all of the box that is nothing more particular.
	paneArea    part = "pane"
	paneTab     part = "tab"
	paneRow     part = "row"
	panePassage part = "passage"
)

func (c clickMsg) inPane() bool {
	switch c.part {
	case paneArea, paneTab, paneRow, panePassage, menuEntry:
		return true
	}
	return false
}

// click puts the cursor on what is clicked, and leaves the text where it is under the pointer.
func (p *pane) click(msg clickMsg) tea.Cmd {
	if !msg.inPane() {
		return nil
	}
	p.status = ""
	p.searching = false
	switch t := p.tab(); {
	case msg.part == menuEntry && p.menu != nil:
		p.menu.click(msg)
		return p.followMenu()
	case msg.part == paneTab:
		p.turn(msg.index - p.active)
	case msg.part == paneRow:
		t.jump(msg.index)
	case msg.part == panePassage:
		t.jump(msg.index)
		t.doc.hold = free
	}
	return nil
}

// dropPrompts closes a menu, a search or a file that is open, when the focus is taken elsewhere.
func (p *pane) dropPrompts() {
	if p == nil {
		return
	}
	p.menu = nil
	p.cover = nil
	p.searching = false
}
