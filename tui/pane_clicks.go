package tui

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
func (p *pane) click(msg clickMsg) {
	if !msg.inPane() {
		return
	}
	p.status = ""
	p.searching = false
	switch t := p.tab(); {
	case msg.part == menuEntry && p.menu != nil:
		p.menu.click(msg)
		p.leap(p.menu.selected())
	case msg.part == paneTab:
		p.turn(msg.index - p.active)
	case msg.part == paneRow:
		t.jump(msg.index)
	case msg.part == panePassage:
		t.jump(msg.index)
		t.doc.hold = free
	}
}

// dropPrompts closes a menu or a search that is open, when the focus is taken elsewhere.
func (p *pane) dropPrompts() {
	if p == nil {
		return
	}
	p.menu = nil
	p.searching = false
}
