package tui

import (
	"fmt"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// A helpCover is the help of a screen that is not a gate's. While it is open, it covers
// the screen and takes its messages.
type helpCover struct{ pane *pane }

func (h *helpCover) isOpen() bool { return h.pane != nil }

func (h *helpCover) open(page string, box canvas) tea.Cmd {
	h.pane = newPane(gates.Markdown("help", "Help", page))
	return h.pane.update(nil, box)
}

func (h *helpCover) update(msg tea.Msg, box canvas) tea.Cmd {
	press, ok := msg.(tea.KeyPressMsg)
	if ok && !h.pane.busy() && key.Matches(press, keys.back, keys.help, keys.quit) {
		h.pane = nil
		return nil
	}
	return h.pane.update(msg, box)
}

// view draws the box and the footer under it.
func (h *helpCover) view(screen, box canvas) []string {
	line := h.pane.footer(screen)
	if line == "" {
		line = footer(screen, closeHint, scrollHint)
	}
	return append(h.pane.view(box, true), line)
}

// meaning returns a key with what it does on one screen.
func meaning(b key.Binding, does string) key.Binding { return bind(b.Help().Key, does, b.Keys()...) }

// keysPage is the markdown of a screen's help: what the screen is for, and its keys.
func keysPage(title, about string, bindings ...key.Binding) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s\n\n%s\n", title, about)
	writeKeys(&b, "Keys", bindings)
	return b.String()
}

// withReadingKeys adds those of a pane to a page of help.
func withReadingKeys(page string) string {
	var b strings.Builder
	b.WriteString(page)
	writeKeys(&b, "Keys for reading", readingKeys())
	return b.String()
}
