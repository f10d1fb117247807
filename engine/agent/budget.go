package agent

import (
	"cmp"
	"fmt"

	"embed"

	"gatehouse/engine/llm"
	"gatehouse/gates"
)

const (
	// smallWindow is the most that a model has which is taken to need the strict schema.
	smallWindow = 32_768

	// mostOfOneResult keeps one long file from using up a whole look, and leastOfOneResult
	// is the smallest that is worth a call. Both are in bytes.
	mostOfOneResult  = 24_000
	leastOfOneResult = 600
)

func (c Caller) window() int { return cmp.Or(c.Models.Window, llm.UsualWindow) }

// Room returns how many bytes a request may hold, and still leave space for a reply. It may
// differ in a later run, so it can size a prompt or the work of a step, and never pick a branch.
func (c Caller) Room() int {
	const bytesPerToken = 3 // code is denser than prose
	replySpace := min(c.window()/4, 16_000)
	return (c.window() - replySpace) * bytesPerToken
}

// A budget is what is left of a look. Its turns pick the steps, so they come from the
// policy alone. Its bytes follow the window too, and only size what a step returns.
type budget struct{ turns, bytes int }

func (t Task[T]) budget(c Caller, s schema) budget {
	if !t.looks(c) {
		return budget{}
	}
	reading := c.policy().Reading
	turns := cmp.Or(t.Turns, reading.Turns)
	// However long the prompt is, one may check a few lines.
	room := max(t.Room(c)-len(s.request()), 4*leastOfOneResult)
	return budget{turns: turns, bytes: min(turns*cmp.Or(t.BytesInATurn, reading.Bytes), room)}
}

// Room returns what the task's own prompt leaves of c.Room, which may be less than nothing.
func (t Task[T]) Room(c Caller) int {
	const closing = len("\n\n")
	room := c.Room() - len(systemPrompt) - len(t.text()) - closing
	for _, m := range t.history {
		room -= len(m.Content)
	}
	return room
}

// fitted returns the task with its lean start, if the whole one leaves no room for the reply.
func (t Task[T]) fitted(c Caller) Task[T] {
	const schemaAndTerms = 6_000 // at most, in bytes
	if t.Lean != nil && len(systemPrompt)+len(t.Shared)+len(t.Prompt)+schemaAndTerms > c.Room() {
		t.Shared = t.Lean()
	}
	return t
}

// crowdsItsLook reports whether the task's prompt leaves too little of the window to read in.
func (t Task[T]) crowdsItsLook(c Caller) bool {
	if !t.looks(c) || !c.policy().readsAndReplies() {
		return false
	}
	return t.Room(c) < min(c.policy().Reading.Bytes, c.Room()/4)
}

func (b budget) canRead() bool { return b.bytes >= leastOfOneResult }

func (b budget) amount() string {
	const bytesPerLine = 45
	return fmt.Sprintf("%d KB of results (about %d lines)", b.bytes/1000, b.bytes/bytesPerLine)
}

//go:embed prompts
var ownPromptFiles embed.FS

var ownPrompts = PromptsIn(ownPromptFiles)

// terms states the budget before the first turn.
func (b budget) terms(callsInATurn int) string {
	if b.turns == 0 {
		return "# Tools\n\nThis step has no turn for the tools. Reply at once.\n\n"
	}
	return ownPrompts.Fill("tools", struct {
		Turns, Amount      string
		Calls, OneResultKB int
	}{Turns: gates.Count(b.turns, "turn"), Amount: b.amount(), Calls: callsInATurn, OneResultKB: mostOfOneResult / 1000}) + "\n\n"
}

// standing states what is left after a turn.
func (b budget) standing() string {
	if b.turns == 0 || !b.canRead() {
		return "[That was all the looking that this step allows. Reply now, with the JSON object.]"
	}
	return fmt.Sprintf("[Left: %s with the tools, and %s. Reply when you know enough.]", gates.Count(b.turns, "turn"), b.amount())
}
