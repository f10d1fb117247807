package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	maxTries = 8
	// A service that asks for a longer wait than this is reported instead.
	longestWait = 2 * time.Minute
)

// A Client is a Model at a Service. Do not copy one that has been used.
type Client struct {
	Service *Service
	Model   string
	// Protocol and MaxTokens override the provider's defaults.
	Protocol  string
	MaxTokens int
	Price     *Price

	// firstWait is the pause before the first retry, if not the default.
	firstWait time.Duration
	mu        sync.Mutex
	learned   *dialect
}

// Name implements Model.
func (c *Client) Name() string { return c.Model }

// Complete implements Model. It tries again after a fault that may pass, and asks
// in another way when the service objects to the way.
func (c *Client) Complete(ctx context.Context, req Request, progress func(Progress)) (Reply, error) {
	retries := newRetries(c.firstWait)
	known := c.dialect()
	d := known
	for {
		if d.noTools && len(req.Tools) > 0 {
			return Reply{}, c.Service.faultf(NoTools, "%s cannot use tools at %s", c.Model, c.Service.Address())
		}
		reply, err := c.try(ctx, req, d, progress)
		if err == nil {
			if d != known {
				c.learn(d)
			}
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		fault, ok := errors.AsType[*Fault](err)
		if !ok {
			return Reply{}, err
		}

		if how := d.adapt(fault, req); how != "" {
			if d.noTools { // no reply will follow to learn from
				c.learn(d)
			}
			progress(Progress{Waiting: how})
			continue
		}
		if mayBeAboutTheTools(fault, req) { // the next request may be another matter, so nothing is learned
			fault.Code = NoTools
		}
		if !retries.allow(fault) {
			fault.Message = c.Model + ": " + fault.Message + retries.whyNot(fault)
			return Reply{}, fault
		}
		if err := retries.wait(ctx, fault, progress); err != nil {
			return Reply{}, err
		}
	}
}

func (c *Client) dialect() dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.learned != nil {
		return *c.learned
	}
	provider := c.Service.Provider
	return dialect{
		protocol:  cmp.Or(c.Protocol, provider.protocolFor(c.Model)),
		maxTokens: cmp.Or(c.MaxTokens, provider.maxTokens),
	}
}

func (c *Client) learn(d dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.learned = &d
}

// retries paces the tries at one request. Asking in another way does not count as one.
type retries struct {
	tries  int
	pauses backoff.ExponentialBackOff
}

func newRetries(firstWait time.Duration) *retries {
	return &retries{
		tries: 1,
		pauses: backoff.ExponentialBackOff{
			InitialInterval:     cmp.Or(firstWait, 300*time.Millisecond),
			RandomizationFactor: 0.5,
			Multiplier:          1.7,
			MaxInterval:         time.Minute,
		},
	}
}

func (r *retries) allow(f *Fault) bool {
	return f.again && r.tries < maxTries && f.after <= longestWait
}

// whyNot is a remark for the end of a fault's message, if there is one to make.
func (r *retries) whyNot(f *Fault) string {
	switch {
	case f.again && f.after > longestWait:
		return fmt.Sprintf(" (it asks for a wait of %s)", f.after.Round(time.Second))
	case r.tries > 1:
		return fmt.Sprintf(" (tried %d times)", r.tries)
	default:
		return ""
	}
}

// briefly names each kind of fault that may pass.
var briefly = map[string]string{
	RateLimited: "rate limited",
	Overloaded:  "the service is failing",
	Broken:      "the reply broke off",
	Unreachable: "the connection failed",
}

// wait shows the pause before the next try, and sits it out.
func (r *retries) wait(ctx context.Context, f *Fault, progress func(Progress)) error {
	pause := r.nextPause(f)
	r.tries++
	shown := pause.Round(100 * time.Millisecond)
	progress(Progress{Waiting: fmt.Sprintf("%s; try %d of %d in %s", briefly[f.Code], r.tries, maxTries, shown)})
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (r *retries) nextPause(f *Fault) time.Duration {
	pause := r.pauses.NextBackOff()
	switch {
	case f.after > 0:
		return f.after + rand.N(pause/2+1) // so that parallel calls do not come back together
	case f.Code == RateLimited:
		return 4 * pause // such limits are mostly by the minute
	default:
		return pause
	}
}
