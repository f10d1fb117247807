package agent

import (
	"fmt"
	"strings"

	"gatehouse/engine/llm"
)

// A Toolbox is what a model can do in one stretch of work.
type Toolbox struct {
	Tools []llm.ToolSpec
	Turns int
	// Doing is for the lane, until a tool has been used.
	Doing string
	// Use carries out one call, and journals it under key.
	Use func(key string, call llm.ToolCall) (ToolUse, error)
	// Spent reports whether no more calls are to be run.
	Spent func() bool
	// Standing, if it is set, tells the model after each turn what it has left.
	Standing func(turnsLeft int) string
}

// Act lets a model work with tools until it has finished or its turns are used up. It
// returns the last exchange, whose Calls are empty if the model finished.
//
// That exchange has Faults if the model refused the tools, and only its turn is spoiled.
// The earlier ones stand, since their tools have run, and another model can go on from them.
func Act(c Caller, t Task[struct{}], box Toolbox) (Exchange, error) {
	last, err := t.work(c, "act", "", box)
	if err == nil && len(last.Faults) > 0 {
		c.Run.Spoil(last.key)
	}
	return last.Exchange, err
}

// A keyedExchange is an exchange and the key of its step.
type keyedExchange struct {
	Exchange
	key string
}

// work is the loop of turns with the tools. Its steps go under the task's key and name.
func (t Task[T]) work(c Caller, name, closing string, box Toolbox) (keyedExchange, error) {
	messages := t.opening(closing)
	next := turn{record: t.record(messages), doing: box.Doing}
	var last keyedExchange
	for n := 1; n <= box.Turns && !box.Spent(); n++ {
		key := fmt.Sprintf("%s/%s/%d", t.Key, name, n)
		next.request = llm.Request{Step: key, Tools: box.Tools, Messages: messages}
		e, err := t.call(c, next)
		last = keyedExchange{Exchange: e.Exchange, key: key}
		if err != nil || len(last.Calls) == 0 {
			return last, err
		}
		results, used, err := box.run(key, last.Calls, func(use ToolUse) { c.Run.ToolUsed(t.Key, use.shown()) })
		if err != nil {
			return last, err
		}
		if box.Standing != nil {
			results[len(results)-1].Content += "\n\n" + box.Standing(box.Turns-n)
		}
		messages = append(messages, llm.Message{Role: llm.Assistant, Content: last.Reply, Calls: last.Calls, Echo: last.Echo})
		messages = append(messages, results...)
		// The results have records of their own.
		next = turn{record: Exchange{Role: t.Role}, doing: strings.Join(used, " · ")}
	}
	return last, nil
}

// run carries out one turn's calls. It returns a message for each, and names those that it ran.
func (box Toolbox) run(key string, calls []llm.ToolCall, show func(ToolUse)) (results []llm.Message, used []string, err error) {
	for i, call := range calls {
		result := llm.Message{Role: llm.Tool, CallID: call.ID, Content: "[not run: that is all that this step allows]"}
		if !box.Spent() {
			use, err := box.Use(fmt.Sprintf("%s/tool/%d", key, i+1), call)
			if err != nil {
				return nil, nil, err
			}
			result.Content = use.material()
			used = append(used, use.Tool)
			show(use)
		}
		results = append(results, result)
	}
	return results, used, nil
}
