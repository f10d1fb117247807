package tui

import "gatehouse/gates"

const (
	// From this width on, the lanes go beside the board and not below it.
	boardBesideWidth = 120
	widestLanes      = 70
	tallestLanes     = 9
)

// A workLayout is where the board and the lanes go.
type workLayout struct {
	shape        shape
	board, lanes canvas
}

func (w *workScreen) arrange(c canvas) workLayout {
	c = c.less(1) // the footer
	l := workLayout{board: c, lanes: c}
	switch {
	case w.board == nil:
		l.shape = oneBox
	case c.width >= boardBesideWidth:
		l.shape = beside
		l.lanes.width = min(c.width*2/5, widestLanes)
		l.board.width -= l.lanes.width
	default:
		l.shape = stacked
		l.lanes.height = clamp(c.height/3, minBoxHeight, tallestLanes)
		l.board = c.less(l.lanes.height)
	}
	return l
}

func (w *workScreen) view(timeline gates.Timeline, c canvas) []string {
	whole := c.less(1) // the footer
	switch {
	case w.cover() != nil:
		return append(w.cover().view(whole, true), w.footer(c, append([]hint{backHint}, w.cover().hints()...)))
	case w.watching():
		shown := w.lanes.watched(whole)
		return append(w.watch.view(shown, whole), w.footer(c, w.watch.hints(shown)))
	}
	l := w.arrange(c)
	lines := w.lanes.view(timeline, l.lanes, w.onLanes && w.board != nil)
	switch l.shape {
	case beside:
		lines = sideBySide(w.board.view(l.board, false), lines)
	case stacked:
		lines = append(w.board.view(l.board, false), lines...)
	}
	return append(lines, w.footer(c, w.hints(timeline)))
}

func (w *workScreen) footer(c canvas, hints []hint) string {
	if own := w.focusedPane().footer(c); own != "" {
		return own
	}
	return footer(c, append(hints, hintFor(keys.help), hintFor(keys.quit))...)
}

func (w *workScreen) hints(timeline gates.Timeline) []hint {
	var hints []hint
	switch {
	case w.pausing:
		hints = append(hints, hint{key: "Pausing", does: "once the work in hand is done"})
	case timeline.Pause != "":
		hints = append(hints, hint{key: "p", does: "pause: " + timeline.Pause})
	}
	switch {
	case w.focusedPane() != nil:
		hints = append(hints, hint{key: "tab", does: "lanes"})
		hints = append(hints, w.board.hints()...)
	case w.lanes.selectedAt() >= 0:
		hints = append(hints, hint{key: "enter", does: "watch"}, moveHint)
	case len(w.lanes.all()) > 0:
		hints = append(hints, hint{key: "↑↓", does: "pick a lane"})
	}
	return append(hints, w.past.hints()...)
}
