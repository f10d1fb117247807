package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
)

// messagesMaxTokens is the default limit of a reply. The Messages API insists on one.
const messagesMaxTokens = 32000

// askMessages speaks Anthropic's protocol, which go-openai does not.
func (c *call) askMessages(ctx context.Context) error {
	body, err := json.Marshal(c.messagesRequest())
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.service.BaseURL+"/messages", bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	c.service.authorize(req.Header, Messages)
	resp, err := c.send(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()

	reader := messagesReader{service: c.service, got: &c.got}
	if err := c.read(c.body.nextData, reader.take); err != nil {
		return err
	}
	if !c.got.stopped {
		reader.keepBlocks()
	}
	return nil
}

// A block is a piece of content in the Messages API.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	Thinking  *string         `json:"thinking,omitempty"`
	Signature string          `json:"signature,omitempty"`
	Data      string          `json:"data,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Input     json.RawMessage `json:"input,omitempty"`
	ToolUseID string          `json:"tool_use_id,omitempty"`
	Content   string          `json:"content,omitempty"`
	Cache     cacheControl    `json:"cache_control,omitzero"`

	// arguments is Input while it streams.
	arguments string
}

type cacheControl struct {
	Type string `json:"type"`
}

// cacheUpToHere marks the last block of a start that later requests will share.
var cacheUpToHere = cacheControl{Type: "ephemeral"}

type messagesRequest struct {
	Model     string         `json:"model"`
	MaxTokens int            `json:"max_tokens"`
	Stream    bool           `json:"stream"`
	System    string         `json:"system,omitempty"`
	Messages  []turn         `json:"messages"`
	Tools     []messagesTool `json:"tools,omitempty"`
	Output    *outputConfig  `json:"output_config,omitempty"`
}

type turn struct {
	Role    string  `json:"role"`
	Content []block `json:"content"`
}

type messagesTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"input_schema"`
}

type outputConfig struct {
	Format outputFormat `json:"format"`
}

type outputFormat struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema"`
}

func (c *call) messagesRequest() messagesRequest {
	req := messagesRequest{Model: c.model, MaxTokens: cmp.Or(c.dialect.maxTokens, messagesMaxTokens), Stream: true}
	for _, m := range c.req.Messages {
		switch m.Role {
		case System:
			req.System += m.Content
		case Assistant:
			req.add(Assistant, c.blocks(m))
		default:
			req.add(User, c.blocks(m))
		}
	}
	for _, tool := range c.req.Tools {
		req.Tools = append(req.Tools, messagesTool(tool))
	}
	if len(req.Tools) > 0 {
		// With tools on offer, the next turn is likely to start with all of this one.
		lastTurn := req.Messages[len(req.Messages)-1].Content
		lastTurn[len(lastTurn)-1].Cache = cacheUpToHere
	}
	if c.dialect.sendsSchema(c.req) {
		req.Output = &outputConfig{Format: outputFormat{Type: "json_schema", Schema: c.req.Schema}}
	}
	return req
}

// add keeps a role's neighbouring messages in one turn, as the results of one turn's calls must be.
func (r *messagesRequest) add(role string, blocks []block) {
	if last := len(r.Messages) - 1; last >= 0 && r.Messages[last].Role == role {
		r.Messages[last].Content = append(r.Messages[last].Content, blocks...)
		return
	}
	r.Messages = append(r.Messages, turn{Role: role, Content: blocks})
}

func (c *call) blocks(m Message) []block {
	if m.Role == Tool {
		return []block{{Type: "tool_result", ToolUseID: m.CallID, Content: m.Content}}
	}
	if c.canRead(m.Echo) { // it holds the whole turn
		return echoedBlocks(m.Echo)
	}
	var blocks []block
	if shared := m.Content[:m.Shared]; shared != "" {
		blocks = append(blocks, block{Type: "text", Text: shared, Cache: cacheUpToHere})
	}
	if own := m.Content[m.Shared:]; own != "" {
		blocks = append(blocks, block{Type: "text", Text: own})
	}
	for _, use := range m.Calls {
		blocks = append(blocks, block{Type: "tool_use", ID: use.ID, Name: use.Name, Input: json.RawMessage(use.validArguments())})
	}
	return blocks
}

func echoedBlocks(echo *Echo) []block {
	var blocks []block
	for _, item := range echo.Items {
		var b block
		if err := json.Unmarshal(item, &b); err == nil {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// A messagesEvent is an event of the stream, or a whole message.
type messagesEvent struct {
	Type    string         `json:"type"`
	Message *messagesEvent `json:"message"`
	Block   block          `json:"content_block"`
	Delta   messagesDelta  `json:"delta"`
	Content []block        `json:"content"`
	Stop    string         `json:"stop_reason"`
	Usage   messagesUsage  `json:"usage"`
}

type messagesDelta struct {
	Text      string `json:"text"`
	Thinking  string `json:"thinking"`
	Signature string `json:"signature"`
	JSON      string `json:"partial_json"`
	Stop      string `json:"stop_reason"`
}

// In a messagesUsage, Input leaves out the cached tokens.
type messagesUsage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

type messagesReader struct {
	service *Service
	got     *assembly
	blocks  []block
	usage   messagesUsage
}

func (r *messagesReader) take(data []byte) error {
	var event messagesEvent
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	if event.Message != nil {
		r.count(event.Message.Usage)
	} else {
		r.count(event.Usage)
	}
	if reason := cmp.Or(event.Delta.Stop, event.Stop); reason != "" {
		if err := r.finish(reason); err != nil {
			return err
		}
	}
	switch event.Type {
	case "content_block_start":
		r.start(event.Block)
	case "content_block_delta":
		r.extend(event.Delta)
	default: // only a whole message has content
		r.start(event.Content...)
	}
	return nil
}

// count takes running totals, of which each event gives only some.
func (r *messagesReader) count(latest messagesUsage) {
	r.usage = messagesUsage{
		Input:      max(r.usage.Input, latest.Input),
		Output:     max(r.usage.Output, latest.Output),
		CacheRead:  max(r.usage.CacheRead, latest.CacheRead),
		CacheWrite: max(r.usage.CacheWrite, latest.CacheWrite),
	}
	r.got.counted = counted{
		input:      r.usage.Input + r.usage.CacheRead + r.usage.CacheWrite,
		output:     r.usage.Output,
		cacheRead:  r.usage.CacheRead,
		cacheWrite: r.usage.CacheWrite,
	}
}

func (r *messagesReader) finish(reason string) error {
	r.got.finished = true
	switch reason {
	case "max_tokens", "pause_turn":
		r.got.unfinished = cutOff
	case "refusal":
		r.got.unfinished = "the model refused"
	case "model_context_window_exceeded":
		return r.service.overflow("the reply reached the end of it")
	}
	return nil
}

func (r *messagesReader) start(blocks ...block) {
	for _, b := range blocks {
		r.blocks = append(r.blocks, b)
		r.got.add(piece{text: b.Text})
		if r.got.stopped {
			return
		}
	}
}

func (r *messagesReader) extend(delta messagesDelta) {
	if len(r.blocks) == 0 {
		return
	}
	b := &r.blocks[len(r.blocks)-1]
	b.Text += delta.Text
	b.Signature += delta.Signature
	b.arguments += delta.JSON
	if b.Thinking != nil {
		*b.Thinking += delta.Thinking
	}
	r.got.add(piece{text: delta.Text, thinking: delta.Thinking, otherBytes: len(delta.JSON)})
}

// keepBlocks makes the reply's tool calls and its echo from the finished blocks.
func (r *messagesReader) keepBlocks() {
	for _, b := range r.blocks {
		if b.Type == "text" && b.Text == "" {
			continue // the service would not take it back
		}
		if b.Type == "tool_use" {
			use := ToolCall{ID: b.ID, Name: b.Name, Arguments: cmp.Or(b.arguments, string(b.Input))}
			r.got.calls = append(r.got.calls, use)
			b.Input = json.RawMessage(use.validArguments())
		}
		item, _ := json.Marshal(b) // plain data
		r.got.echo = append(r.got.echo, item)
	}
}
