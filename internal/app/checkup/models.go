package checkup

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"gatehouse/engine/agent"
	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/app/models"
)

// A listing is what came of asking a service for its models.
type listing struct {
	reached bool
	names   []string
}

func (c *checkup) models(ctx context.Context, sources models.Sources) {
	clients, err := sources.Clients(c.env)
	if err != nil {
		c.fault("Models", err)
		return
	}
	listings := map[*llm.Service]listing{}
	for _, client := range clients.All() {
		l, asked := listings[client.Service]
		if !asked {
			l = c.service(ctx, client.Service)
			listings[client.Service] = l
		}
		if l.reached {
			c.model(ctx, client, l.names)
		}
	}
	checker := cmp.Or(clients.Checker, clients.Routine)
	if c.OK && llm.SameFamily(checker.Model, clients.Capable.Model) {
		c.note("Checkers", "checker and author are of the same model family, so they may miss the same things; to avoid that, name another maker's with --checker-model or in the config's [checker] table")
	}
}

// service fails only if no call could work. Many servers have no list of models,
// and some keys may call a model without being allowed to list them.
func (c *checkup) service(ctx context.Context, s *llm.Service) listing {
	key := "no key"
	if s.Key != "" {
		key = "the key in " + s.KeyEnv
	}
	names, err := models.List(ctx, s)
	switch {
	case llm.Is(err, llm.Unreachable):
		c.fault("Service", err)
		return listing{}
	case err != nil:
		c.note("Service", "%s, with %s, gives no list of models", s.Address(), key)
	default:
		c.ok("Service", "%s, with %s, offers %s", s.Address(), key, gates.Count(len(names), "model"))
	}
	if s.Provider.Name == "ollama" {
		c.note("Window", "prompts need about 16k tokens, and Ollama's default is often 4k; start it with OLLAMA_CONTEXT_LENGTH=32768, and give --window 32768")
	}
	return listing{reached: true, names: names}
}

func (c *checkup) model(ctx context.Context, client *llm.Client, offered []string) {
	started := time.Now()
	if err := c.testCall(ctx, client, offered); err != nil {
		c.fault("Model", err)
		return
	}
	c.ok("Model", "%s answered a test call in %s", client.Model, time.Since(started).Round(100*time.Millisecond))
	if !client.Priced() && !client.Service.Provider.Local {
		c.note("Price", "none is known for %s, so its cost shows as unknown and --budget-usd is refused; `gatehouse setup` asks for one", client.Model)
	}
}

func (c *checkup) testCall(ctx context.Context, client *llm.Client, offered []string) error {
	reply, err := client.Complete(ctx, llm.Request{
		Step:     "test-call",
		Messages: []llm.Message{{Role: llm.User, Content: `This is a test of the connection. Reply with exactly this JSON object: {"ok": true}`}},
		Schema:   json.RawMessage(`{"type":"object","properties":{"ok":{"type":"boolean"}},"required":["ok"],"additionalProperties":false}`),
	}, func(llm.Progress) {})
	c.Usage = c.Usage.Plus(reply.Usage)
	unlisted := len(offered) > 0 && !slices.Contains(offered, client.Model)
	switch {
	case llm.Is(err, llm.NotFound) && unlisted:
		names := agent.Shorten(strings.Join(offered, ", "), 600)
		return gates.Errorf(llm.NotFound, "%s has no model %q; it offers %s", client.Service.Address(), client.Model, names)
	case err != nil:
		return err
	case !asAsked(reply):
		said := agent.Shorten(reply.Text, 80)
		return gates.Errorf("invalid_reply", "%s did not give the JSON that it was asked for (it said: %s); use a stronger model", client.Model, said)
	}
	return nil
}

func asAsked(reply llm.Reply) bool {
	var answer struct{ OK *bool }
	err := json.Unmarshal([]byte(agent.Unwrap(reply.Text)), &answer)
	return err == nil && answer.OK != nil && reply.Unfinished == ""
}
