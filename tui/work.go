package tui

import (
	"cmp"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
)

// workScreen shows the calls to models, and the board if the workflow keeps one. The operator
// can cover those with one lane's transcript, with what they last answered, or with help.
type workScreen struct {
	lanes lanes
	// worked is all the time spent waiting for models, and waited that since the last gate.
	worked, waited time.Duration
	// board is what the workflow keeps on show, or nil.
	board *pane
	// onLanes is true while the lanes have the focus, beside a board.
	onLanes bool
	pausing bool
	// past is nil until a model is at work.
	past *past

	// Each of these is nil unless it is open. Help covers either of the others.
	watch         *watch
	reading, help *pane
}

func (w *workScreen) hear(lane gates.Lane, s Session) {
	if w.past == nil {
		w.past = pastOf(s)
	}
	w.board.citing(s.Sources, s.Env)
	w.lanes.update(lane)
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

// cover returns the pane that has the whole screen, or nil.
func (w *workScreen) cover() *pane { return cmp.Or(w.help, w.reading) }

// watching is false for a lane that has been forgotten meanwhile.
func (w *workScreen) watching() bool { return w.watch != nil && w.lanes.selectedAt() >= 0 }

// focusedPane is nil while the keys go to the lanes, or to one of them.
func (w *workScreen) focusedPane() *pane {
	if w.cover() == nil && !w.watching() && !w.onLanes {
		return w.board
	}
	return w.cover()
}

func (w *workScreen) update(msg tea.Msg, timeline gates.Timeline, live Live, c canvas) tea.Cmd {
	var cmd tea.Cmd
	taken := false
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if !w.focusedPane().busy() {
			cmd, taken = w.command(msg, timeline, live)
		}
	case clickMsg:
		taken = w.click(msg)
	case historyMsg:
		msg.pane.show(msg.views)
	}
	if taken {
		msg = nil // a pane may still have to fit a new layout
	}
	return tea.Batch(cmd, w.updateBody(msg, c))
}

// command reports whether the key was one of the screen's own.
func (w *workScreen) command(msg tea.KeyPressMsg, timeline gates.Timeline, live Live) (cmd tea.Cmd, taken bool) {
	switch {
	case key.Matches(msg, keys.quit):
		cmd = tea.Quit
	case key.Matches(msg, keys.pause) && timeline.Pause != "":
		w.pausing = true
		live.Pause()
	case key.Matches(msg, keys.help) && w.help == nil:
		w.help = newPane(workHelp())
	case key.Matches(msg, keys.help), key.Matches(msg, keys.back) && !w.focusedPane().takesEsc():
		w.goBack()
	case key.Matches(msg, laneKeys.last) && w.past.hasViews(), key.Matches(msg, laneKeys.history) && w.past.hasHistory():
		w.help = nil
		w.reading, cmd = w.past.open(key.Matches(msg, laneKeys.history))
	case key.Matches(msg, keys.focus) && w.cover() == nil && !w.watching():
		w.switchFocus()
	default:
		return nil, false
	}
	return cmd, true
}

func (w *workScreen) switchFocus() {
	w.onLanes = !w.onLanes && w.board != nil
	if w.onLanes {
		w.lanes.move(0)
	} else {
		w.lanes.selected = nil
	}
}

func (w *workScreen) goBack() {
	switch {
	case w.help != nil:
		w.help = nil
	case w.reading != nil:
		w.reading = nil
	case w.watching():
		w.watch = nil
	default:
		w.lanes.selected = nil
		w.onLanes = false
	}
}

// click reports whether it was on a lane.
func (w *workScreen) click(msg clickMsg) bool {
	if msg.inPane() && w.cover() == nil {
		w.onLanes = false
	}
	if msg.part != laneLine {
		return false
	}
	w.board.dropPrompts()
	w.onLanes = true
	w.lanes.choose(msg.index)
	w.watch = &watch{}
	return true
}

// updateBody gives a message to what has the focus.
func (w *workScreen) updateBody(msg tea.Msg, c canvas) tea.Cmd {
	whole := c.less(1) // the footer
	switch {
	case w.cover() != nil:
		return w.cover().update(msg, whole)
	case w.watching():
		w.updateWatch(msg, whole)
		return nil
	case w.focusedPane() == nil:
		w.updateLanes(msg)
		msg = nil
	}
	if w.board == nil {
		return nil
	}
	return w.board.update(msg, w.arrange(c).board)
}

func (w *workScreen) updateWatch(msg tea.Msg, box canvas) {
	press, pressed := msg.(tea.KeyPressMsg)
	switch {
	case pressed && key.Matches(press, keys.left):
		w.watchAnother(-1)
	case pressed && key.Matches(press, keys.right):
		w.watchAnother(1)
	default:
		w.watch.update(msg, w.lanes.watched(box))
	}
}

// watchAnother goes round the ends.
func (w *workScreen) watchAnother(by int) {
	count := len(w.lanes.all())
	w.lanes.choose((w.lanes.selectedAt() + by + count) % count)
	w.watch = &watch{}
}

// updateLanes opens a lane only once one is selected, so that a second Enter at a gate opens none.
func (w *workScreen) updateLanes(msg tea.Msg) {
	press, pressed := msg.(tea.KeyPressMsg)
	switch {
	case !pressed:
	case key.Matches(press, keys.up):
		w.moveAmongLanes(-1)
	case key.Matches(press, keys.down):
		w.moveAmongLanes(1)
	case key.Matches(press, keys.enter) && w.lanes.selectedAt() >= 0:
		w.watch = &watch{}
	}
}

// moveAmongLanes keeps the focus there, should a board appear.
func (w *workScreen) moveAmongLanes(by int) {
	w.onLanes = true
	w.lanes.move(by)
}
