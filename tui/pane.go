package tui

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

const (
	// Prose is hard to read in lines longer than this.
	readingWidth = 100
	// A notch of the wheel scrolls so many lines, as does a step within a tall block.
	scrollLines = 3
)

// A pane shows views one at a time, and remembers the reader's place in each.
type pane struct {
	finder
	evidence
	tabs   []*tab
	active int
	// chosen is true once the reader has picked a view.
	chosen bool
	// width is that of the text, as of the last update.
	width   int
	remarks []remark
	// status is a line for the footer, until the next key.
	status string
}

// A spot is a row or a block of a view.
type spot struct{ tab, at int }

func newPane(views ...gates.View) *pane {
	p := &pane{}
	p.show(views)
	return p
}

// show takes new versions of the views, and keeps the reader's place where they have chosen one.
func (p *pane) show(views []gates.View) {
	var tabs []*tab
	active := 0
	for i, v := range views {
		was := p.tabNamed(v.ID)
		if was < 0 {
			tabs = append(tabs, &tab{View: v, row: v.At})
			continue
		}
		tabs = append(tabs, p.tabs[was].revised(v))
		if was == p.active && p.chosen {
			active = i
		}
	}
	p.tabs = tabs
	p.active = active
}

func (p *pane) tab() *tab { return p.tabs[p.active] }

// tabNamed returns the position of the view with an id, or -1.
func (p *pane) tabNamed(id string) int {
	return slices.IndexFunc(p.tabs, func(t *tab) bool { return t.ID == id })
}

func (p *pane) open(t *tab) { t.open(p.width, p.remarks) }

// passage returns what the cursor is on, as a comment with no text.
func (p *pane) passage() gates.Comment {
	t := p.tab()
	switch {
	case t.isTable():
		return gates.Comment{View: t.ID, Quote: t.quote(t.row), At: t.row}
	case t.doc == nil || len(t.doc.blocks) == 0:
		return gates.Comment{View: t.ID}
	}
	return gates.Comment{View: t.ID, Quote: t.quote(t.doc.cursor), At: t.doc.cursor}
}

func (p *pane) here() spot { return spot{tab: p.active, at: p.passage().At} }

func (p *pane) goTo(to spot) {
	p.active = min(to.tab, len(p.tabs)-1)
	p.chosen = true
	t := p.tab()
	if !t.isTable() {
		p.open(t)
	}
	t.jump(to.at)
}

// returnTo goes to a passage before the pane has been given a size.
func (p *pane) returnTo(passage gates.Comment) {
	p.width = readingWidth
	p.goTo(spot{tab: max(p.tabNamed(passage.View), 0), at: passage.At})
}

// update takes a message, and asks for whatever must be drawn for a box of this size.
func (p *pane) update(msg tea.Msg, box canvas) tea.Cmd {
	p.width = box.inside().width
	p.open(p.tab())
	if p.cover != nil {
		return p.updateCover(msg, box)
	}
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case drawnMsg:
		msg.take()
	case tea.KeyPressMsg:
		cmd = p.press(msg)
	case tea.PasteMsg:
		p.paste(msg.Content)
	case tea.MouseWheelMsg:
		p.wheel(msg)
	case clickMsg:
		cmd = p.click(msg)
	case readMsg:
		if msg.pane == p {
			cmd = p.takeFile(msg)
		}
	case viewedMsg:
		if msg.err != nil {
			p.status = "! The editor failed (" + msg.err.Error() + "). $EDITOR names another."
		}
	}
	return tea.Batch(cmd, p.fit(box))
}

func (p *pane) fit(box canvas) tea.Cmd {
	if p.cover != nil {
		return p.cover.update(nil, box)
	}
	t := p.tab()
	p.open(t)
	parts := t.split(box)
	t.fitTable(parts.rows, p.width)
	size := paper{width: p.width, theme: box.theme}
	if t.isProse() {
		size.width = min(size.width, readingWidth)
	}
	return t.doc.fit(size, parts.textLines)
}

func (p *pane) wheel(msg tea.MouseWheelMsg) {
	by := wheelStep(msg)
	if by == 0 {
		return
	}
	switch t := p.tab(); {
	case p.menu != nil:
		p.menu.move(by)
	case t.isTable():
		t.step(by)
	default:
		t.doc.slide(by * scrollLines)
	}
}

func (p *pane) press(msg tea.KeyPressMsg) tea.Cmd {
	p.status = ""
	if p.menu != nil {
		return p.pressInMenu(msg)
	}
	if p.find(msg) {
		return nil
	}
	t := p.tab()
	page := max(t.doc.height-1, 1)
	switch {
	case key.Matches(msg, keys.left):
		p.turn(-1)
	case key.Matches(msg, keys.right):
		p.turn(1)
	case key.Matches(msg, keys.up):
		t.step(-1)
	case key.Matches(msg, keys.down):
		t.step(1)
	case key.Matches(msg, keys.top):
		t.jump(0)
	case key.Matches(msg, keys.bottom):
		t.jump(t.passages() - 1)
	case key.Matches(msg, keys.pageUp):
		t.doc.slide(-page)
	case key.Matches(msg, keys.pageDown):
		t.doc.slide(page)
	case key.Matches(msg, keys.source, keys.sourceInEditor):
		return p.openCited(key.Matches(msg, keys.sourceInEditor))
	case key.Matches(msg, keys.copy):
		p.status = "Copied this passage."
		return tea.SetClipboard(p.passageInFull())
	case key.Matches(msg, keys.copyAll):
		p.status = "Copied the whole view."
		return tea.SetClipboard(render.Plain(t.View))
	}
	return nil
}

// turn goes to the next view or the one before, round the ends.
func (p *pane) turn(by int) {
	p.active = (p.active + by + len(p.tabs)) % len(p.tabs)
	p.chosen = true
}

// passageInFull returns the words under the cursor, and those of a row's detail.
func (p *pane) passageInFull() string {
	text := p.passage().Quote
	if t := p.tab(); t.isTable() {
		text += "\n\n" + t.Rows[t.row].Detail
	}
	return text
}
