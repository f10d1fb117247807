package design

import (
	"errors"
	"fmt"

	"gatehouse/engine/agent"
)

// Input is what a session is started with.
type Input struct {
	Description string `json:"description"`
	// Draft is the operator's own document, if the loop starts on one.
	Draft string `json:"draft"`
	// Out is the document's path from the session's folder.
	Out string `json:"out"`
	// Writer and Reviewer replace the built-in personas.
	Writer   string `json:"writer"`
	Reviewer string `json:"reviewer"`
	// Window is the models' when the session began, in tokens.
	Window int `json:"window"`
	agent.Grounding
}

// Validate says what is wrong with the input of a new session, in terms of the flags.
func (in Input) Validate() error { return latest().validate(in) }

func (r revision) validate(in Input) error {
	switch {
	case in.Description+in.Draft == "" || in.Out == "":
		return errors.New("there is neither a description nor a draft")
	case in.Window < r.minWindow:
		return fmt.Errorf("--window must be at least %d tokens, not %d", r.minWindow, in.Window)
	}
	return nil
}

// A storedInput is held to the limits of its own session's revision.
type storedInput struct {
	Input
	revision revision
}

func (in storedInput) Validate() error { return in.revision.validate(in.Input) }
