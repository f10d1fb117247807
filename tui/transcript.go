package tui

import (
	"slices"
	"strings"
	"time"

	"gatehouse/gates"
)

// These bound what is kept of one lane.
const (
	mostEntries         = 400
	mostTranscriptBytes = 128 << 10
)

// A transcript is what one lane has said and done, oldest first.
type transcript struct {
	entries []*laneEntry
	// cut is true once the oldest have been dropped.
	cut bool
}

// A laneEntry is the words of one call, one use of a tool, or a problem.
type laneEntry struct {
	kind entryKind
	text string
	// call is when the call that it belongs to began.
	call time.Time

	// lines are the text as it was last drawn, which was the drawn text on this paper.
	lines []string
	drawn string
	paper paper
	// wholeLines counts those that come of drawn up to its last line end.
	wholeLines int
}

type entryKind int

const (
	saidEntry entryKind = iota
	toolEntry
	problemEntry
)

// hear takes the latest picture of a call or a command.
func (t *transcript) hear(lane gates.Lane) {
	text := lane.Said
	if lane.Model == "" {
		text = strings.ReplaceAll(lane.Output.Tail, "\t", "    ")
	}
	t.put(saidEntry, lane.Started, strings.TrimLeft(text, "\n"))
	t.put(problemEntry, lane.Started, lane.Problem)
	t.trim()
}

func (t *transcript) used(use gates.ToolUsed) {
	t.entries = append(t.entries, &laneEntry{kind: toolEntry, text: use.What})
	t.trim()
}

// put replaces the call's entry of that kind, or adds one if there is any text.
func (t *transcript) put(kind entryKind, call time.Time, text string) {
	at := slices.IndexFunc(t.entries, func(e *laneEntry) bool { return e.kind == kind && e.call.Equal(call) })
	switch {
	case at >= 0:
		t.entries[at].text = text
	case text != "":
		t.entries = append(t.entries, &laneEntry{kind: kind, text: text, call: call})
	}
}

func (t *transcript) trim() {
	size := 0
	for _, e := range t.entries {
		size += len(e.text)
	}
	for len(t.entries) > mostEntries || (size > mostTranscriptBytes && len(t.entries) > 1) {
		size -= len(t.entries[0].text)
		t.entries = slices.Delete(t.entries, 0, 1)
		t.cut = true
	}
}

// lines draws the transcript, with a blank line wherever the kind of entry changes.
func (t *transcript) lines(on paper) []string {
	var lines []string
	if t.cut {
		lines = on.theme.Said("[the start is left out here; `gatehouse log` has it]", on.width)
	}
	for i, e := range t.entries {
		if i > 0 && (e.kind != toolEntry || t.entries[i-1].kind != toolEntry) {
			lines = append(lines, "")
		}
		e.draw(on)
		lines = append(lines, e.lines...)
	}
	return lines
}

// forgetDrawing frees the lines of a transcript that is no longer on screen.
func (t *transcript) forgetDrawing() {
	for _, e := range t.entries {
		*e = laneEntry{kind: e.kind, text: e.text, call: e.call}
	}
}

// draw wraps only the last line and what has been added since, so a frame costs no more in a long reply.
func (e *laneEntry) draw(on paper) {
	switch {
	case on == e.paper && e.text == e.drawn:
		return
	case e.kind == toolEntry:
		e.lines = on.theme.ToolUsed(e.text, on.width)
	case e.kind == problemEntry:
		e.lines = on.theme.Problem(e.text, on.width)
	default:
		e.drawWords(on)
	}
	e.drawn = e.text
	e.paper = on
}

func (e *laneEntry) drawWords(on paper) {
	from := strings.LastIndexByte(e.drawn, '\n') + 1
	if on != e.paper || !strings.HasPrefix(e.text, e.drawn) {
		from = 0
		e.wholeLines = 0
	}
	e.lines = e.lines[:e.wholeLines]
	for line := range strings.Lines(e.text[from:]) {
		words, isWhole := strings.CutSuffix(line, "\n")
		e.lines = append(e.lines, on.theme.Said(words, on.width)...)
		if isWhole {
			e.wholeLines = len(e.lines)
		}
	}
}
