package models

import (
	"cmp"
	"slices"
	"time"

	"gatehouse/engine/llm"
	"gatehouse/gates"
	"gatehouse/internal/shell"
)

// Clients holds the client of each role. Checker is nil if none is named.
type Clients struct {
	Routine, Capable, Checker *llm.Client
	// window is 0 unless a source gives it.
	window int
}

// Clients makes no call. Roles with one model share a client, and those at one address a service.
func (all Sources) Clients(env shell.Env) (Clients, error) {
	tuning := all.tuning()
	idle, err := time.ParseDuration(cmp.Or(tuning.IdleTimeout, "0"))
	if err != nil || idle < 0 {
		return Clients{}, gates.Errorf("bad_usage", "the idle timeout %q is not a duration such as 90s or 10m", tuning.IdleTimeout)
	}
	if tuning.MaxCalls < 0 || tuning.MaxTokens < 0 {
		return Clients{}, gates.Errorf("bad_usage", "--max-calls and max_output_tokens cannot be negative")
	}
	made := Clients{window: tuning.Window}
	connect := func(r role) (*llm.Client, error) {
		c, err := all.pick(r).client(r, env)
		if err != nil {
			return nil, err
		}
		c.Service.Idle = idle
		c.Service.MaxCalls = tuning.MaxCalls
		c.MaxTokens = tuning.MaxTokens
		if price, ok := tuning.Prices[c.Model]; ok {
			c.Price = &price
		}
		return made.share(c), nil
	}
	if made.Routine, err = connect(routine); err != nil {
		return Clients{}, err
	}
	if made.Capable, err = connect(capable); err != nil {
		return Clients{}, err
	}
	if all.nameChecker() {
		if made.Checker, err = connect(checker); err != nil {
			return Clients{}, err
		}
	}
	return made, nil
}

func (p pick) client(r role, env shell.Env) (*llm.Client, error) {
	service, err := p.service(env)
	if err != nil {
		return nil, err
	}
	if p.Model == "" {
		return nil, gates.Errorf(notConfigured, "no %s model is named: give --model or --%s-model, or run `gatehouse setup`", r.name, r.name)
	}
	if !slices.Contains([]string{"", llm.Chat, llm.Responses, llm.Messages}, p.API) {
		return nil, gates.Errorf("bad_config", "api is %q, and must be chat, responses or messages", p.API)
	}
	return &llm.Client{Service: service, Model: p.Model, Protocol: p.API}, nil
}

// share returns an earlier client that is the same as client, or else client. One service
// stands for each address, so that its limit on calls holds across the roles.
func (c Clients) share(client *llm.Client) *llm.Client {
	for _, other := range c.All() {
		if !sameService(client.Service, other.Service) {
			continue
		}
		client.Service = other.Service
		if other.Model == client.Model && other.Protocol == client.Protocol {
			return other
		}
	}
	return client
}

func sameService(a, b *llm.Service) bool {
	return a.BaseURL == b.BaseURL && a.Key == b.Key && a.Provider.Name == b.Provider.Name
}

// All returns each client once, in the order of the roles.
func (c Clients) All() []*llm.Client {
	var all []*llm.Client
	for _, client := range []*llm.Client{c.Routine, c.Capable, c.Checker} {
		if client != nil && !slices.Contains(all, client) {
			all = append(all, client)
		}
	}
	return all
}

// Models returns the clients as a workflow takes them.
func (c Clients) Models() llm.Models {
	m := llm.Models{Routine: c.Routine, Capable: c.Capable, Window: cmp.Or(c.window, c.guessWindow())}
	if c.Checker != nil {
		m.Checker = c.Checker
	}
	for _, client := range c.All() {
		m.Keys = append(m.Keys, client.Service.Key)
	}
	return m
}
