package tui

import (
	"fmt"
	"slices"
	"time"

	"gatehouse/gates"
	"gatehouse/render"
)

// A box with more lines than this has a blank one between what has finished and what is running.
const crampedLanes = 7

// lanes shows what has finished, and under it a lane for each call in flight.
type lanes struct {
	// finished holds lanes and notices.
	finished []gates.Event
	running  []gates.Lane
}

func (l *lanes) notice(n gates.Notice) { l.finished = append(l.finished, n) }

// update takes news of a call. The calls of one judgment share a line and a clock, unless one went wrong.
func (l *lanes) update(lane gates.Lane) {
	if earlier, found := l.remove(lane.Key); found {
		lane.Started = earlier.Started
	}
	if !lane.Ended.IsZero() {
		l.finished = append(l.finished, lane)
		return
	}
	at := slices.IndexFunc(l.running, func(other gates.Lane) bool { return keyBefore(lane.Key, other.Key) })
	if at < 0 {
		at = len(l.running)
	}
	l.running = slices.Insert(l.running, at, lane)
}

// remove takes out the lane with a key. One that went wrong stays on show.
func (l *lanes) remove(key string) (gates.Lane, bool) {
	wanted := func(lane gates.Lane) bool { return lane.Key == key && lane.Problem == "" }
	for i, lane := range l.running {
		if wanted(lane) {
			l.running = slices.Delete(l.running, i, i+1)
			return lane, true
		}
	}
	for i, event := range l.finished {
		if lane, ok := event.(gates.Lane); ok && wanted(lane) {
			l.finished = slices.Delete(l.finished, i, i+1)
			return lane, true
		}
	}
	return gates.Lane{}, false
}

// keyBefore puts short keys first, so that c2 comes before c10.
func keyBefore(a, b string) bool {
	if len(a) != len(b) {
		return len(a) < len(b)
	}
	return a < b
}

func (l *lanes) view(timeline gates.Timeline, c canvas) []string {
	room := c.inside()
	room.width = min(room.width, readingWidth)
	room.height = max(room.height, 1)
	now := time.Now()

	finished := l.finishedLines(room, now)
	running := l.runningLines(room, now)
	lines := slices.Concat(finished, running)
	if room.height > crampedLanes {
		lines = spaced(finished, running)
	}

	title := "Starting"
	if timeline.Current < len(timeline.Stages) {
		title = "Working · " + timeline.Stages[timeline.Current]
	}
	box := render.Box{Title: c.theme.Title(title), Lines: lastOf(lines, room.height), Width: c.width, Height: c.height}
	if len(l.running) > 1 {
		box.Note = c.theme.Muted().Render(fmt.Sprintf("%d calls at once", len(l.running)))
	}
	return c.theme.Box(box)
}

func (l *lanes) finishedLines(room canvas, now time.Time) []string {
	var lines []string
	for _, event := range lastOf(l.finished, room.height) {
		switch e := event.(type) {
		case gates.Lane:
			lines = append(lines, room.theme.Lane(e, now, room.width)...)
		case gates.Notice:
			lines = append(lines, room.theme.Notice(e, room.width))
		}
	}
	return lines
}

// runningLines gives each lane two lines if all can have them, and counts those that get none.
// A command that runs alone gets all the room for its output.
func (l *lanes) runningLines(room canvas, now time.Time) []string {
	if len(l.running) == 1 && room.height > 1 {
		return room.theme.LaneWithOutput(l.running[0], now, room.width, room.height)
	}
	crowded := 2*len(l.running) > room.height
	var lines []string
	for _, lane := range l.running {
		drawn := room.theme.Lane(lane, now, room.width)
		if crowded {
			drawn = atMost(drawn, 1)
		}
		lines = append(lines, drawn...)
	}
	if len(lines) <= room.height {
		return lines
	}
	shown := room.height - 1
	more := fmt.Sprintf("  and %d more", len(lines)-shown)
	return append(lines[:shown], room.theme.Muted().Render(more))
}

// lastOf returns the last n items, or all of them if there are fewer.
func lastOf[T any](items []T, n int) []T { return items[max(len(items)-n, 0):] }
