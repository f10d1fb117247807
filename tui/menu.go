package tui

import (
	"fmt"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/render"
)

const (
	menuPage = 10

	menuEntry part = "entry"
)

// A menu is a list of places to jump to.
type menu struct {
	title  string
	items  []menuItem
	cursor int
}

type menuItem struct {
	label string
	to    spot
	// open, if it is set, opens a file in place of the jump.
	open tea.Cmd
}

func (m *menu) move(by int) { m.cursor = clamp(m.cursor+by, 0, len(m.items)-1) }

// click puts the cursor on an entry.
func (m *menu) click(msg clickMsg) {
	if msg.part == menuEntry {
		m.move(msg.index - m.cursor)
	}
}

func (m *menu) press(msg tea.KeyPressMsg) {
	switch {
	case key.Matches(msg, keys.up):
		m.move(-1)
	case key.Matches(msg, keys.down):
		m.move(1)
	case key.Matches(msg, keys.pageUp):
		m.move(-menuPage)
	case key.Matches(msg, keys.pageDown):
		m.move(menuPage)
	case key.Matches(msg, keys.top):
		m.cursor = 0
	case key.Matches(msg, keys.bottom):
		m.cursor = len(m.items) - 1
	}
}

func (m *menu) view(c canvas) []string {
	height := max(c.inside().height, 1)
	first := firstShown(m.cursor, len(m.items), height)
	end := min(first+height, len(m.items))
	var lines []string
	for i := first; i < end; i++ {
		line := indent + m.items[i].label
		if i == m.cursor {
			line = c.theme.Accent().Render(cursorMark + m.items[i].label)
		}
		lines = append(lines, clickable(render.Fit(line, c.inside().width), target{part: menuEntry, index: i}))
	}
	return c.theme.Box(render.Box{
		Title:   c.theme.Title(m.title),
		Note:    c.theme.Muted().Render(fmt.Sprintf("%d of %d", m.cursor+1, len(m.items))),
		Lines:   lines,
		Width:   c.width,
		Height:  c.height,
		Focused: true,
	})
}
