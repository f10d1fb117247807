package solve

import (
	"context"
	"slices"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
)

// newKit1 reads in pieces of a fixed size, whatever the window. Its attempts end with a reply that uses no tool.
func newKit1(int) kit {
	return kit{
		tools: slices.Concat(agent.RepoTools, changingTools),
		read: func(ctx context.Context, view repo.View, call llm.ToolCall, _ int) agent.ToolUse {
			return agent.UseTool(ctx, view, call)
		},
	}
}
