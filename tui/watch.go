package tui

import (
	"fmt"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatehouse/gates"
	"gatehouse/render"
)

// A watch shows one lane's transcript. It follows the end until the operator scrolls away from there.
type watch struct {
	scrolled bool
	// top is the first line on screen, while scrolled.
	top int
}

// A watched is a lane, and its transcript as drawn for a box.
type watched struct {
	lane  gates.Lane
	lines []string
	// height is how many of the lines are on screen.
	height int
	// place is the lane's among all that there are, from 1.
	place, of int
}

// A lane's own line and the rule under it stay above its transcript, in a box that is high enough.
const (
	laneHeadingLines = 2
	headedHeight     = 8
)

func (l *lanes) watched(box canvas) watched {
	all := l.all()
	at := l.selectedAt()
	room := box.inside()
	w := watched{lane: all[at], height: max(room.height, 1), place: at + 1, of: len(all)}
	if room.height >= headedHeight {
		w.height -= laneHeadingLines
	}
	w.lines = l.transcripts[w.lane.Key].lines(paper{width: min(room.width, readingWidth), theme: box.theme})
	return w
}

func (w watched) lastTop() int { return max(len(w.lines)-w.height, 0) }

func (w *watch) firstLine(shown watched) int {
	if w.scrolled {
		return min(w.top, shown.lastTop())
	}
	return shown.lastTop()
}

func (w *watch) scroll(by int, shown watched) {
	w.top = clamp(w.firstLine(shown)+by, 0, shown.lastTop())
	w.scrolled = w.top < shown.lastTop()
}

func (w *watch) update(msg tea.Msg, shown watched) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		w.scroll(wheelStep(msg)*scrollLines, shown)
	case tea.KeyPressMsg:
		w.scroll(linesMovedBy(msg, shown), shown)
	}
}

func wheelStep(msg tea.MouseWheelMsg) int {
	switch msg.Button {
	case tea.MouseWheelUp:
		return -1
	case tea.MouseWheelDown:
		return 1
	}
	return 0
}

func linesMovedBy(msg tea.KeyPressMsg, shown watched) int {
	page := max(shown.height-1, 1)
	switch {
	case key.Matches(msg, keys.up):
		return -1
	case key.Matches(msg, keys.down):
		return 1
	case key.Matches(msg, keys.pageUp):
		return -page
	case key.Matches(msg, keys.pageDown):
		return page
	case key.Matches(msg, keys.top):
		return -len(shown.lines)
	case key.Matches(msg, keys.bottom):
		return len(shown.lines)
	}
	return 0
}

func (w *watch) view(shown watched, c canvas) []string {
	room := c.inside()
	width := min(room.width, readingWidth)
	box := render.Box{Width: c.width, Height: c.height, Focused: true, Note: c.theme.Muted().Render(w.standing(shown))}
	box.Title = c.theme.Title(shown.lane.Role)
	if shown.height < room.height {
		box.Title = c.theme.Title(fmt.Sprintf("Lane %d of %d", shown.place, shown.of))
		box.Lines = []string{c.theme.Lane(shown.lane, time.Now(), width)[0], ""}
	}
	if len(shown.lines) == 0 {
		box.Lines = append(box.Lines, render.Wrap(silenceOf(shown.lane), width, c.theme.Muted())...)
	}
	box.Lines = append(box.Lines, atMost(shown.lines[w.firstLine(shown):], shown.height)...)
	return c.theme.Box(box)
}

func (w *watch) standing(shown watched) string {
	below := shown.lastTop() - w.firstLine(shown)
	switch {
	case below > 0:
		return "↓ " + gates.Count(below, "more line")
	case shown.lane.Ended.IsZero():
		return "following"
	}
	return "end"
}

func silenceOf(lane gates.Lane) string {
	switch {
	case !lane.Ended.IsZero():
		return "It said nothing."
	case lane.Words != "":
		return lane.Words
	}
	return "Waiting for the first words."
}

func (w *watch) hints(shown watched) []hint {
	moving := scrollHint
	if w.scrolled {
		moving = hint{key: "end", does: "follow"}
	}
	hints := []hint{backHint, moving}
	if shown.of > 1 {
		hints = append(hints, hint{key: "←→", does: "other lanes"})
	}
	return hints
}
