package agenthook

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type codex struct{}

type codexEvent struct {
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	Name    string `json:"hook_event_name"`
	Message string `json:"last_assistant_message"`
}

type codexOutput struct {
	Continue   *bool  `json:"continue,omitempty"`
	StopReason string `json:"stopReason,omitempty"`
	Decision   string `json:"decision,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Message    string `json:"systemMessage,omitempty"`
}

func (codex) read(input []byte) (Event, error) {
	var sent codexEvent
	if err := json.Unmarshal(input, &sent); err != nil {
		return Event{}, fmt.Errorf("the event cannot be read: %w", err)
	}
	if sent.Name == "" {
		return Event{}, errors.New("the event has no name")
	}
	_, rest, _ := strings.Cut(sent.Message, "<proposed_plan>")
	plan, _, _ := strings.Cut(rest, "</proposed_plan>")
	return Event{Conversation: sent.Session, Dir: sent.Dir, Plan: strings.TrimSpace(plan)}, nil
}

func (codex) allow(_ Event, notes string) Reply { return replyWith(codexOutput{Message: notes}) }

func (codex) revise(_ Event, feedback string) Reply {
	return replyWith(codexOutput{Decision: "block", Reason: feedback})
}

func (codex) halt(_ Event, reason string) Reply {
	return replyWith(codexOutput{Continue: new(false), StopReason: reason})
}
