package llm

import "gatehouse/gates"

// A Price is in US dollars for a million tokens.
type Price struct {
	Input  float64 `toml:"input" json:"input"`
	Output float64 `toml:"output" json:"output"`
	// CachedInput defaults to a tenth of Input at Anthropic, and to Input elsewhere.
	CachedInput *float64 `toml:"cached_input,omitempty" json:"cached_input,omitempty"`
}

// counted is what a call used. Input includes the cached tokens.
type counted struct {
	input      int
	output     int
	cacheRead  int
	cacheWrite int
	// cost is in US dollars, if the service reports it.
	cost *float64
}

// Priced reports whether the cost of a call will be known.
func (c *Client) Priced() bool { return c.Price != nil || c.Service.Provider.ReportsCost }

// Quote returns what so many tokens would cost on a model, if its price is known.
func Quote(m Model, input, output int) (usd float64, known bool) {
	client, ok := m.(*Client)
	if !ok || client.Price == nil {
		return 0, false
	}
	return client.Price.of(counted{input: input, output: output}, client.Protocol), true
}

// QuoteCached is Quote for requests that a cache serves in part, and whose rest it stores.
func QuoteCached(m Model, u gates.Usage) (usd float64, known bool) {
	client, ok := m.(*Client)
	if !ok || client.Price == nil {
		return 0, false
	}
	fresh := u.InputTokens - u.CachedTokens
	n := counted{input: u.InputTokens, output: u.OutputTokens, cacheRead: u.CachedTokens, cacheWrite: fresh}
	return client.Price.of(n, client.dialect().protocol), true
}

// CallsAtOnce returns how many calls a model's service is sent at a time, or 0 if there is no limit.
func CallsAtOnce(m Model) int {
	client, ok := m.(*Client)
	if !ok {
		return 0
	}
	return client.Service.maxCalls()
}

func (p *Price) of(n counted, protocol string) float64 {
	cacheRead := p.Input
	cacheWrite := p.Input
	if protocol == Messages {
		cacheRead = p.Input / 10
		cacheWrite = p.Input * 1.25
	}
	if p.CachedInput != nil {
		cacheRead = *p.CachedInput
	}
	fresh := n.input - n.cacheRead - n.cacheWrite
	input := float64(fresh)*p.Input + float64(n.cacheRead)*cacheRead + float64(n.cacheWrite)*cacheWrite
	return (input + float64(n.output)*p.Output) / 1e6
}

// usage takes the service's counts and cost, and works out those that it left out.
func (c *call) usage() gates.Usage {
	n := c.got.counted
	estimated := false
	if n.input == 0 {
		n.input = c.req.EstimateTokens()
		estimated = true
	}
	if n.output == 0 && c.got.size > 0 {
		n.output = EstimateTokens(c.got.size)
		estimated = true
	}
	if n.cost == nil && c.price != nil {
		n.cost = new(c.price.of(n, c.dialect.protocol))
	}
	return gates.Usage{
		Calls:        1,
		InputTokens:  n.input,
		OutputTokens: n.output,
		CachedTokens: n.cacheRead,
		CostUSD:      n.cost,
		Estimated:    estimated,
		Scripted:     c.got.scripted,
	}
}
