package llm

import "testing"

// toolPart is an event of a chat stream with a part of one tool call.
func toolPart(part string) string { return delta(`{"tool_calls":[`+part+`]}`, "") }

var chatStop = delta("{}", "stop")

// signedUse calls ls in each protocol, with reasoning that is signed "sealed".
var signedUse = map[string]string{
	Chat: sse(
		delta(`{"reasoning_details":[{"type":"reasoning.text","text":"h"}]}`, ""),
		delta(`{"reasoning_details":[{"type":"reasoning.text","text":"m","signature":"sealed"}]}`, ""),
		toolPart(`{"id":"a","function":{"name":"ls","arguments":{"p":1}}}`),
		chatStop,
	),
	Messages: sse(
		`{"type":"content_block_start","content_block":{"type":"thinking","thinking":""}}`,
		`{"type":"content_block_delta","delta":{"signature":"sealed"}}`,
		`{"type":"content_block_start","content_block":{"type":"tool_use","id":"a","name":"ls","input":{}}}`,
		`{"type":"content_block_delta","delta":{"partial_json":"{\"p\":1}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`,
	),
	Responses: sse(`{"type":"response.completed","response":{"status":"completed","output":[` +
		`{"type":"reasoning","encrypted_content":"sealed"},` +
		`{"type":"function_call","call_id":"a","name":"ls","arguments":"{\"p\":1}"}]}}`),
}

func TestToolCallsAreAssembledAndEchoed(t *testing.T) {
	for name, c := range map[string]struct {
		protocol, body string
		calls          int
		sentBack       string
	}{
		"no index": {
			protocol: Chat,
			body: sse(
				toolPart(`{"id":"a","function":{"name":"ls","arguments":"{\"p\""}}`),
				toolPart(`{"function":{"arguments":":1}"}}`),
				chatStop,
			),
			calls: 1, sentBack: `"tool_call_id":"a"`,
		},
		"interleaved": {
			protocol: Chat,
			body: sse(
				toolPart(`{"index":0,"id":"a","function":{"name":"ls","arguments":"{\"p\""}}`),
				toolPart(`{"index":1,"id":"b","function":{"name":"ls"}}`),
				toolPart(`{"index":0,"function":{"arguments":":1}"}}`),
				chatStop,
			),
			calls: 2, sentBack: `"arguments":"{}"`,
		},
		"one index, new id, object arguments": {
			protocol: Chat,
			body: sse(
				toolPart(`{"index":0,"id":"a","function":{"name":"ls","arguments":{"p":1}}}`),
				toolPart(`{"index":0,"id":"b","function":{"name":"ls"}}`),
				chatStop,
			),
			calls: 2, sentBack: `"id":"b"`,
		},
		"a call with no id": {
			protocol: Chat,
			body: sse(
				toolPart(`{"index":0,"id":"a","function":{"name":"ls","arguments":{"p":1}}}`),
				toolPart(`{"index":1,"function":{"name":"ls"}}`),
				chatStop,
			),
			calls: 2, sentBack: `"id":"call_2_1"`,
		},
		"a thought signature": {
			protocol: Chat,
			body: sse(
				toolPart(`{"id":"a","function":{"name":"ls","arguments":"{\"p\":1}"},"extra_content":{"google":{"thought_signature":"s"}}}`),
				chatStop,
			),
			calls: 1, sentBack: `"extra_content":{"google":{"thought_signature":"s"}}`,
		},
		"reasoning details": {
			protocol: Chat, body: signedUse[Chat],
			calls: 1, sentBack: `"text":"hm","signature":"sealed"`,
		},
		"Messages": {
			protocol: Messages, body: signedUse[Messages],
			calls: 1,
			sentBack: `{"type":"thinking","thinking":"","signature":"sealed"},{"type":"tool_use","id":"a","name":"ls","input":{"p":1}}]},` +
				`{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"`,
		},
		"Responses": {
			protocol: Responses, body: signedUse[Responses],
			calls: 1,
			sentBack: `{"type":"reasoning","encrypted_content":"sealed"},` +
				`{"type":"function_call","call_id":"a","name":"ls","arguments":"{\"p\":1}"},` +
				`{"type":"function_call_output","call_id":"a","output":"result"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t, "", scripted{body: c.body})
			s.Protocol = c.protocol
			reply := s.mustAsk(t, withTools)
			equal(t, len(reply.Calls), c.calls)
			first := reply.Calls[0]
			equal(t, first.ID, "a")
			equal(t, first.Name, "ls")
			equal(t, first.Arguments, `{"p":1}`)

			s.mustAsk(t, afterToolUse(reply))
			contains(t, s.lastRequest().body, c.sentBack)
			lacks(t, s.lastRequest().body, "json_schema")
		})
	}
}

// A session may resume in mid-conversation with another model, or over another protocol.
func TestOnlyItsAuthorIsSentAnEcho(t *testing.T) {
	for from, body := range signedUse {
		author := newStandIn(t, "", scripted{body: body})
		author.Protocol = from
		next := afterToolUse(author.mustAsk(t, withTools))

		for to, ok := range okIn {
			model := author.Model
			if to == from {
				model = "another"
			}
			t.Run(from+" to "+to, func(t *testing.T) {
				reader := newStandIn(t, "", ok)
				reader.Protocol = to
				reader.Model = model
				reader.mustAsk(t, next)
				lacks(t, reader.lastRequest().body, "sealed")
				contains(t, reader.lastRequest().body, plainUse[to], `"result"`)
			})
		}
	}
}

// plainUse is how the call in signedUse goes back without its echo.
var plainUse = map[string]string{
	Chat:      `{"id":"a","type":"function","function":{"name":"ls","arguments":"{\"p\":1}"}}`,
	Messages:  `{"type":"tool_use","id":"a","name":"ls","input":{"p":1}}`,
	Responses: `{"type":"function_call","call_id":"a","name":"ls","arguments":"{\"p\":1}"}`,
}

// Journals hold an echo's author, so its spelling has to last.
func TestTheAuthorOfAnEcho(t *testing.T) {
	for protocol, author := range map[string]string{Chat: "chat m", Messages: "messages m", Responses: "responses m"} {
		s := newStandIn(t, "", scripted{body: signedUse[protocol]})
		s.Protocol = protocol
		equal(t, s.mustAsk(t, withTools).Echo.Author, author)
	}
}
