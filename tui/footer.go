package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"gatehouse/safetext"
)

// A hint is a key and what it does on this screen.
type hint struct{ key, does string }

// The hints that several screens share.
var (
	moveHint   = hint{key: "↑↓", does: "move"}
	chooseHint = hint{key: "↑↓", does: "choose"}
	scrollHint = hint{key: "↑↓", does: "scroll"}
	searchHint = hint{key: "/", does: "search"}
	filterHint = hint{key: "/", does: "filter"}
	backHint   = hint{key: "esc", does: "back"}
	viewHint   = hint{key: "←→", does: "view"}
	readHint   = hint{key: "tab", does: "read"}
	closeHint  = hint{key: "esc", does: "close"}
	quitHint   = hint{key: "q", does: "quit"}
	// keepHint is for a field in which Esc does what Enter does.
	keepHint      = hint{key: "enter or esc", does: "keep"}
	newLineHint   = hint{key: "ctrl+j", does: "new line"}
	editorHint    = hint{key: "ctrl+o", does: "editor"}
	clearHint     = hint{key: "ctrl+u", does: "clear"}
	interruptHint = hint{key: "ctrl+c", does: "quit"}
)

func hintFor(b key.Binding) hint { return hint{key: b.Help().Key, does: b.Help().Desc} }

// footer shortens the hints until they fit, or only two are left.
func footer(c canvas, hints ...hint) string {
	line := hintLine(c, hints)
	for ansi.StringWidth(line) > c.width && len(hints) > 2 {
		hints = shortened(hints)
		line = hintLine(c, hints)
	}
	return line
}

func hintLine(c canvas, hints []hint) string {
	muted := c.theme.Muted()
	parts := make([]string, len(hints))
	for i, h := range hints {
		parts[i] = h.key + " " + muted.Render(h.does)
	}
	return " " + strings.Join(parts, muted.Render(" · "))
}

// shortened says "quit" in one word, or else drops a hint from the middle.
// The first hint is kept, and so are the last two for as long as they can be.
func shortened(hints []hint) []hint {
	hints = slices.Clone(hints)
	if last := len(hints) - 1; hints[last] == hintFor(keys.quit) {
		hints[last] = quitHint
		return hints
	}
	drop := max(len(hints)-3, 1)
	return slices.Delete(hints, drop, drop+1)
}

// prompt draws a one-line field in place of the footer, with its end in view.
func prompt(c canvas, label, text, help string) string {
	room := c.width - len(label) - 4
	text = ansi.TruncateLeft(text, ansi.StringWidth(text)-room, "…")
	return " " + c.theme.Accent().Render(label) + text + caret(0) + "   " + c.theme.Muted().Render(help)
}

// typeInto edits the text of a prompt with a key.
func typeInto(text string, msg tea.KeyPressMsg) string {
	switch {
	case msg.Code == tea.KeyBackspace:
		runes := []rune(text)
		return string(runes[:max(len(runes)-1, 0)])
	case msg.String() == "ctrl+u":
		return ""
	}
	return text + safetext.Clean(msg.Text)
}
