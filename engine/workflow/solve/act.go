package solve

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/safetext"
)

// An engineer is a model at work on one attempt.
type engineer struct {
	*session
	attempt *attempt
	kit     kit

	// uses counts the calls of tools, and held the bytes of their results.
	uses, held int
	// verdict is that of the latest call.
	verdict  verdict
	finished bool
	// faultyTurn names the latest turn in which a call failed or was refused.
	faultyTurn string
}

// act lets a model try an alternative with the tools.
func (s *session) act(a *attempt) (verdict, error) {
	if err := s.reread(a.key()); err != nil {
		return goOn, err
	}
	task := agent.Task[struct{}]{
		Key:     a.key(),
		Role:    a.role(),
		Purpose: "Attempts",
		Tier:    llm.Capable,
		Shared:  s.sources(),
		Prompt:  s.readSoFar() + s.brief(a.step),
	}
	e := &engineer{session: s, attempt: a, kit: s.rev.newKit(task.Room(s.caller))}
	task.Prompt += "\n\n" + e.instructions()
	last, err := agent.Act(s.caller, task, agent.Toolbox{
		Tools:    e.kit.tools,
		Turns:    s.rev.turns,
		Doing:    a.action,
		Spent:    e.spent,
		Use:      e.use,
		Standing: e.standing,
	})
	if err != nil {
		return goOn, err
	}
	if len(last.Faults) > 0 {
		return goOn, gates.Errorf(llm.NoTools, "without tools %s cannot edit anything; resume to try again, or with another model. The fault: %s",
			last.Model, last.Faults[0])
	}
	if e.kit.has(finishTool) && len(last.Calls) == 0 { // a model may stop with a plain reply all the same
		a.said = strings.TrimSpace(safetext.Clean(last.Reply))
	}
	return e.verdict, nil
}

func (e *engineer) instructions() string {
	return prompt("attempt", struct {
		Action                 string
		Turns, Calls           int
		AllKB, MostKB, LeastKB int
		MayBlock, MayFinish    bool
	}{
		Action:    e.attempt.action,
		Turns:     e.rev.turns,
		Calls:     e.rev.toolCalls,
		AllKB:     e.kit.bytes / 1000,
		MostKB:    e.kit.readLimit(0) / 1000,
		LeastKB:   leastOfOneRead / 1000,
		MayBlock:  e.kit.has(blockedTool),
		MayFinish: e.kit.has(finishTool),
	})
}

// spent is true after an abort or a block too: no other tool runs, and no other turn is taken.
func (e *engineer) spent() bool { return e.finished || e.verdict != goOn || e.uses >= e.rev.toolCalls }

func (e *engineer) standing(turnsLeft int) string {
	return fmt.Sprintf("[Left: %s and %s.]", gates.Count(turnsLeft, "turn"), gates.Count(e.rev.toolCalls-e.uses, "tool call"))
}

// use carries out one call of a tool, and counts it.
func (e *engineer) use(key string, call llm.ToolCall) (agent.ToolUse, error) {
	use, v, err := e.carryOut(key, call)
	e.verdict = v
	e.uses++
	e.held += len(use.Result)
	if strings.HasPrefix(use.Result, "[error:") || strings.HasPrefix(use.Result, "[refused:") {
		e.faultyTurn = turnOf(key)
	}
	return use, err
}

// turnOf returns what the keys of one turn's calls have in common.
func turnOf(key string) string { return path.Dir(key) }

func (e *engineer) carryOut(key string, call llm.ToolCall) (agent.ToolUse, verdict, error) {
	if e.kit.has(call.Name) {
		switch call.Name {
		case finishTool:
			return e.finish(key, call), goOn, nil
		case blockedTool:
			use, v := e.attempt.useBlocked(call)
			return use, v, nil
		case editTool, writeTool, deleteTool, runTool:
			return e.useChanging(key, e.attempt, call)
		}
	}
	use, err := engine.Step(e.run, key, func(ctx context.Context) (agent.ToolUse, error) {
		return e.kit.read(ctx, e.tree.view(), call, e.kit.readLimit(e.held)), ctx.Err()
	})
	return use, goOn, err
}

// finish is turned down in a turn with a fault, which the model has yet to see.
func (e *engineer) finish(key string, call llm.ToolCall) agent.ToolUse {
	if e.faultyTurn == turnOf(key) {
		return agent.ToolUse{Tool: finishTool, Result: toolError("an earlier call of this turn failed; see to that first")}
	}
	var args arguments
	_ = json.Unmarshal([]byte(call.Arguments), &args) // the work is checked with or without a summary
	e.attempt.said = strings.TrimSpace(safetext.Clean(args.Summary))
	e.finished = true
	return agent.ToolUse{Tool: finishTool, Result: "done"}
}
