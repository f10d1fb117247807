package agenthook

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"gatehouse/store"
)

// claude is the protocol of Claude Code, whose model presents a plan by calling a tool.
type claude struct{}

const (
	planTool = "ExitPlanMode"

	// We install the hook for preToolUse. Under permissionRequest Claude Code's own dialog is
	// open at the same time, but somebody may have wired it so.
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
)

var errNoPlanFile = errors.New("no plan was presented: write the whole plan to the plan file first")

// A claudeCall is what a reply to Claude Code needs from its event.
type claudeCall struct {
	event string
	// input is echoed with an approval, which is dropped without it.
	input json.RawMessage
	// file is where the plan is kept, and inFile what it held when the event was read.
	file, inFile string
}

type claudeEvent struct {
	Session string          `json:"session_id"`
	Dir     string          `json:"cwd"`
	Name    string          `json:"hook_event_name"`
	Tool    string          `json:"tool_name"`
	Input   json.RawMessage `json:"tool_input"`
}

type planInput struct {
	Plan string `json:"plan"`
	File string `json:"planFilePath"`
}

func (claude) read(input []byte) (Event, error) {
	var sent claudeEvent
	if err := decodeEvent(input, &sent); err != nil {
		return Event{}, err
	}
	event := Event{Conversation: sent.Session, Dir: sent.Dir, claude: claudeCall{event: sent.Name, input: sent.Input}}
	switch {
	case sent.Name != preToolUse && sent.Name != permissionRequest:
		return event, wrongEvent(sent.Name, preToolUse)
	case sent.Tool == "":
		return event, errors.New("the event names no tool")
	case sent.Tool != planTool:
		return event, nil
	}

	var call planInput
	if err := decodeEvent(sent.Input, &call); err != nil {
		return event, err
	}
	inFile, err := readPlanFile(call.File)
	if err != nil {
		return event, err
	}
	// After an approval Claude Code carries out the file, whatever the call held.
	plan := inFile
	if plan == "" {
		plan = call.Plan
	}
	if strings.TrimSpace(plan) == "" {
		return event, errNoPlanFile
	}
	if call.Plan != "" && call.Plan != plan {
		event.claude.input = withPlan(sent.Input, plan)
	}
	event.Plan = plan
	event.claude.file = call.File
	event.claude.inFile = inFile
	return event, nil
}

// withPlan keeps an approval from echoing a text that nobody was shown.
func withPlan(input json.RawMessage, plan string) json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(input, &fields)     // it has been read as an object already
	fields["plan"], _ = json.Marshal(plan) // a string
	input, _ = json.Marshal(fields)
	return input
}

// readPlanFile returns "" if there is no such file.
func readPlanFile(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	file, err := store.ReadText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("the plan file is of no use: %w", err)
	}
	return file.Text, nil
}

type claudeOutput struct {
	Continue   *bool           `json:"continue,omitempty"`
	StopReason string          `json:"stopReason,omitempty"`
	Message    string          `json:"systemMessage,omitempty"`
	Specific   *claudeSpecific `json:"hookSpecificOutput,omitempty"`
}

// A claudeSpecific has Decision for permissionRequest, and the other fields for preToolUse.
type claudeSpecific struct {
	Event    string          `json:"hookEventName"`
	Verdict  string          `json:"permissionDecision,omitempty"`
	Reason   string          `json:"permissionDecisionReason,omitempty"`
	Input    json.RawMessage `json:"updatedInput,omitempty"`
	Context  string          `json:"additionalContext,omitempty"`
	Decision *claudeDecision `json:"decision,omitempty"`
}

type claudeDecision struct {
	Behavior  string          `json:"behavior"`
	Input     json.RawMessage `json:"updatedInput,omitempty"`
	Message   string          `json:"message,omitempty"`
	Interrupt bool            `json:"interrupt,omitempty"`
}

func (claude) pass(Event) Reply { return replyWith(claudeOutput{}) }

const planChanged = "The plan file changed while the user was reviewing it, so their approval does not cover it. " +
	"Read the file, and call " + planTool + " again to have it reviewed as it now is."

func (c claude) allow(e Event, notes string) Reply {
	now, err := readPlanFile(e.claude.file)
	if err != nil || now != e.claude.inFile {
		reply := c.revise(e, planChanged)
		reply.Withheld = true
		return reply
	}
	if e.claude.event == permissionRequest {
		// This event has no way to the model, so the user is shown what to pass on.
		decision := &claudeDecision{Behavior: "allow", Input: e.claude.input}
		return replyWith(claudeOutput{Message: notes, Specific: &claudeSpecific{Event: permissionRequest, Decision: decision}})
	}
	return replyWith(claudeOutput{Specific: &claudeSpecific{Event: preToolUse, Verdict: "allow", Input: e.claude.input, Context: notes}})
}

func (claude) revise(e Event, feedback string) Reply {
	return replyWith(claudeOutput{Specific: denial(e, feedback)})
}

// halt denies as well as stops, because a stop alone opens Claude Code's own dialog.
func (claude) halt(e Event, reason string) Reply {
	denied := denial(e, reason)
	if denied.Decision != nil {
		denied.Decision.Interrupt = true // that event ignores "continue"
		return replyWith(claudeOutput{Message: reason, Specific: denied})
	}
	return replyWith(claudeOutput{Continue: new(false), StopReason: notApproved, Specific: denied})
}

func denial(e Event, reason string) *claudeSpecific {
	if e.claude.event == permissionRequest {
		return &claudeSpecific{Event: permissionRequest, Decision: &claudeDecision{Behavior: "deny", Message: reason}}
	}
	return &claudeSpecific{Event: preToolUse, Verdict: "deny", Reason: reason}
}
