package llm

import (
	"math"
	"testing"
)

func chatUsageEvent(usage string) string { return sse(`{"choices":[],"usage":` + usage + `}`) }

func costs(t *testing.T, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Fatalf("the cost is unknown, want %v", want)
	}
	if math.Abs(*got-want) > 1e-9 {
		t.Fatalf("the cost is %v, want %v", *got, want)
	}
}

func TestCost(t *testing.T) {
	chatWithCache := chatUsageEvent(`{"prompt_tokens":1000,"completion_tokens":10,"prompt_tokens_details":{"cached_tokens":800}}`)
	claudeWithCache := sse(`{"type":"message_start","message":{"usage":` +
		`{"input_tokens":100,"cache_read_input_tokens":1000,"cache_creation_input_tokens":200,"output_tokens":10}}}`)
	for name, c := range map[string]struct {
		protocol, body string
		cachedPrice    *float64
		tokens, cached int
		usd            float64
	}{
		"reported": {
			protocol: Chat, body: chatUsageEvent(`{"prompt_tokens":100,"completion_tokens":5,"cost":0.25}`) + chatOK.body,
			tokens: 105, usd: 0.25,
		},
		"the last of many, with thinking in the total": {
			protocol: Chat,
			body: chatUsageEvent(`{"prompt_tokens":100,"completion_tokens":1}`) +
				chatUsageEvent(`{"prompt_tokens":100,"completion_tokens":5,"total_tokens":150}`) + chatOK.body,
			tokens: 150, usd: 0.0007,
		},
		"a cache at the price of input": {
			protocol: Chat, body: chatWithCache + chatOK.body,
			tokens: 1010, cached: 800, usd: 0.0021,
		},
		"a cache at its own price": {
			protocol: Chat, body: chatWithCache + chatOK.body, cachedPrice: new(0.5),
			tokens: 1010, cached: 800, usd: 0.0009,
		},
		"Claude's cache": {
			protocol: Messages, body: claudeWithCache + messagesOK.body,
			tokens: 1310, cached: 1000, usd: 0.001,
		},
		"Claude's cache, free to read": {
			protocol: Messages, body: claudeWithCache + messagesOK.body, cachedPrice: new(0.0),
			tokens: 1310, cached: 1000, usd: 0.0008,
		},
		"a response": {
			protocol: Responses,
			body: `{"object":"response","status":"completed","usage":` +
				`{"input_tokens":100,"output_tokens":5,"input_tokens_details":{"cached_tokens":40}}}`,
			tokens: 105, cached: 40, usd: 0.00025,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStandIn(t, "", scripted{body: c.body})
			s.Protocol = c.protocol
			s.Price = &Price{Input: 2, Output: 10, CachedInput: c.cachedPrice}
			usage := s.mustAsk(t, withSchema).Usage
			equal(t, usage.Tokens(), c.tokens)
			equal(t, usage.CachedTokens, c.cached)
			equal(t, usage.Estimated, false)
			costs(t, usage.CostUSD, c.usd)
		})
	}
}

func TestWithNoCountTokensAreEstimatedAndTheCostIsUnknown(t *testing.T) {
	usage := newStandIn(t, "ollama", chatOK).mustAsk(t, withSchema).Usage
	equal(t, usage.Tokens(), 7)
	equal(t, usage.Estimated, true)
	equal(t, usage.CostUSD, nil)
}

func TestQuote(t *testing.T) {
	usd, known := Quote(&Client{Price: &Price{Input: 2, Output: 10}}, 1_000_000, 100_000)
	equal(t, known, true)
	costs(t, &usd, 3)

	for _, unpriced := range []Model{&Client{}, Unavailable{}} {
		_, known := Quote(unpriced, 1, 1)
		equal(t, known, false)
	}
}
