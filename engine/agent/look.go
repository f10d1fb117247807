package agent

import (
	"context"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/llm"
)

func (t Task[T]) looks(c Caller) bool { return t.Looks && c.Repo != nil }

// look lets the model use the tools, and returns what it saw as material for the
// schema call. That call is a conversation of its own, because services differ on
// whether tools and a schema can meet.
func (t Task[T]) look(c Caller) (string, error) {
	if !t.looks(c) {
		return "", nil
	}
	limits := c.policy().Look
	var seen strings.Builder
	uses := 0
	bytes := 0
	_, err := t.work(c, "look", limits.Prompt, Toolbox{
		Tools: RepoTools,
		Turns: limits.Turns,
		Doing: "looking at the repository",
		Spent: func() bool { return uses >= limits.ToolCalls || bytes >= limits.Bytes },
		Use: func(key string, call llm.ToolCall) (ToolUse, error) {
			use, err := engine.Step(c.Run, key, func(ctx context.Context) (ToolUse, error) {
				return UseTool(ctx, *c.Repo, call), ctx.Err()
			})
			uses++
			bytes += use.size()
			seen.WriteString(use.material() + "\n\n")
			return use, err
		},
	})
	return seen.String(), err
}
