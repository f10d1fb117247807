package agenthook

import (
	"errors"
	"fmt"
	"regexp"
)

// codex is the protocol of Codex, whose model presents a plan in the reply that ends its turn.
// A hook reaches the model only by blocking the end of the turn, which costs one more reply.
type codex struct{}

const stopEvent = "Stop"

// A heading starts whatever we block with. Codex copies it into the transcript, and so a later
// event of the turn can tell that the plan before it has had its answer.
type heading string

const (
	headingRevise heading = "[gatehouse: changes requested]"
	headingHalt   heading = "[gatehouse: not approved]"
	headingNotes  heading = "[gatehouse: approved, with notes]"
)

var anyHeading = regexp.MustCompile(`\[gatehouse: [a-z, ]+\]`)

// A codexTurn is what we have said so far in the turn that is ending.
type codexTurn struct {
	// answer heads our answer to the turn's last plan, or is "" if it has had none.
	answer heading
	// halted is set if the model has been told once to stop.
	halted bool
}

type codexEvent struct {
	Session    string `json:"session_id"`
	Turn       string `json:"turn_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Name       string `json:"hook_event_name"`
	// Continued is set once any hook has blocked the end of this turn.
	Continued bool `json:"stop_hook_active"`
	// Message has had its plan cut out if the turn was in Plan mode.
	Message string `json:"last_assistant_message"`
}

func (codex) read(input []byte) (Event, error) {
	var sent codexEvent
	if err := decodeEvent(input, &sent); err != nil {
		return Event{}, err
	}
	event := Event{Conversation: sent.Session, Dir: sent.Dir}
	if sent.Name != stopEvent {
		return event, wrongEvent(sent.Name, stopEvent)
	}
	inMessage := taggedPlan(sent.Message)
	if sent.Transcript == "" && sent.Message == "" {
		return event, errors.New("the event has neither a reply nor a transcript, so a plan cannot be found")
	}

	turn, err := readTurn(sent.Transcript, sent.Turn)
	if err != nil && inMessage == "" {
		return event, fmt.Errorf("the transcript, where a plan would be, cannot be read: %w", err)
	}
	if sent.Message == "" && !turn.seen {
		return event, errors.New("the event has no reply, and the transcript has nothing of its turn, so a plan cannot be found")
	}
	// Without a transcript, any earlier block may have been ours.
	unknown := err != nil || sent.Transcript == ""
	event.codex.halted = turn.halted || unknown && sent.Continued
	last := turn.lastPlan()
	switch {
	case inMessage != "":
		event.Plan = inMessage
	case last.answer == "":
		event.Plan = last.text
	default:
		event.codex.answer = last.answer
	}
	return event, nil
}

type codexOutput struct {
	Continue   *bool  `json:"continue,omitempty"`
	StopReason string `json:"stopReason,omitempty"`
	Decision   string `json:"decision,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Message    string `json:"systemMessage,omitempty"`
}

const approved = "The plan is approved in gatehouse."

// pass says where the turn's plan stands, since Codex offers to implement it whatever we have said.
func (codex) pass(e Event) Reply {
	switch e.codex.answer {
	case "":
		return replyWith(codexOutput{})
	case headingNotes:
		return replyWith(codexOutput{Message: approved})
	}
	return replyWith(codexOutput{Message: notApproved + " If Codex offers to implement it, answer no."})
}

func (codex) allow(_ Event, notes string) Reply {
	if notes == "" {
		return replyWith(codexOutput{Message: approved})
	}
	return block(headingNotes, notes, "Keep these notes for when you implement the plan. Do not present it again. Acknowledge them in one sentence.")
}

func (codex) revise(_ Event, feedback string) Reply {
	return block(headingRevise, feedback, "Present the whole revised plan between "+planOpens+" tags.")
}

// halt blocks once in a turn, so that the model learns the reason. A stop is shown only to the user.
func (codex) halt(e Event, reason string) Reply {
	if e.Plan == "" || e.codex.halted {
		return replyWith(codexOutput{Continue: new(false), StopReason: reason})
	}
	return block(headingHalt, reason, "Present no other plan now. Say in one sentence that you have stopped.")
}

func block(head heading, words, next string) Reply {
	return replyWith(codexOutput{Decision: "block", Reason: string(head) + "\n\n" + words + "\n\n" + next})
}
