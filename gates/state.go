package gates

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Status says where a session stands.
type Status string

// Every status that a session can have.
const (
	Running     Status = "running"
	Interrupted Status = "interrupted"
	Waiting     Status = "waiting"
	Done        Status = "done"
	Stopped     Status = "stopped"
	Failed      Status = "failed"
)

// State is a session as seen from outside.
type State struct {
	Session  string
	Workflow string
	Title    string
	Updated  time.Time
	Status   Status
	// Over is true when resuming can change nothing.
	Over    bool
	Gate    *Gate
	Outcome Outcome
	Files   []string
	Err     *Error
	Usage   Usage
	// Parent is the session that handed over to this one.
	Parent string
	// Next is the session that this one handed over to. Unless this one is over, it
	// waits for that one.
	Next *Handoff
	// Unsaved is true for a failure after which the disk does not hold the session.
	Unsaved bool `json:",omitempty"`
}

// A Handoff is work for another workflow. It is data and never a command line,
// because a journal may have come with a cloned repository.
type Handoff struct {
	Session  string `json:"session"`
	Workflow string `json:"workflow"`
	// File is a path from the session's folder, and Slice an id in it.
	File  string `json:"file,omitempty"`
	Slice string `json:"slice,omitempty"`
	// Text is the task, Options are the ways to do it, and Background is material.
	Text       string   `json:"text,omitempty"`
	Options    []string `json:"options,omitempty"`
	Background string   `json:"background,omitempty"`
	// Title names the task in a few words, for a record of it.
	Title string `json:"title,omitempty"`
	// Context is the path of a file that the models get as material, as they would by --context.
	Context string `json:"context,omitempty"`
	// Then is a workflow to go on to afterwards.
	Then string `json:"then,omitempty"`
}

// An Outcome is how a workflow ended.
type Outcome struct {
	Status Status          `json:"status"`
	Result json.RawMessage `json:"result,omitempty"`
	// PrintResult asks for Result on stdout even when a person is watching.
	PrintResult bool `json:"print_result,omitempty"`
	// Message is one sentence or two; Summary is the hand-off, in markdown.
	Message string `json:"message"`
	Summary string `json:"summary,omitempty"`
	// Verdict, if it is set, is a word or two that tell this ending from others of its status, such as "rejected".
	Verdict string `json:"verdict,omitempty"`
	// Caution is true if the session is done, with a reservation that Message gives.
	Caution bool `json:"caution,omitempty"`
	// Code is the error code of an ending that is a failure.
	Code string `json:"code,omitempty"`
	// Views show the result, beyond its summary.
	Views []View `json:"views,omitempty"`
	// Files are those that were changed other than by the engine's writes.
	Files []string `json:"files,omitempty"`
	// Offers are what could be done next. Handoff is what the operator has asked for.
	Offers  []Offer  `json:"offers,omitempty"`
	Handoff *Handoff `json:"handoff,omitempty"`
}

// An Offer is a hand-off with a label.
type Offer struct {
	Label string `json:"label"`
	Handoff
}

// An Error has a stable code for programs, and a message that tells a person
// what happened and what to do next.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error.
func Errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError returns err with the code that it carries, or else with fallback.
func AsError(err error, fallback string) *Error {
	code := fallback
	var coded interface{ ErrorCode() string }
	if errors.As(err, &coded) {
		code = coded.ErrorCode()
	}
	return &Error{Code: code, Message: err.Error()}
}

// ErrorCode lets AsError find the code. Errors of other packages carry theirs
// by the same method.
func (e *Error) ErrorCode() string { return e.Code }
