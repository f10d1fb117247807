package tui

import (
	"slices"

	"gatehouse/gates"
)

// mostFinished bounds the lanes and notices that are kept.
const mostFinished = 100

// lanes shows what has finished, and under it a lane for each call in flight.
type lanes struct {
	// finished holds lanes and notices.
	finished []gates.Event
	running  []gates.Lane
	// transcripts has one for the key of each lane.
	transcripts map[string]*transcript
	// selected is nil until the operator picks a lane.
	selected *gates.Lane
}

func (l *lanes) notice(n gates.Notice) { l.finish(n) }

// finish forgets the oldest of what has finished, once there is too much.
func (l *lanes) finish(event gates.Event) {
	l.finished = append(l.finished, event)
	if len(l.finished) <= mostFinished {
		return
	}
	oldest, isLane := l.finished[0].(gates.Lane)
	l.finished = slices.Delete(l.finished, 0, 1)
	if isLane && !slices.ContainsFunc(l.all(), func(lane gates.Lane) bool { return lane.Key == oldest.Key }) {
		delete(l.transcripts, oldest.Key)
	}
}

func (l *lanes) used(use gates.ToolUsed) {
	if t := l.transcripts[use.Lane]; t != nil {
		t.used(use)
	}
}

func (l *lanes) transcriptOf(key string) *transcript {
	if l.transcripts == nil {
		l.transcripts = map[string]*transcript{}
	}
	if l.transcripts[key] == nil {
		l.transcripts[key] = &transcript{}
	}
	return l.transcripts[key]
}

// all returns the lanes in the order in which they are drawn.
func (l *lanes) all() []gates.Lane {
	var all []gates.Lane
	for _, event := range l.finished {
		if lane, ok := event.(gates.Lane); ok {
			all = append(all, lane)
		}
	}
	return append(all, l.running...)
}

func sameLane(a, b gates.Lane) bool { return a.Key == b.Key && a.Started.Equal(b.Started) }

// selectedAt returns the place in all of the selected lane, or -1.
func (l *lanes) selectedAt() int {
	if l.selected == nil {
		return -1
	}
	return slices.IndexFunc(l.all(), func(lane gates.Lane) bool { return sameLane(lane, *l.selected) })
}

// choose selects the lane at a place, or the nearest that there is.
func (l *lanes) choose(at int) {
	all := l.all()
	if len(all) == 0 {
		return
	}
	if l.selectedAt() >= 0 {
		l.transcripts[l.selected.Key].forgetDrawing()
	}
	l.selected = &all[clamp(at, 0, len(all)-1)]
}

// move starts from the first lane that runs, or else from the last that finished.
func (l *lanes) move(by int) {
	if at := l.selectedAt(); at >= 0 {
		l.choose(at + by)
		return
	}
	l.choose(len(l.all()) - len(l.running))
}

// update takes news of a call. The calls of one judgment share a line and a clock, unless one went wrong.
func (l *lanes) update(lane gates.Lane) {
	l.transcriptOf(lane.Key).hear(lane)
	lane.Said = "" // the transcript has it
	if earlier, found := l.remove(lane.Key); found {
		lane.Started = earlier.Started
	}
	if !lane.Ended.IsZero() {
		l.finish(lane)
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
