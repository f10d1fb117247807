package agenthook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A turn is what the transcript holds of the turn that is ending. It is filled in backwards.
type turn struct {
	// offered is the last plan that Codex itself picked out, which is the one that it offers to
	// implement. Where it has recorded none, tagged is the last that we find in a reply.
	offered, tagged presented
	// answer is the earliest of our blocks that has been read so far.
	answer heading
	halted bool
	// seen is false if the transcript has no sign of the turn.
	seen bool
}

// A presented is a plan, with the heading of our answer to it if it has had one.
type presented struct {
	text   string
	answer heading
}

func (t turn) lastPlan() presented { return cmp.Or(t.offered, t.tagged) }

// A transcriptRecord is the part that we read of one line. The format is Codex's own, and unpublished.
type transcriptRecord struct {
	Payload struct {
		Type string `json:"type"`
		Turn string `json:"turn_id"`
		// Item is set for "item_completed".
		Item struct {
			Type string `json:"type"`
			Text string `json:"text"`
		} `json:"item"`
		// The rest is set for "message".
		Role    string `json:"role"`
		Content []struct {
			Text string `json:"text"`
		} `json:"content"`
		Metadata struct {
			Turn string `json:"turn_id"`
		} `json:"internal_chat_message_metadata_passthrough"`
	} `json:"payload"`
}

const turnStarts = "task_started"

// telling has a word from each kind of line that matters. Decoding the others would be most of the work.
var telling = [][]byte{[]byte(turnStarts), []byte(`"Plan"`), []byte("proposed_plan"), []byte("[gatehouse: ")}

// readTurn reads from the end of the transcript to the start of the turn, and no further.
func readTurn(path, id string) (turn, error) {
	var t turn
	if path == "" {
		return t, nil
	}
	for line, err := range linesBackwards(path) {
		if err != nil {
			return turn{}, err
		}
		if !slices.ContainsFunc(telling, func(word []byte) bool { return bytes.Contains(line, word) }) {
			continue
		}
		var record transcriptRecord
		err := json.Unmarshal(line, &record)
		// Other kinds of record use the same names for other things.
		if _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !otherShape {
			return turn{}, fmt.Errorf("%s has a damaged line: %w", path, err)
		}
		owner := cmp.Or(record.Payload.Turn, record.Payload.Metadata.Turn, id)
		id = cmp.Or(id, owner) // an event that names no turn is about the last
		t.seen = t.seen || owner == id
		if owner != id || record.Payload.Type == turnStarts {
			break
		}
		t.take(record)
	}
	return t, nil
}

func (t *turn) take(record transcriptRecord) {
	payload := record.Payload
	if payload.Item.Type == "Plan" && strings.TrimSpace(payload.Item.Text) != "" {
		t.offered = cmp.Or(t.offered, presented{text: payload.Item.Text, answer: t.answer})
	}
	if payload.Type != "message" {
		return
	}
	var reply strings.Builder
	for _, part := range payload.Content {
		switch payload.Role {
		case "assistant":
			reply.WriteString(part.Text)
		case "user":
			t.answer = cmp.Or(headingOf(part.Text), t.answer)
			t.halted = t.halted || t.answer == headingHalt
		}
	}
	if plan := taggedPlan(reply.String()); plan != "" {
		t.tagged = cmp.Or(t.tagged, presented{text: plan, answer: t.answer})
	}
}

// headingOf returns "" for a message that is not a block of ours. That includes the one with
// which Codex reports a dead hook, so the plan is then presented again.
func headingOf(message string) heading {
	if !strings.HasPrefix(message, "<hook_prompt ") {
		return ""
	}
	return heading(anyHeading.FindString(message))
}
