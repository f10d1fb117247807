package agent

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"gatehouse/engine/llm"
)

//go:embed probe.md
var probePrompt string

// probeStep is the key of a probe's requests, or its start.
const probeStep = "test-call"

// A Probe is the schema of one of a workflow's replies, to try on a model with no session.
// Its requests have a run's system prompt and tools, and its replies are read as a run's are.
type Probe struct {
	// name says whose reply it is, such as "design".
	name   string
	schema schema
}

// ProbeOf gives the longest enum that any schema holds to each property in long. Its types
// are part of the program, so a faulty one is a bug, and ProbeOf panics.
func ProbeOf[T any](name string, long []string, asks ...string) Probe {
	enums := Enums{}
	for _, property := range long {
		for n := range maxEnum {
			enums[property] = append(enums[property], fmt.Sprintf("%s-%d", property, n+1))
		}
	}
	s, err := schemaFor[T](enums, asks...)
	if err != nil {
		panic(err)
	}
	return Probe{name: name, schema: s}
}

func (p Probe) opening(task string) []llm.Message {
	return []llm.Message{
		{Role: llm.System, Content: systemPrompt},
		{Role: llm.User, Content: probePrompt + task + "\n" + p.schema.request()},
	}
}

// ask fails on a reply that is not whole.
func (p Probe) ask(ctx context.Context, model llm.Model, req llm.Request, progress func(llm.Progress)) (llm.Reply, error) {
	reply, err := model.Complete(ctx, req, progress)
	if err == nil && reply.Unfinished != "" {
		err = invalidError{message: fmt.Sprintf("%s gave no %s, so a run would get none: %s", model.Name(), p.name, reply.Unfinished)}
	}
	return reply, err
}

// Strict asks for a reply under the schema, and sends one that does not fit back as often as a run would.
func (p Probe) Strict(ctx context.Context, model llm.Model, progress func(llm.Progress)) error {
	opening := p.opening("")
	req := llm.Request{Step: probeStep + "/" + p.name, Messages: opening, Schema: p.schema.json, ReplySchema: p.schema.json}
	for tries := 1; ; tries++ {
		reply, err := p.ask(ctx, model, req, progress)
		if err != nil {
			return err
		}
		_, misfit := p.schema.read(reply.Text)
		switch {
		case misfit == nil:
			return nil
		case tries > FirstPolicy().Repairs:
			return invalidError{message: fmt.Sprintf("%s gave no %s that fits its schema in %d tries (%v; it said: %s); use a stronger model",
				model.Name(), p.name, tries, misfit, Shorten(reply.Text, 80))}
		}
		req.Messages = append(slices.Clone(opening), Exchange{Reply: reply.Text}.quoted(), repairMessage([]string{misfit.Error()}))
	}
}

// ErrNoToolCall says that a model was asked to call a tool, and did not.
var ErrNoToolCall = errors.New("it made no tool call when it was asked to")

// Look has the model call a tool, and sends it the result with whatever its service needs back.
// A reply that then misses the schema is no fault, since a run would go on to Strict.
func (p Probe) Look(ctx context.Context, model llm.Model, progress func(llm.Progress)) error {
	messages := p.opening("\nFirst call the read tool on README.md, and reply once you have its result.\n")
	req := llm.Request{Step: probeStep, Messages: messages, Tools: ReadingTools, ReplySchema: p.schema.json}
	reply, err := p.ask(ctx, model, req, progress)
	if err != nil {
		return err
	}
	if len(reply.Calls) == 0 {
		return ErrNoToolCall
	}
	req.Step += "/turn/2"
	req.Final = true
	req.Messages = append(req.Messages, llm.Message{Role: llm.Assistant, Content: reply.Text, Calls: reply.Calls, Echo: reply.Echo})
	for _, call := range reply.Calls {
		result := ToolUse{Tool: "read README.md", Result: "1: This file is part of the test."}
		req.Messages = append(req.Messages, llm.Message{Role: llm.Tool, CallID: call.ID, Content: result.material() + "\n\n" + budget{}.standing()})
	}
	_, err = p.ask(ctx, model, req, progress)
	return err
}
