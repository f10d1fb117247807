package llm

import (
	"context"
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
)

func (c *call) askResponses(ctx context.Context) error {
	stream, err := c.openAI(nil).CreateResponseStream(ctx, c.responsesRequest())
	if err != nil {
		return err
	}
	defer stream.Close()
	reader := responsesReader{service: c.service, got: &c.got}
	return c.read(stream.RecvRaw, reader.take)
}

func (c *call) responsesRequest() openai.CreateResponseRequest {
	var input []any
	for _, m := range c.req.Messages {
		input = append(input, c.responsesItems(m)...)
	}
	req := openai.CreateResponseRequest{
		Model:           c.model,
		Input:           input,
		MaxOutputTokens: c.dialect.maxTokens,
		Store:           new(false),
	}
	for _, tool := range c.req.Tools {
		req.Tools = append(req.Tools, openai.NewResponseFunctionTool(functionDefinition(tool)))
	}
	if len(req.Tools) > 0 {
		// Nothing is stored at the service, so reasoning has to travel with the next turn.
		req.Include = []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent}
	}
	if c.dialect.sendsSchema(c.req) {
		req.Text = &openai.ResponseTextConfig{
			Format: &openai.ResponseTextFormat{Type: "json_schema", Name: schemaName, Schema: c.req.Schema, Strict: true},
		}
	}
	return req
}

func (c *call) responsesItems(m Message) []any {
	var items []any
	if c.canRead(m.Echo) { // it holds the whole turn
		for _, item := range m.Echo.Items {
			items = append(items, item)
		}
		return items
	}
	switch {
	case m.Role == Tool:
		items = append(items, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.CallID, Output: m.Content})
	case m.Content != "":
		items = append(items, openai.ResponseInputMessage{Type: "message", Role: m.Role, Content: m.Content})
	}
	for _, use := range m.Calls {
		items = append(items, openai.ResponseOutputItem{
			Type:      "function_call",
			CallID:    use.ID,
			Name:      use.Name,
			Arguments: use.validArguments(),
		})
	}
	return items
}

// A responsesEvent is an event of the stream. go-openai's own type does not keep
// output items as they came, and fails on the shapes that looseText takes.
type responsesEvent struct {
	Type     openai.ResponseStreamEventType `json:"type"`
	Delta    looseText                      `json:"delta"`
	Response response                       `json:"response"`
	// Object is "response" when this is no event, but a reply that is not streamed.
	Object string `json:"object"`
}

type response struct {
	Status     openai.ResponseStatus            `json:"status"`
	Output     []json.RawMessage                `json:"output"`
	Error      json.RawMessage                  `json:"error"`
	Incomplete openai.ResponseIncompleteDetails `json:"incomplete_details"`
	Usage      struct {
		Input   int `json:"input_tokens"`
		Output  int `json:"output_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"input_tokens_details"`
	} `json:"usage"`
}

type outputItem struct {
	Type      string    `json:"type"`
	Content   looseText `json:"content"`
	CallID    string    `json:"call_id"`
	Name      string    `json:"name"`
	Arguments looseText `json:"arguments"`
}

type responsesReader struct {
	service *Service
	got     *assembly
}

func (r responsesReader) take(data []byte) error {
	var event responsesEvent
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	delta := string(event.Delta)
	switch event.Type {
	case openai.ResponseStreamEventOutputTextDelta:
		r.got.add(piece{text: delta})
	case openai.ResponseStreamEventReasoningTextDelta, openai.ResponseStreamEventReasoningSummaryTextDelta:
		r.got.add(piece{thinking: delta})
	case openai.ResponseStreamEventRefusalDelta:
		r.got.refusal.WriteString(delta)
		r.got.add(piece{otherBytes: len(delta)})
	case openai.ResponseStreamEventFunctionArgumentsDelta:
		r.got.add(piece{otherBytes: len(delta)})
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete, openai.ResponseStreamEventFailed:
		return r.finish(event.Response)
	default:
		if event.Object == "response" {
			return r.takeWhole(data)
		}
	}
	return nil
}

func (r responsesReader) takeWhole(data []byte) error {
	var whole response
	if err := json.Unmarshal(data, &whole); err != nil {
		return err
	}
	return r.finish(whole)
}

func (r responsesReader) finish(final response) error {
	r.got.finished = true
	switch {
	case present(final.Error):
		return r.service.refusedInReply(final.Error)
	case final.Incomplete.Reason == "content_filter":
		r.got.unfinished = filtered
	case final.Status == openai.ResponseStatusIncomplete:
		r.got.unfinished = cutOff
	case final.Status != openai.ResponseStatusCompleted:
		return r.service.broken("its status is " + string(final.Status))
	}
	r.got.counted = counted{input: final.Usage.Input, output: final.Usage.Output, cacheRead: final.Usage.Details.Cached}
	r.got.echo = final.Output
	return r.takeOutput(final.Output)
}

func (r responsesReader) takeOutput(output []json.RawMessage) error {
	textWasStreamed := r.got.text.Len() > 0
	for _, raw := range output {
		var item outputItem
		if err := json.Unmarshal(raw, &item); err != nil {
			return err
		}
		switch {
		case item.Type == "function_call":
			r.got.calls = append(r.got.calls, ToolCall{ID: item.CallID, Name: item.Name, Arguments: string(item.Arguments)})
		case item.Type == "message" && !textWasStreamed:
			r.got.text.WriteString(string(item.Content))
		}
	}
	return nil
}
