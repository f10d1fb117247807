package agenthook

import (
	"encoding/json"
	"errors"
	"fmt"
)

type claude struct{}

// A claudeCall is what a reply to Claude Code needs from its event.
type claudeCall struct {
	input json.RawMessage
}

type claudeEvent struct {
	Session string          `json:"session_id"`
	Dir     string          `json:"cwd"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
}

type claudeOutput struct {
	Decision claudeDecision `json:"hookSpecificOutput"`
}

type claudeDecision struct {
	Event   string          `json:"hookEventName"`
	Verdict string          `json:"permissionDecision"`
	Reason  string          `json:"permissionDecisionReason,omitempty"`
	Input   json.RawMessage `json:"updatedInput,omitempty"`
	Context string          `json:"additionalContext,omitempty"`
}

func (claude) read(input []byte) (Event, error) {
	var sent claudeEvent
	if err := json.Unmarshal(input, &sent); err != nil {
		return Event{}, fmt.Errorf("the event cannot be read: %w", err)
	}
	if sent.Tool == "" {
		return Event{}, errors.New("the event names no tool")
	}
	event := Event{Conversation: sent.Session, Dir: sent.Dir, claude: claudeCall{input: sent.Input}}
	if sent.Tool != "ExitPlanMode" {
		return event, nil
	}
	var call struct{ Plan string }
	if err := json.Unmarshal(sent.Input, &call); err != nil || call.Plan == "" {
		return Event{}, errors.New("the event holds no plan")
	}
	event.Plan = call.Plan
	return event, nil
}

func (claude) allow(e Event, notes string) Reply {
	return replyWith(claudeOutput{claudeDecision{Event: "PreToolUse", Verdict: "allow", Input: e.claude.input, Context: notes}})
}

func (claude) revise(_ Event, feedback string) Reply {
	return replyWith(claudeOutput{claudeDecision{Event: "PreToolUse", Verdict: "deny", Reason: feedback}})
}

func (c claude) halt(e Event, reason string) Reply { return c.revise(e, reason) }
