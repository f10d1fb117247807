package agenthook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// exitBlocks is the exit code that both agents take for a refusal, with its reason on stderr.
const exitBlocks = 2

const notApproved = "The plan is not approved in gatehouse."

// A Reply is what the hook prints, and its exit code.
type Reply struct {
	Stdout []byte
	Exit   int
	Stderr string
	// Withheld is true if an approval was not passed on, because the plan has changed since.
	Withheld bool
}

func replyWith(output any) Reply {
	line, err := json.Marshal(output)
	if err != nil {
		return Reply{Exit: exitBlocks, Stderr: "the reply could not be written: " + err.Error()}
	}
	return Reply{Stdout: append(line, '\n')}
}

func decodeEvent(input []byte, into any) error {
	if len(bytes.TrimSpace(input)) == 0 {
		return errors.New("the event is empty")
	}
	if err := json.Unmarshal(input, into); err != nil {
		return fmt.Errorf("the event cannot be read: %w", err)
	}
	return nil
}

func wrongEvent(sent, wanted string) error {
	return fmt.Errorf("the event is named %q, and this hook answers %s", sent, wanted)
}
