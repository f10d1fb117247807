package tui

import (
	"fmt"
	"time"

	"gatehouse/gates"
	"gatehouse/render"
)

// A box with more lines than this has a blank one between what has finished and what is running.
const crampedLanes = 7

const laneLine part = "lane"

// A listing is the lanes as they are being drawn.
type listing struct {
	room  canvas
	now   time.Time
	lines []string
	// next is the place of the lane that is drawn next, and selected that of the selected one, or -1.
	next, selected int
	// The selected lane is the lines from selectedStart up to selectedEnd.
	selectedStart, selectedEnd int
}

func (ls *listing) addLane(lines []string) {
	if ls.next == ls.selected {
		ls.selectedStart = len(ls.lines)
		ls.selectedEnd = len(ls.lines) + len(lines)
	}
	for _, line := range lines {
		ls.lines = append(ls.lines, clickable(render.Fit(line, ls.room.width), target{part: laneLine, index: ls.next}))
	}
	ls.next++
}

func (l *lanes) view(timeline gates.Timeline, c canvas, focused bool) []string {
	ls := &listing{room: c.inside(), now: time.Now(), selected: l.selectedAt()}
	ls.room.width = min(ls.room.width, readingWidth)
	ls.room.height = max(ls.room.height, 1)
	l.listFinished(ls)
	if ls.room.height > crampedLanes && len(l.finished) > 0 && len(l.running) > 0 {
		ls.lines = append(ls.lines, "")
	}
	l.listRunning(ls)

	title := "Starting"
	if timeline.Current < len(timeline.Stages) {
		title = "Working · " + timeline.Stages[timeline.Current]
	}
	box := render.Box{Title: c.theme.Title(title), Width: c.width, Height: c.height, Focused: focused}
	top := max(len(ls.lines)-ls.room.height, 0)
	if ls.selected >= 0 {
		top = min(top, ls.selectedStart)
		box.Marked = [2]int{ls.selectedStart - top, ls.selectedEnd - top}
	}
	box.Lines = atMost(ls.lines[top:], ls.room.height)
	if len(l.running) > 1 {
		box.Note = c.theme.Muted().Render(fmt.Sprintf("%d calls at once", len(l.running)))
	}
	return c.theme.Box(box)
}

// listFinished draws only those that can be on screen.
func (l *lanes) listFinished(ls *listing) {
	for i, event := range l.finished {
		inReach := len(l.finished)-i <= ls.room.height || (ls.selected >= 0 && ls.next >= ls.selected)
		switch e := event.(type) {
		case gates.Lane:
			if inReach {
				ls.addLane(ls.room.theme.Lane(e, ls.now, ls.room.width))
			} else {
				ls.next++
			}
		case gates.Notice:
			if inReach {
				ls.lines = append(ls.lines, ls.room.theme.Notice(e, ls.room.width))
			}
		}
	}
}

// listRunning gives each lane two lines if all can have them, and counts those that get none unless
// the operator is moving among them. A command that runs alone gets all the room for its output.
func (l *lanes) listRunning(ls *listing) {
	room := ls.room
	if len(l.running) == 1 && room.height > 1 {
		ls.addLane(room.theme.LaneWithOutput(l.running[0], ls.now, room.width, room.height))
		return
	}
	shown := l.running
	if len(shown) > room.height && ls.selected < 0 {
		shown = shown[:room.height-1]
	}
	crowded := 2*len(l.running) > room.height
	for _, lane := range shown {
		drawn := room.theme.Lane(lane, ls.now, room.width)
		if crowded {
			drawn = atMost(drawn, 1)
		}
		ls.addLane(drawn)
	}
	if more := len(l.running) - len(shown); more > 0 {
		ls.lines = append(ls.lines, room.theme.Muted().Render(fmt.Sprintf("  and %d more", more)))
	}
}
