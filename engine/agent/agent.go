// Package agent owns one judgment by a model: a fresh conversation, a bounded look
// at the repository, a reply that must fit a schema and pass the caller's checks,
// and the repair of one that does not.
package agent

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gatehouse/engine"
	"gatehouse/engine/internal/exact"
	"gatehouse/engine/llm"
	"gatehouse/engine/repo"
)

// A Caller is what a judgment needs from the session.
type Caller struct {
	Run    *engine.Run
	Models llm.Models
	// Repo is nil when models may not see the project.
	Repo *repo.View
	// Policy is that of the session's revision. The zero value stands for FirstPolicy.
	Policy Policy
}

// A Task asks for a reply of type T. The json and jsonschema tags of T make the
// reply's schema, in the order of its fields.
type Task[T any] struct {
	Key string
	// Role labels the lane, and Purpose is the heading that its cost is summed under.
	Role, Purpose string
	Tier          llm.Tier
	// Shared goes before Prompt. Other tasks start with it too, so services can cache it.
	Shared, Prompt string
	// Looks lets the model use the repository first.
	Looks bool
	// Cites names the property that cites the repository. Its enum holds only until
	// the model has looked, so that one which has read nothing cannot guess a line.
	Cites string
	Enums Enums
	// Check returns what is wrong with a reply, in words for the model. It may
	// also complete the reply with what code knows.
	Check func(*T) []string

	// history is the conversation so far, which the step named follows ended.
	history []llm.Message
	follows string
}

// A Result is a valid reply and the model that gave it.
type Result[T any] struct {
	Value T      `json:"value"`
	Model string `json:"model"`
}

type invalidError struct{ message string }

func (e invalidError) Error() string   { return e.message }
func (invalidError) ErrorCode() string { return "invalid_reply" }

// Unusable reports whether err is this one judgment's failure, which a workflow
// may go on from, as opposed to the service's or the session's.
func Unusable(err error) bool {
	return llm.Is(err, llm.Timeout) || llm.Is(err, llm.Filtered) || errors.As(err, &invalidError{})
}

// Do returns a valid reply. An invalid one goes back with its faults, as often as the
// policy allows; after that Do fails, and never fills in what is missing.
func Do[T any](c Caller, t Task[T]) (Result[T], error) {
	seen, err := t.look(c)
	if err != nil {
		return Result[T]{}, err
	}
	if result, ok := t.recorded(c); ok {
		return result, nil
	}
	next, err := t.firstTry(c, seen)
	if err != nil {
		return Result[T]{}, err
	}
	opening := next.request.Messages
	for tries := 1; ; tries++ {
		e, err := t.call(c, next)
		switch {
		case err != nil:
			return Result[T]{}, err
		case e.Accepted != nil:
			return Result[T]{Value: *e.Accepted, Model: e.Model}, nil
		case tries > c.policy().Repairs:
			c.Run.Spoil(t.Key)
			return Result[T]{}, t.unusable(e.Exchange, tries)
		}
		repair := repairMessage(e.Faults)
		next.record = Exchange{Role: fmt.Sprintf("%s (try %d)", t.Role, tries+1), Follows: next.request.Step, Sent: []llm.Message{repair}}
		next.request.Step = fmt.Sprintf("%s/repair/%d", t.Key, tries)
		// Only the latest try goes back, so that repairs do not outgrow a small window.
		next.request.Messages = slices.Concat(opening, []llm.Message{e.quoted(), repair})
	}
}

// recorded returns the result if the first try gave one, so that replay need not build a request.
func (t Task[T]) recorded(c Caller) (Result[T], bool) {
	first, ok := engine.Recorded[struct {
		Model    string
		Accepted exact.Value[*T]
	}](c.Run, t.Key)
	if !ok || first.Accepted.V == nil {
		return Result[T]{}, false
	}
	return Result[T]{Value: *first.Accepted.V, Model: first.Model}, true
}

// firstTry asks for the reply, with what the model saw when it looked.
func (t Task[T]) firstTry(c Caller, seen string) (turn, error) {
	enums := maps.Clone(t.Enums)
	if seen != "" {
		seen = "# What you looked at in the repository\n\n" + seen
		delete(enums, t.Cites)
	}
	schema, err := schemaFor[T](enums)
	if err != nil {
		return turn{}, err
	}
	closing := "# Reply\n\nOne JSON object that fits this schema, with nothing around it:\n\n" + string(schema.json)
	messages := t.opening(seen + closing)
	record := t.record(messages)
	if t.looks(c) { // the look's records hold the rest
		record.Follows = t.Key + "/look/1"
		record.Sent = []llm.Message{{Role: llm.User, Content: closing}}
	}
	return turn{request: llm.Request{Step: t.Key, Schema: schema.json, Messages: messages}, record: record, schema: &schema}, nil
}

func repairMessage(faults []string) llm.Message {
	const mend = "Send the whole JSON object again with these faults mended and the rest unchanged. Do not make anything up to get past a fault."
	return llm.Message{Role: llm.User, Content: "That reply cannot be used:\n\n- " + strings.Join(faults, "\n- ") + "\n\n" + mend}
}

func (t Task[T]) unusable(last Exchange, tries int) error {
	const mostNamed = 3
	named := strings.Join(last.Faults[:min(mostNamed, len(last.Faults))], "; ")
	return invalidError{message: fmt.Sprintf("%s (%s) gave no usable reply in %d tries: %s", t.Role, last.Model, tries, named)}
}

// An Attempt is one member's share of a group's work. Failure says why there is
// no result.
type Attempt[T any] struct {
	Result[T]
	Failure string `json:"failure,omitempty"`
}

// Try turns an unusable reply into an Attempt that failed. Journal what comes of
// it with a step, because the workflow goes on from that failure.
func Try[T any](result Result[T], err error) (Attempt[T], error) {
	if Unusable(err) {
		return Attempt[T]{Failure: err.Error()}, nil
	}
	return Attempt[T]{Result: result}, err
}
