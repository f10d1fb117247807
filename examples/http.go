package examples

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"gatehouse/engine/llm"
)

// ServeHTTP serves the scripted replies over the OpenAI protocol.
func (s Scripted) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case strings.HasSuffix(r.URL.Path, "/models"):
		writeJSON(w, http.StatusOK, openai.ModelsList{Models: []openai.Model{{ID: s.Name(), Object: "model"}}})
	case strings.HasSuffix(r.URL.Path, "/chat/completions"):
		s.serveChat(w, r)
	default:
		refuse(w, http.StatusNotFound, "this server has /v1/chat/completions and /v1/models")
	}
}

func (s Scripted) serveChat(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Stream   bool          `json:"stream"`
		Messages []llm.Message `json:"messages"`
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		refuse(w, http.StatusBadRequest, "the body is not a chat request: "+err.Error())
		return
	}
	req := llm.Request{Step: r.Header.Get(llm.StepHeader), Messages: body.Messages}
	reply, err := Reply(req)
	if err != nil {
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	if body.Stream {
		s.Stream(w, r, reply)
		return
	}
	writeJSON(w, http.StatusOK, openai.ChatCompletionResponse{
		Object:            "chat.completion",
		Model:             s.Name(),
		SystemFingerprint: llm.ScriptedFingerprint,
		Usage:             usage(reply),
		Choices: []openai.ChatCompletionChoice{{
			Message:      openai.ChatCompletionMessage{Role: llm.Assistant, Content: reply.Text, ToolCalls: toolCalls(reply)},
			FinishReason: finishReason(reply),
		}},
	})
}

// Stream sends a reply as a streamed chat completion that is marked as scripted.
func (s Scripted) Stream(w http.ResponseWriter, r *http.Request, reply llm.Reply) {
	w.Header().Set("Content-Type", "text/event-stream")
	err := s.stream(r.Context(), reply.Text, func(piece string) {
		s.sendChunk(w, openai.ChatCompletionStreamChoice{Delta: openai.ChatCompletionStreamChoiceDelta{Content: piece}}, nil)
	})
	if err != nil {
		return // the client has gone
	}
	last := openai.ChatCompletionStreamChoice{
		Delta:        openai.ChatCompletionStreamChoiceDelta{ToolCalls: toolCalls(reply)},
		FinishReason: finishReason(reply),
	}
	s.sendChunk(w, last, new(usage(reply)))
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (s Scripted) sendChunk(w http.ResponseWriter, choice openai.ChatCompletionStreamChoice, used *openai.Usage) {
	data, _ := json.Marshal(openai.ChatCompletionStreamResponse{ // plain data
		Object:            "chat.completion.chunk",
		Model:             s.Name(),
		SystemFingerprint: llm.ScriptedFingerprint,
		Choices:           []openai.ChatCompletionStreamChoice{choice},
		Usage:             used,
	})
	fmt.Fprintf(w, "data: %s\n\n", data)
	_ = http.NewResponseController(w).Flush() // a client that has gone ends the stream through its context
}

func toolCalls(reply llm.Reply) []openai.ToolCall {
	var calls []openai.ToolCall
	for i, call := range reply.Calls {
		calls = append(calls, openai.ToolCall{
			Index:    &i,
			ID:       call.ID,
			Type:     openai.ToolTypeFunction,
			Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
		})
	}
	return calls
}

func finishReason(reply llm.Reply) openai.FinishReason {
	if len(reply.Calls) > 0 {
		return openai.FinishReasonToolCalls
	}
	return openai.FinishReasonStop
}

func usage(reply llm.Reply) openai.Usage {
	return openai.Usage{
		PromptTokens:     reply.Usage.InputTokens,
		CompletionTokens: reply.Usage.OutputTokens,
		TotalTokens:      reply.Usage.Tokens(),
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, openai.ErrorResponse{Error: &openai.APIError{Message: message, Type: "invalid_request_error"}})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client has gone
}
