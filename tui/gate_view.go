package tui

import (
	"cmp"
	"slices"

	"charm.land/lipgloss/v2"

	"gatehouse/render"
)

func (g *gateScreen) view(c canvas) []string {
	if g.hand.busy() {
		return g.benchView(c)
	}
	l := g.arrange(c)
	return append(g.boxes(l), g.footer(c, l.shape))
}

func (g *gateScreen) benchView(c canvas) []string {
	if g.keyboard.deaf || g.keyboard.tooSoon { // the bench's own footer would offer keys that do not count yet
		lines := g.hand.bench.view(c)
		return append(lines[:len(lines)-1], g.keyboard.notice(c))
	}
	if g.benchNotice == "" {
		return g.hand.bench.view(c)
	}
	notice := atMost(render.Wrap("! "+g.benchNotice, c.width, c.theme.Warning()), c.height/2)
	return append(g.hand.bench.view(c.less(len(notice))), notice...)
}

func (g *gateScreen) boxes(l layout) []string {
	switch {
	case g.help != nil:
		return g.help.view(l.whole, true)
	case l.shape == beside:
		return sideBySide(g.pane.view(l.pane, g.reading), g.formBox(l))
	case l.shape == stacked:
		return append(g.pane.view(l.pane, g.reading), g.formBox(l)...)
	case g.formHasFocus():
		return g.formBox(l)
	}
	return g.pane.view(l.pane, true)
}

// formHasFocus is true while a remark is typed too, because its editor takes the form's box.
func (g *gateScreen) formHasFocus() bool { return !g.reading || g.desk.composing }

func (g *gateScreen) formBox(l layout) []string {
	title := g.title()
	if lipgloss.Width(title) > l.form.inside().width {
		title = "Question" // the form spells it out
	}
	theme := l.form.theme
	box := theme.Box(render.Box{
		Title:   theme.Title(title),
		Lines:   l.formLines,
		Width:   l.form.width,
		Height:  l.form.height,
		Focused: g.formHasFocus(),
	})
	return allClickable(box, target{part: formArea})
}

func (g *gateScreen) title() string {
	switch {
	case g.desk.composing:
		return g.desk.title()
	case g.form.typing:
		choice, _ := g.form.selected()
		return cmp.Or(choice.Prompt, choice.Label)
	}
	return g.gate.Title
}

func (g *gateScreen) footer(c canvas, s shape) string {
	if notice := g.keyboard.notice(c); notice != "" {
		return notice
	}
	shown := cmp.Or(g.help, g.pane)
	if own := shown.footer(c); own != "" && g.editor() == nil {
		return own
	}
	hints := g.hints(s)
	if g.reading && lipgloss.Width(hintLine(c, hints)) > c.width { // the arrows are the easiest keys to guess
		hints = slices.DeleteFunc(hints, func(h hint) bool { return h == moveHint })
	}
	return footer(c, hints...)
}

func (g *gateScreen) hints(s shape) []hint {
	always := []hint{hintFor(keys.help), hintFor(keys.quit)}
	switch {
	case g.help != nil:
		return []hint{closeHint, scrollHint, hintFor(keys.quit)}
	case g.desk.composing && g.desk.kind == asking:
		return typingHints("ask")
	case g.desk.composing:
		return keepingHints(interruptHint)
	case g.reading:
		return append(g.withBack(g.readingHints()), always...)
	case g.form.typing:
		return typingHints("send", readHint)
	}
	return append(g.withBack(g.choosingHints(s)), always...)
}

// withBack offers Esc at a gate that it leaves, early enough to be kept on a narrow screen.
func (g *gateScreen) withBack(hints []hint) []hint {
	if !g.gate.Back {
		return hints
	}
	return slices.Insert(hints, min(2, len(hints)), backHint)
}

func typingHints(enterDoes string, more ...hint) []hint {
	editing := []hint{{key: "enter", does: enterDoes}, newLineHint, editorHint}
	leaving := []hint{backHint, interruptHint}
	return slices.Concat(editing, more, leaving)
}

func keepingHints(last hint) []hint { return []hint{keepHint, newLineHint, editorHint, last} }

func (g *gateScreen) readingHints() []hint {
	hints := slices.Concat([]hint{{key: "tab", does: "answer"}}, g.pane.citationHints(), g.pane.movingHints())
	if g.hand != nil {
		hints = append(hints, hint{key: "e", does: "edit"})
	}
	if !g.takesRemarks() {
		return slices.Concat(hints, g.pane.pinHints(), g.pane.searchingHints())
	}
	comment := []hint{{key: "c", does: "comment"}}
	ask := []hint{{key: "a", does: "ask"}}
	return slices.Concat(hints, comment, g.pane.pinHints(), ask, g.pane.searchingHints())
}

func (g *gateScreen) choosingHints(s shape) []hint {
	choose := chooseHint
	if g.gate.Multiple {
		choose = hint{key: "space", does: "tick"}
	}
	confirm := g.form.list.confirmHint()

	first := []hint{choose, confirm}
	if g.form.list.unreviewed { // a narrow screen must not drop what Enter waits for
		first = []hint{confirm, choose}
	}

	var hints []hint
	switch {
	case g.pane == nil:
		hints = first
	case s == oneBox:
		// Tab is the only way to the evidence, and the first hint is never dropped.
		hints = []hint{readHint, confirm, choose}
	default:
		hints = slices.Concat(first, []hint{readHint})
	}
	if g.gate.Multiple && !g.form.list.unreviewed {
		hints = append(hints, moveHint)
	}
	if g.pane != nil && len(g.pane.tabs) > 1 {
		hints = append(hints, viewHint)
	}
	return hints
}
