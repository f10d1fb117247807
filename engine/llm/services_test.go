package llm

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"gatehouse/internal/catalog"
)

// A wanted request has some parts, and lacks others.
type wanted struct{ has, lacks []string }

func having(parts ...string) wanted  { return wanted{has: parts} }
func lacking(parts ...string) wanted { return wanted{lacks: parts} }

// A serviceCase is one way in which a real service behaves, and the right outcome.
type serviceCase struct {
	provider, model string
	// client, if it is set, changes the client. The request is withSchema unless one is given.
	client  func(*Client)
	request *Request
	script  []scripted

	// sent has an entry for each request that is made.
	sent []wanted
	// With neither a code nor unfinished, the reply must be {}. says is part of the fault's message.
	code, says, unfinished string
	warns                  string
	// usd is checked unless it is 0, and calls likewise.
	usd   float64
	calls int
}

func withEffort(effort string) func(*Client) { return func(c *Client) { c.Effort = effort } }

// known stands in for the catalog's row, so that an update of the table changes no case.
func known(m catalog.Model) func(*Client) { return func(c *Client) { c.Listed = m } }

func claudeStops(delta string, output int) scripted {
	return scripted{body: sse(
		`{"type":"message_start","message":{"usage":{"input_tokens":10}}}`,
		`{"type":"content_block_start","content_block":{"type":"text","text":"{"}}`,
		fmt.Sprintf(`{"type":"message_delta","delta":%s,"usage":{"output_tokens":%d}}`, delta, output),
	)}
}

func claudeCutOff(output int) scripted { return claudeStops(`{"stop_reason":"max_tokens"}`, output) }

func chatCutOff(output int) scripted {
	return scripted{body: sse(delta(`{"content":"{"}`, "length")) + chatUsageEvent(fmt.Sprintf(`{"prompt_tokens":10,"completion_tokens":%d}`, output))}
}

func affording(tokens int) scripted {
	const body = `{"error":{"code":402,"message":"This request requires more credits, or fewer max_tokens. ` +
		`You requested up to 65536 tokens, but can only afford %d."}}`
	return scripted{status: 402, body: fmt.Sprintf(body, tokens)}
}

func using(usage string) []scripted { return []scripted{{body: chatUsageEvent(usage) + chatOK.body}} }

func message(phase, text string) string {
	return fmt.Sprintf(`{"type":"message","phase":%s,"content":[{"type":"output_text","text":%q}]}`, phase, text)
}

func streamed(phase, text string) string {
	return sse(
		`{"type":"response.output_item.added","item":{"type":"message","phase":`+phase+`}}`,
		fmt.Sprintf(`{"type":"response.output_text.delta","delta":%q}`, text),
	)
}

func completed(items ...string) string {
	return sse(`{"type":"response.completed","response":{"status":"completed","output":[` + strings.Join(items, ",") + `]}}`)
}

var (
	invalidArgument = scripted{status: 400, body: `[{"error":{"code":400,"message":"Request contains an invalid argument.","status":"INVALID_ARGUMENT"}}]`}
	thinksByEffort  = known(catalog.Model{Thinking: catalog.ByEffort, MaxOutput: 100_000, Price: &catalog.Rates{Input: 4, Output: 20}})
	one             = []wanted{{}}
	signedTurn      = afterToolUse(Reply{
		Calls: []ToolCall{{ID: "a", Name: "ls", Arguments: "{}"}},
		Echo:  &Echo{Author: Messages + " m", Items: rawItems(`{"type":"thinking","thinking":"","signature":"sealed"}`, `{"type":"tool_use","id":"a","name":"ls","input":{}}`)},
	})
	lenient = Request{Messages: withSchema.Messages, Schema: anyObject, Lenient: true}
)

var refusalCases = map[string]serviceCase{
	"Claude's refusal has its category": {
		provider: "anthropic", sent: one,
		script:     []scripted{claudeStops(`{"stop_reason":"refusal","stop_details":{"category":"reasoning_extraction","explanation":"Not so."}}`, 1)},
		unfinished: "the model refused: [reasoning_extraction] Not so.",
	},
	"Claude's refusal in a whole message": {
		provider: "anthropic", sent: one,
		script:     []scripted{{body: `{"type":"message","content":[],"stop_reason":"refusal","stop_details":{"category":"cyber","explanation":null}}`}},
		unfinished: "the model refused: [cyber]",
	},
	"Claude's refusal through OpenRouter": {
		provider: "openrouter", sent: one,
		script:     []scripted{{body: sse(`{"choices":[{"delta":{},"finish_reason":"stop","native_finish_reason":"refusal"}]}`)}},
		unfinished: "the model refused",
	},
	"Gemini's filter has its reason": {
		provider: "gemini", sent: one, script: []scripted{{body: sse(delta(`{"content":"{}"}`, "content_filter: RECITATION"))}},
		unfinished: "content filter stopped the reply: RECITATION",
	},
	"a refusal in a whole response": {
		provider: "openai", model: "gpt-9", sent: one,
		script:     []scripted{{body: completed(`{"type":"message","content":[{"type":"refusal","refusal":"I will not."}]}`)}},
		unfinished: "the model refused: I will not.",
	},
	"an upstream's own words": {
		provider: "openrouter", sent: one,
		script: []scripted{{status: 422, body: `{"error":{"message":"Provider returned error","metadata":` +
			`{"provider_name":"Azure","raw":"{\"error\":{\"message\":\"the region is closed\"}}"}}}`}},
		code: Rejected, says: "Provider returned error; Azure said: the region is closed",
	},
	"the reasons for moderation": {
		provider: "openrouter", sent: one,
		script: []scripted{{status: 403, body: `{"error":{"message":"flagged","metadata":{"reasons":["violence"]}}}`}},
		code:   Filtered, says: "said: violence",
	},
	"a key's spent budget": {
		provider: "openrouter", sent: one, script: []scripted{{status: 403, body: `{"error":{"message":"Key limit exceeded"}}`}},
		code: Quota, says: "Key limit exceeded",
	},
	"a 400 that names no fault": {
		provider: "gemini", script: []scripted{invalidArgument, chatOK},
		sent: []wanted{having("response_format"), lacking("response_format")}, warns: "without its schema",
	},
	"a 400 that nothing mends": {
		provider: "gemini", client: withEffort(highEffort), script: []scripted{invalidArgument},
		sent: []wanted{
			{},
			{has: []string{"reasoning_effort"}, lacks: []string{"response_format"}},
			{has: []string{"response_format"}, lacks: []string{"reasoning_effort"}},
			lacking("reasoning_effort", "response_format"),
		},
		code: Rejected, says: "invalid argument",
	},
	"a 400 that is about the marks alone": {
		provider: "anthropic", client: thinksByEffort, request: &withTools, script: []scripted{refusing("no"), messagesOK},
		sent: []wanted{{}, {has: []string{"adaptive"}, lacks: []string{"cache_control"}}}, warns: "without cache markers",
	},
	"a tool call that Gemini cannot read": {
		provider: "gemini", sent: one, script: []scripted{{body: sse(delta("{}", "function_call_filter: MALFORMED_FUNCTION_CALL"))}},
		unfinished: "could not read the model's tool call",
	},
	"thinking that is bound to another conversation": {
		provider: "anthropic", request: &signedTurn,
		script: []scripted{refusing("messages.1.content.0: Invalid `signature` in `thinking` block."), messagesOK},
		sent:   []wanted{having("sealed"), {has: []string{`"tool_use"`}, lacks: []string{"sealed"}}},
	},
}

var phaseCases = map[string]serviceCase{
	"commentary before the answer": {
		script: []scripted{{body: streamed(`"commentary"`, "I will look.") + streamed(`"final_answer"`, "{}") +
			completed(message(`"commentary"`, "I will look."), message(`"final_answer"`, "{}"))}},
	},
	"phases in the stream alone": {
		script: []scripted{{body: streamed(`"commentary"`, `{"draft":1}`) + streamed(`"final_answer"`, "{}") + streamed(`"commentary"`, "Done.") + completed()}},
	},
	"phases in the whole response alone": {
		script: []scripted{{body: sse(`{"type":"response.output_text.delta","delta":"Hm.{}"}`) +
			completed(message(`"partial_answer"`, "Hm."), message(`"final_answer"`, "{}"), message("null", "Bye."))}},
	},
	"an answer that is given twice": {
		script: []scripted{{body: streamed("null", "{}") + streamed("null", "{}") + completed(message("null", "{}"), message("null", "{}"))}},
	},
}

var roomCases = map[string]serviceCase{
	"thinking uses up the limit": {
		provider: "anthropic", client: thinksByEffort, script: []scripted{claudeCutOff(32_000), messagesOK},
		sent: []wanted{having(`"max_tokens":32000`), having(`"max_tokens":100000`)}, calls: 2,
	},
	"the model's own limit is too little": {
		provider: "anthropic", client: thinksByEffort, script: []scripted{claudeCutOff(32_000), claudeCutOff(100_000)},
		sent:       []wanted{{}, {}},
		unfinished: "cut off at 100000 tokens, any thinking included, so it must be shorter (to allow a longer one, raise max_output_tokens if the model allows more, or lower --effort)",
		usd:        2.64008,
	},
	"the operator's limit holds": {
		provider: "anthropic", client: func(c *Client) { c.MaxTokens = 5000 }, script: []scripted{claudeCutOff(5000)},
		sent: []wanted{having(`"max_tokens":5000`)}, unfinished: "raise max_output_tokens in the config",
	},
	"an unknown model names its limit": {
		provider: "anthropic", script: []scripted{claudeCutOff(32_000), refusing("max_tokens: 128000 > 64000, for claude-x-20251101"), messagesOK},
		sent: []wanted{{}, having(`"max_tokens":128000`), having(`"max_tokens":64000`)}, calls: 2,
	},
	"an unknown model has no more room": {
		provider: "anthropic", script: []scripted{claudeCutOff(32_000), refusing("max_tokens: 128000 > 32000")},
		sent: []wanted{{}, {}}, unfinished: "cut off at 32000 tokens", calls: 1,
	},
	"a service's own default is too little": {
		script: []scripted{chatCutOff(4096), chatOK},
		sent:   []wanted{lacking("max_tokens"), having(`"max_tokens":32000`)},
	},
	"the window stopped it, and not the limit": {
		provider: "ollama", script: []scripted{chatCutOff(900)}, sent: one, unfinished: "OLLAMA_CONTEXT_LENGTH",
	},
	"a paid try before a failure": {
		provider: "anthropic", script: []scripted{claudeCutOff(32_000), {status: 401}},
		sent: []wanted{{}, {}}, code: BadKey, calls: 1,
	},
	"a model that allows a million tokens": {
		provider: "gemini", client: known(catalog.Model{MaxOutput: 1 << 20}), script: []scripted{chatCutOff(65_536), chatCutOff(128_000)},
		sent: []wanted{{}, having(`"max_tokens":128000`)}, unfinished: "cut off at 128000 tokens",
	},
	"the operator's limit beats the catalog's": {
		provider: "azure", model: "gpt-4o", client: func(c *Client) { c.MaxTokens = 50_000 }, script: []scripted{chatOK},
		sent: []wanted{having(`"max_completion_tokens":50000`)},
	},
	"a request that was cut off before a crash": {
		provider: "anthropic", request: &Request{Messages: withSchema.Messages, CutOffAt: 32_000}, script: []scripted{messagesOK},
		sent: []wanted{having(`"max_tokens":128000`)},
	},
	"a response that fills its limit and is called completed": {
		provider: "llamacpp", sent: one, unfinished: "raise max_output_tokens in the config)",
		client: func(c *Client) {
			c.Protocol = Responses
			c.MaxTokens = 50
		},
		script: []scripted{{body: `{"object":"response","status":"completed","usage":{"output_tokens":50}}`}},
	},
	"a server that has no room for it after the crash": {
		request: &Request{Messages: withSchema.Messages, CutOffAt: 4096}, script: []scripted{{status: 422, body: `{"error":"max_new_tokens"}`}, chatOK},
		sent: []wanted{having(`"max_tokens":32000`), lacking("max_tokens")},
	},
	"a model with short replies": {
		provider: "anthropic", client: known(catalog.Model{MaxOutput: 8192}), script: []scripted{messagesOK},
		sent: []wanted{having(`"max_tokens":8192`)},
	},
	"credit for a shorter reply": {
		provider: "openrouter", script: []scripted{affording(10_000), chatOK},
		sent: []wanted{lacking("max_tokens"), having(`"max_tokens":9000`)}, warns: "credit is too low",
	},
	"credit for no reply": {
		provider: "openrouter", script: []scripted{affording(300)}, sent: one, code: Quota, says: "can only afford 300",
	},
	"credit that the reply outgrows": {
		provider: "openrouter", script: []scripted{affording(10_000), chatCutOff(9000)},
		sent: []wanted{{}, {}}, code: Quota, says: "covers only 9000 tokens", calls: 1, warns: "credit is too low",
	},
}

var moneyCases = map[string]serviceCase{
	"writes to OpenAI's cache, at the operator's price": {
		provider: "openai", client: func(c *Client) { c.Price = &Price{Input: 4} }, usd: 5,
		script: using(`{"prompt_tokens":1000000,"completion_tokens":1,"prompt_tokens_details":{"cache_write_tokens":1000000}}`),
	},
	"writes to the cache in a response": {
		provider: "openai", model: "gpt-9", client: known(catalog.Model{Price: &catalog.Rates{Input: 4, CacheRead: 0.2, CacheWrite: 6}}),
		script: []scripted{{body: `{"object":"response","status":"completed","output":[` + message("null", "{}") + `],"usage":` +
			`{"input_tokens":6000,"output_tokens":1,"input_tokens_details":{"cached_tokens":3000,"cache_write_tokens":2000}}}`}},
		usd: 0.0166,
	},
	"the operator's price, with the catalog's share for the cache": {
		client: func(c *Client) {
			c.Listed.Price = &catalog.Rates{Input: 4, Output: 20, CacheRead: 0.2}
			c.Price = &Price{Input: 2}
		},
		script: using(`{"prompt_tokens":1000000,"completion_tokens":1,"prompt_tokens_details":{"cached_tokens":1000000}}`), usd: 0.1,
	},
	"a long prompt": {
		client: known(catalog.Model{Price: &catalog.Rates{Input: 1, Output: 1}, Long: &catalog.Rates{Input: 2, Output: 3}, LongAbove: 272_000}),
		script: using(`{"prompt_tokens":300000,"completion_tokens":1000}`), usd: 0.603,
	},
	"one's own key at OpenRouter": {
		provider: "openrouter", usd: 5.25,
		script: using(`{"prompt_tokens":9,"cost":0.25,"is_byok":true,"cost_details":{"upstream_inference_cost":5}}`),
	},
	"a try that is charged for and then fails": {
		provider: "openrouter", sent: []wanted{{}, {}}, usd: 0.5, calls: 2,
		script: append([]scripted{{body: chatUsageEvent(`{"prompt_tokens":9,"cost":0.4}`) + sse(delta("{}", "error"))}}, using(`{"prompt_tokens":9,"cost":0.1}`)...),
	},
	"a reply that reaches the end of the window": {
		provider: "anthropic", client: thinksByEffort, script: []scripted{claudeStops(`{"stop_reason":"model_context_window_exceeded"}`, 30_000)},
		code: Overflow, usd: 0.60004,
	},
	"OpenRouter's cost in a response": {
		provider: "openrouter", client: func(c *Client) { c.Protocol = Responses }, usd: 0.25,
		script: []scripted{{body: `{"object":"response","status":"completed","output":[` + message("null", "{}") + `],"usage":{"cost":0.25}}`}},
	},
	"a stream that breaks after its first words": {
		client: thinksByEffort, sent: []wanted{{}, {}}, calls: 2,
		script: []scripted{{body: sse(delta(`{"content":"{"}`, ""), `{"error":{"code":502,"message":"gone"}}`)}, chatOK},
	},
	"an upstream's cost alone": {
		provider: "openrouter", usd: 5, script: using(`{"prompt_tokens":9,"cost":0,"cost_details":{"upstream_inference_cost":5}}`),
	},
	"an upstream's cost that is in the total already": {
		provider: "openrouter", usd: 5, client: thinksByEffort,
		script: using(`{"prompt_tokens":9,"cost":5,"is_byok":false,"cost_details":{"upstream_inference_cost":5}}`),
	},
}

var effortCases = map[string]serviceCase{
	"a plain base URL, with none named": {script: []scripted{chatOK}, sent: []wanted{lacking("reasoning")}},
	"a plain base URL":                  {client: withEffort(lowEffort), script: []scripted{chatOK}, sent: []wanted{having(`"reasoning_effort":"low"`)}},
	"Claude thinks unasked": {
		provider: "anthropic", model: "claude-opus-9", script: []scripted{messagesOK},
		sent: []wanted{{has: []string{`"thinking":{"type":"adaptive","display":"summarized"}`}, lacks: []string{"effort"}}},
	},
	"Claude": {
		provider: "anthropic", client: withEffort(highEffort), script: []scripted{messagesOK},
		sent: []wanted{having(`"adaptive"`, `"output_config":{"effort":"high","format"`)},
	},
	"an older Claude": {
		provider: "anthropic", client: known(catalog.Model{Thinking: catalog.ByBudget}), script: []scripted{messagesOK},
		sent: []wanted{{has: []string{`"thinking":{"type":"enabled","budget_tokens":8000}`}, lacks: []string{"effort"}}},
	},
	"an older Claude under another name": {
		provider: "anthropic", client: withEffort(lowEffort), script: []scripted{refusing("adaptive thinking is not supported on this model"), messagesOK},
		sent: []wanted{{}, having(`"budget_tokens":2000`, "json_schema")},
	},
	"a GPT that would not think unasked": {
		provider: "openai", client: thinksByEffort, script: []scripted{chatOK}, sent: []wanted{having(`"reasoning_effort":"medium"`)},
	},
	"a GPT that thinks beside tools only in Responses": {
		provider: "openai", client: thinksByEffort, request: &withTools,
		script: []scripted{refusing("Function tools with reasoning_effort are not supported for m in /v1/chat/completions. Please use /v1/responses instead."), responsesOK},
		sent:   []wanted{{}, having("/v1/responses", `"reasoning":{"effort":"medium","summary":"auto"}`, `"tools"`)},
	},
	"an account that is not verified": {
		provider: "openai", model: "gpt-9", client: withEffort(highEffort),
		script: []scripted{refusing("Your organization must be verified to generate reasoning summaries."), responsesOK},
		sent:   []wanted{{}, having(`"reasoning":{"effort":"high"}`)},
	},
	"a model that the catalog knows not to think": {
		provider: "openai", model: "gpt-4o", script: []scripted{chatOK}, sent: []wanted{lacking("reasoning")},
	},
	"the operator's effort beats the catalog": {
		provider: "azure", model: "gpt-4o", client: withEffort(highEffort), script: []scripted{chatOK}, sent: []wanted{having(`"reasoning_effort":"high"`)},
	},
	"a model that its service knows not to": {
		provider: "openrouter", script: []scripted{chatOK}, sent: []wanted{lacking("reasoning")}, warns: "takes no effort",
		client: func(c *Client) {
			c.Effort = highEffort
			c.Listed.Thinking = catalog.Never
		},
	},
	"a model that turns out not to": {
		provider: "ollama", client: withEffort(highEffort), script: []scripted{refusing(`"m" does not support thinking`), chatOK},
		sent:  []wanted{{}, {has: []string{"response_format"}, lacks: []string{"reasoning"}}},
		warns: "does not take the effort high",
	},
	"a model with neither thinking nor tools": {
		provider: "ollama", client: withEffort(highEffort), request: &withTools,
		script: []scripted{refusing(`"m" does not support thinking`), refusing("m does not support tools")},
		sent:   []wanted{{}, {}}, code: NoTools, warns: "does not take the effort high",
	},
	"a template that fails on the effort": {
		provider: "llamacpp", client: withEffort(highEffort),
		script: []scripted{{status: 500, body: `{"error":{"message":"Unexpected reasoning effort high."}}`}, chatOK},
		sent:   []wanted{{}, lacking("reasoning")}, warns: "does not take the effort high",
	},
	"OpenRouter": {
		provider: "openrouter", client: withEffort(lowEffort), script: []scripted{chatOK},
		sent: []wanted{{has: []string{`"reasoning":{"effort":"low"}`}, lacks: []string{"reasoning_effort"}}},
	},
	"OpenRouter, with none named": {
		provider: "openrouter", client: thinksByEffort, script: []scripted{chatOK}, sent: []wanted{having(`"reasoning":{"enabled":true}`)},
	},
	"no upstream that thinks, beside tools": {
		provider: "openrouter", client: withEffort(lowEffort), request: &withTools,
		script: []scripted{{status: 404, body: `{"error":{"message":"No endpoints found that can handle the requested parameters."}}`}, chatOK},
		sent:   []wanted{{}, {has: []string{`"tools"`}, lacks: []string{"reasoning"}}}, warns: "asking without thinking",
	},
	"Gemini thinks as it usually does": {
		provider: "gemini", client: thinksByEffort, script: []scripted{chatOK}, sent: []wanted{lacking("reasoning")},
	},
}

var cacheAndGatewayCases = map[string]serviceCase{
	"Claude through OpenRouter gets a mark": {
		provider: "openrouter", model: "anthropic/claude-x", script: []scripted{chatOK},
		sent: []wanted{having(`[{"type":"text","text":"shared,","cache_control":{"type":"ephemeral"}},{"type":"text","text":" then own"}]`, "X-Session-Id: gatehouse-")},
	},
	"another model there gets none": {
		provider: "openrouter", model: "google/gemini-x", script: []scripted{chatOK}, sent: []wanted{having(`"content":"shared, then own"`)},
	},
	"a later GPT gets a breakpoint": {
		provider: "openai", model: "gpt-9", script: []scripted{responsesOK},
		sent: []wanted{having(`"text":"shared,","prompt_cache_breakpoint":{"mode":"explicit"}}`, `"prompt_cache_options":{"mode":"explicit"}`)},
	},
	"a gateway with no Responses": {
		provider: "openai", model: "gpt-9", script: []scripted{{status: 404}, chatOK},
		sent: []wanted{having("/v1/responses"), having("/v1/chat/completions", "prompt_cache_breakpoint")},
	},
	"a gateway with no Responses, for a model that needs it": {
		provider: "openai", model: "gpt-9", request: &withTools, script: []scripted{{status: 404}, refusing("Function tools with reasoning_effort are not supported. Use /v1/responses.")},
		sent: []wanted{{}, {}, lacking("reasoning")}, code: NoTools, says: "Use /v1/responses",
	},
	"a gateway that lacks the model": {script: []scripted{refusing("Invalid model name passed in model=m")}, sent: one, code: NotFound},
	"a gateway that takes none": {
		provider: "openai", model: "gpt-9", script: []scripted{refusing("prompt_cache_breakpoint is not supported on this model"), responsesOK},
		sent: []wanted{{}, {has: []string{"json_schema"}, lacks: []string{"prompt_cache"}}}, warns: "no cache markers",
	},
	"a schema that would empty the cache is left to the prompt": {
		provider: "anthropic", request: &lenient, script: []scripted{messagesOK}, sent: []wanted{lacking("json_schema")},
	},
	"it is sent where there are no marks": {request: &lenient, script: []scripted{chatOK}, sent: []wanted{having("json_schema")}},
	"Azure's dated path": {
		client: func(c *Client) {
			c.Service.BaseURL += "/deployments/mine"
			c.Service.Gateway = &Gateway{APIVersion: "2025-04-01-preview"}
		},
		script: []scripted{refusing("use /v1/responses"), responsesOK},
		sent: []wanted{
			having("/v1/deployments/mine/chat/completions?api-version=2025-04-01-preview\n", "Api-Key: "+testKey),
			having("/v1/responses?api-version=2025-04-01-preview\n"),
		},
	},
	"a gateway's headers replace ours, and its token is never shown": {
		client: func(c *Client) {
			c.Service.Gateway = &Gateway{Headers: http.Header{"Authorization": {"Bearer cloud-token"}}, Secrets: []string{"cloud-token"}}
		},
		script: []scripted{{status: 401, body: `{"error":"cloud-token has expired"}`}},
		sent:   []wanted{{has: []string{"Authorization: Bearer cloud-token"}, lacks: []string{testKey}}},
		code:   BadKey, says: "[key] has expired); the headers in your config sign in there",
	},
	"any header that a gateway echoes is blanked": {
		client: func(c *Client) {
			c.Service.Gateway = &Gateway{Headers: http.Header{"X-Odd": {"id=hunter2hunter2; a=b"}}}
		},
		script: []scripted{{status: 403, body: `{"error":"hunter2hunter2 is unknown"}`}},
		sent:   one, code: BadKey, says: "[header] is unknown",
	},
	"a bearer's token at a gateway to Claude": {
		provider: "anthropic", client: func(c *Client) { c.Service.KeyEnv = BearerKeyEnv }, script: []scripted{messagesOK},
		sent: []wanted{{has: []string{"Authorization: Bearer " + testKey}, lacks: []string{"X-Api-Key"}}},
	},
}

func TestRefusals(t *testing.T)          { runServiceCases(t, refusalCases, serviceCase{}) }
func TestRoomForAReply(t *testing.T)     { runServiceCases(t, roomCases, serviceCase{}) }
func TestMoney(t *testing.T)             { runServiceCases(t, moneyCases, serviceCase{sent: one}) }
func TestEffort(t *testing.T)            { runServiceCases(t, effortCases, serviceCase{}) }
func TestCachesAndGateways(t *testing.T) { runServiceCases(t, cacheAndGatewayCases, serviceCase{}) }

func TestOnlyTheFinalAnswerIsRead(t *testing.T) {
	runServiceCases(t, phaseCases, serviceCase{provider: "openai", model: "gpt-9", sent: one})
}

// runServiceCases takes the provider, the model and the requests of a case that names none from usual.
func runServiceCases(t *testing.T, cases map[string]serviceCase, usual serviceCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t, cmp.Or(c.provider, usual.provider), c.script...)
			s.Model = cmp.Or(c.model, usual.model, s.Model)
			if c.client != nil {
				c.client(s.Client)
			}
			reply, err := s.ask(t, *cmp.Or(c.request, &withSchema))
			c.checkOutcome(t, reply, err)
			equal(t, len(s.warnings) > 0, c.warns != "")
			contains(t, strings.Join(s.warnings, "\n"), c.warns)
			if c.sent == nil {
				c.sent = usual.sent
			}
			equal(t, len(s.requests()), len(c.sent))
			for i, request := range s.requests() {
				contains(t, request.String(), c.sent[i].has...)
				lacks(t, request.String(), c.sent[i].lacks...)
			}
		})
	}
}

func (c serviceCase) checkOutcome(t *testing.T, reply Reply, err error) {
	t.Helper()
	switch {
	case c.code != "":
		isFault(t, err, c.code)
		contains(t, err.Error(), c.says)
	case c.unfinished != "":
		equal(t, err, nil)
		contains(t, reply.Unfinished, c.unfinished)
	default:
		equal(t, err, nil)
		equal(t, reply.Unfinished, "")
		equal(t, reply.Text, "{}")
	}
	if c.usd != 0 {
		equal(t, reply.Usage.CostUSD, &c.usd)
	}
	if c.calls != 0 {
		equal(t, reply.Usage.Calls, c.calls)
	}
}

func TestWhatOneRequestTeachesTheNext(t *testing.T) {
	tooLong := refusing("input length and `max_tokens` exceed context limit: 178241 + 32000 > 200000")
	for name, c := range map[string]struct {
		provider string
		// script is for two requests, of which the second ends with next.
		script []scripted
		next   wanted
	}{
		"more room": {provider: "anthropic", script: []scripted{claudeCutOff(32_000), messagesOK, messagesOK}, next: having(`"max_tokens":128000`)},
		"no guess": {
			provider: "anthropic", script: []scripted{refusing("no"), refusing("no"), refusing("no"), messagesOK, messagesOK},
			next: having("json_schema", "adaptive", "cache_control"),
		},
		"no limit that one long prompt needed": {provider: "anthropic", script: []scripted{tooLong, messagesOK, messagesOK}, next: having(`"max_tokens":32000`)},
		"no limit that the credit set":         {provider: "openrouter", script: []scripted{affording(9000), chatOK, chatOK}, next: lacking("max_tokens")},
		"more room, unless the service turns it down without a word": {
			script: []scripted{chatCutOff(4096), chatOK, refusing("no"), chatOK},
			next:   wanted{has: []string{"json_schema"}, lacks: []string{"max_tokens"}},
		},
		"more room, unless it is more than a minute allows": {
			script: []scripted{chatCutOff(4096), chatOK, {status: 429, body: `{"error":"Request too large for m on tokens per min"}`}, chatOK},
			next:   lacking("max_tokens"),
		},
		"more room, unless the window lacks it": {
			script: []scripted{chatCutOff(4096), chatOK, refusing("maximum context length is 40960"), chatOK}, next: lacking("max_tokens"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t, c.provider, c.script...)
			s.Listed.Thinking = catalog.ByEffort
			s.mustAsk(t, withSchema)
			s.mustAsk(t, withSchema)
			equal(t, len(s.requests()), len(c.script))
			contains(t, s.lastRequest().body, c.next.has...)
			lacks(t, s.lastRequest().body, c.next.lacks...)
		})
	}
}

func TestALimitThatWasRefusedIsNotLearned(t *testing.T) {
	s := newStandIn(t, "", chatCutOff(4096), scripted{status: 422}, chatOK)
	contains(t, s.mustAsk(t, withSchema).Unfinished, "cut off at 4096 tokens")
	s.mustAsk(t, withSchema)
	lacks(t, s.lastRequest().body, "max_tokens")
}

func TestCallsSideBySideKeepWhatEachHasLearned(t *testing.T) {
	client := newStandIn(t, "anthropic").Client
	was := client.dialect()
	first := was
	first.marks = unmarked
	second := was
	second.raised = 64_000
	client.learn(was, first)
	client.learn(was, second)
	equal(t, client.dialect().marks, unmarked)
	equal(t, client.dialect().raised, 64_000)
}

func TestCommentaryIsNeverTakenForTheAnswer(t *testing.T) {
	s := newStandIn(t, "", scripted{body: streamed(`"commentary"`, "{}") + completed(message(`"commentary"`, "{}"))})
	s.Protocol = Responses
	equal(t, s.mustAsk(t, withSchema).Text, "")
}

func TestAThinkingGPTGoesThroughResponsesAtOpenAIItself(t *testing.T) {
	provider, _ := ProviderNamed("openai")
	for model, protocol := range map[string]string{"gpt-5.4": Responses, "gpt-4o": Chat} {
		client := &Client{Service: &Service{Provider: provider, BaseURL: provider.BaseURL}, Model: model}
		equal(t, client.dialect().protocol, protocol)
	}
}

func TestWhatAServiceSaysOfItsModels(t *testing.T) {
	for provider, c := range map[string]struct {
		entry string
		want  catalog.Model
	}{
		"anthropic": {
			entry: `"max_input_tokens":200000,"max_tokens":64000,"capabilities":{"thinking":{"types":{"enabled":{"supported":true}}}}`,
			want:  catalog.Model{Window: 200_000, MaxOutput: 64_000, Thinking: catalog.ByBudget},
		},
		"openrouter": {
			entry: `"context_length":9000,"top_provider":{"max_completion_tokens":null},"supported_parameters":["tools"],` +
				`"pricing":{"prompt":"0.0000004","completion":"0.000002","discount":0.5}`,
			want: catalog.Model{Window: 9000, Thinking: catalog.Never, Price: &catalog.Rates{Input: 0.4, Output: 2}},
		},
		"vllm":     {entry: `"max_model_len":32768,"capabilities":["completion"]`, want: catalog.Model{Window: 32768}},
		"llamacpp": {entry: `"meta":{"n_ctx":8192,"n_ctx_train":131072}`, want: catalog.Model{Window: 8192}},
		"":         {entry: `"context_length":"large","pricing":{"prompt":"1"}`},
	} {
		t.Run(provider, func(t *testing.T) {
			models, err := newStandIn(t, provider, scripted{body: `{"data":[{` + c.entry + `,"id":"m"}]}`}).Service.Describe(t.Context())
			equal(t, err, nil)
			c.want.Provider = provider
			c.want.Name = "m"
			equal(t, models, []catalog.Model{c.want})
		})
	}
}
