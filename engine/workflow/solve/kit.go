package solve

import (
	"context"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
)

// A kit holds the tools of one attempt.
type kit struct {
	tools []llm.ToolSpec
	// read runs a tool that changes nothing, for a result of at most limit bytes.
	read func(ctx context.Context, view repo.View, call llm.ToolCall, limit int) agent.ToolUse
	// bytes is how much the results may hold in all. It follows the window, so it picks no branch.
	bytes int
}

// One read gets no more than mostOfOneRead. However full the window is, it gets
// leastOfOneRead, since an edit needs the lines that it replaces. Both are in bytes.
const (
	mostOfOneRead  = 24_000
	leastOfOneRead = 2000
)

// newKit keeps a third of the room for the model's own edits.
func newKit(room int) kit {
	return kit{
		tools: slices.Concat(agent.ReadingTools, changingTools, []llm.ToolSpec{blockedSpec, finishSpec}),
		read:  agent.UseReadingTool,
		bytes: max(room*2/3, leastOfOneRead),
	}
}

func (k kit) has(name string) bool {
	return slices.ContainsFunc(k.tools, func(t llm.ToolSpec) bool { return t.Name == name })
}

// readLimit returns the size of the next read, when the results so far hold so many bytes.
func (k kit) readLimit(held int) int { return max(min(k.bytes-held, mostOfOneRead), leastOfOneRead) }
