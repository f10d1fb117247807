package tui

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

const (
	// From this width on, the lanes go beside the board and not below it.
	boardBesideWidth = 120
	widestLanes      = 70
	tallestLanes     = 9
)

// workScreen shows the calls to models, and the board if the workflow keeps one.
type workScreen struct {
	lanes lanes
	// worked is all the time spent waiting for models, and waited that since the last gate.
	worked, waited time.Duration
	// board is what the workflow keeps on show, or nil.
	board   *pane
	pausing bool
}

// pass moves the clocks on.
func (w *workScreen) pass(d time.Duration) {
	w.worked += d
	w.waited += d
}

func (w *workScreen) show(views []gates.View) {
	switch {
	case len(views) == 0:
		w.board = nil
	case w.board == nil:
		w.board = newPane(views...)
	default:
		w.board.show(views)
	}
}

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

func (w *workScreen) update(msg tea.Msg, timeline gates.Timeline, live Live, c canvas) tea.Cmd {
	if press, ok := msg.(tea.KeyPressMsg); ok && !w.board.busy() {
		switch {
		case key.Matches(press, keys.quit):
			return tea.Quit
		case key.Matches(press, keys.pause) && timeline.Pause != "":
			w.pausing = true
			live.Pause()
		}
	}
	if w.board == nil {
		return nil
	}
	return w.board.update(msg, w.arrange(c).board)
}

func (w *workScreen) view(timeline gates.Timeline, c canvas) []string {
	l := w.arrange(c)
	lines := w.lanes.view(timeline, l.lanes)
	switch l.shape {
	case beside:
		lines = sideBySide(w.board.view(l.board, false), lines)
	case stacked:
		lines = append(w.board.view(l.board, false), lines...)
	}
	return append(lines, w.footer(timeline, c))
}

func (w *workScreen) footer(timeline gates.Timeline, c canvas) string {
	if own := w.board.footer(c); own != "" {
		return own
	}
	var hints []hint
	switch {
	case w.pausing:
		hints = append(hints, hint{key: "Pausing", does: "once the work in hand is done"})
	case timeline.Pause != "":
		hints = append(hints, hint{key: "p", does: "pause: " + timeline.Pause})
	}
	if w.board != nil {
		hints = append(hints, w.board.hints()...)
	}
	return footer(c, append(hints, hintFor(keys.quit))...)
}
