package agent

import (
	"context"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/llm"
)

// lookThenReply is Do in revision 1.
func (t Task[T]) lookThenReply(c Caller) (Result[T], error) {
	seen, err := t.look(c)
	if err != nil {
		return Result[T]{}, err
	}
	if result, ok := t.recorded(c, t.Key); ok {
		return result, nil
	}
	next, err := t.firstTry(c, seen)
	if err != nil {
		return Result[T]{}, err
	}
	opening := next.request.Messages
	for tries := 1; ; tries++ {
		e, err := t.call(c, next)
		switch {
		case err != nil:
			return Result[T]{}, err
		case e.Accepted != nil:
			return Result[T]{Value: *e.Accepted, Model: e.Model}, nil
		case tries > c.policy().Repairs:
			c.Run.Spoil(t.Key)
			return Result[T]{}, t.unusable(e.Exchange, tries)
		}
		repair := repairMessage(e.Faults)
		next.record = Exchange{Role: t.roleAtTry(tries + 1), Follows: next.request.Step, Sent: []llm.Message{repair}}
		next.request.Step = t.repairKey(tries)
		// Only the latest try goes back, so that repairs do not outgrow a small window.
		next.request.Messages = slices.Concat(opening, []llm.Message{e.quoted(), repair})
	}
}

// firstTry asks for the reply, with what the model saw when it looked.
func (t Task[T]) firstTry(c Caller, seen string) (turn, error) {
	schema, err := t.schema(seen != "")
	if err != nil {
		return turn{}, err
	}
	if seen != "" {
		seen = seenHeading + seen
	}
	messages := t.opening(seen + schema.request())
	record := t.record(messages)
	if t.looks(c) { // the look's records hold the rest
		record.Follows = t.Key + "/look/1"
		record.Sent = []llm.Message{{Role: llm.User, Content: schema.request()}}
	}
	return turn{request: llm.Request{Step: t.Key, Schema: schema.json, Messages: messages}, record: record, schema: &schema}, nil
}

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
