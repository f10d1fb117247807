package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"gatehouse/gates"
	"gatehouse/internal/excerpt"
)

// A call is one try at a request.
type call struct {
	service *Service
	model   string
	tariff  tariff
	req     Request
	dialect dialect
	// marks are where the request asks the service to cache its start.
	marks marking

	watchdog *watchdog
	// body is set once the service has accepted the request.
	body *replyBody
	got  assembly
}

// try waits its turn at the service, and makes one call.
func (c *Client) try(ctx context.Context, req Request, d dialect, progress func(Progress)) (Reply, error) {
	leave, err := c.Service.enter(ctx, progress)
	if err != nil {
		return Reply{}, err
	}
	defer leave()
	if req.Allowed != nil {
		if err := req.Allowed(); err != nil {
			return Reply{}, err
		}
	}

	d = d.asSent()
	marks := c.mark(req, d)
	defer marks.abandon()
	if err := marks.awaitWriters(ctx); err != nil {
		return Reply{}, err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	dog := newWatchdog(c.Service)
	go dog.watch(ctx, cancel)

	one := &call{
		service:  c.Service,
		model:    c.Model,
		tariff:   c.tariff(d),
		req:      req,
		dialect:  d,
		marks:    marks,
		watchdog: dog,
		got: assembly{progress: func(p Progress) {
			dog.noteProgress()
			marks.begin()
			progress(p)
		}},
	}
	if err := one.exchange(ctx); err != nil {
		if timeout, ok := errors.AsType[*Fault](context.Cause(ctx)); ok {
			err = timeout
		}
		return one.failed(err)
	}
	marks.begin()
	return one.reply()
}

// failed returns the usage with the error, if the service had counted any or had begun to reply.
func (c *call) failed(err error) (Reply, error) {
	// An estimate with no price would make the whole session's cost unknown.
	estimable := c.got.size > 0 && c.tariff.known
	if c.got.counted == (counted{}) && !estimable {
		return Reply{}, err
	}
	return Reply{Usage: c.paid()}, err
}

func (c *call) paid() gates.Usage {
	used := c.usage()
	if c.req.Paid != nil {
		c.req.Paid(used)
	}
	return used
}

// exchange sends the request, and reads the reply into c.got.
func (c *call) exchange(ctx context.Context) error {
	switch c.dialect.protocol {
	case viaProgram:
		return c.askProgram(ctx)
	case Messages:
		return c.askMessages(ctx)
	case Responses:
		return c.askResponses(ctx)
	default:
		return c.askChat(ctx)
	}
}

// send returns a response whose body is to be read through c.body, or else a *Fault.
func (c *call) send(req *http.Request) (*http.Response, error) {
	req.Header.Set(StepHeader, c.req.Step)
	resp, err := c.service.send(req)
	if err != nil {
		return nil, err
	}
	c.body = newReplyBody(c.service, tappedBody{body: resp.Body, watchdog: c.watchdog})
	return resp, nil
}

// read hands each event of the reply to take, and insists that the reply has an end.
// nextData returns the value of each data line of c.body in turn.
func (c *call) read(nextData func() ([]byte, error), take func(event []byte) error) error {
	events := events{service: c.service, body: c.body, nextData: nextData}
	for !c.got.stopped {
		event, err := events.next()
		if errors.Is(err, io.EOF) {
			return c.checkEnd()
		}
		if err != nil {
			return c.service.asFault(err)
		}
		if err := take(event); err != nil {
			return c.service.asFault(err)
		}
	}
	return nil
}

// checkEnd takes either sign of an end, since some services give only one.
func (c *call) checkEnd() error {
	if c.got.finished {
		return nil
	}
	if c.body.whole() && c.got.size > 0 {
		return nil
	}
	return c.service.broken("it has no end mark")
}

// author names what can read this call's Echo.
func (c *call) author() string { return c.dialect.protocol + " " + c.model }

// canRead reports whether an earlier turn's Echo means anything to this call's model.
func (c *call) canRead(echo *Echo) bool {
	return echo != nil && echo.Author == c.author() && !c.dialect.once.noEcho
}

func (c *call) reply() (Reply, error) {
	if c.promptWasCut() {
		evidence := fmt.Sprintf("the server read only %d of about %d tokens, and dropped the rest without saying so",
			c.got.counted.input, c.req.EstimateTokens())
		return c.failed(c.service.overflow(evidence))
	}
	reply := Reply{Text: c.text(), Calls: c.toolCalls(), Unfinished: c.unfinished(), Usage: c.paid()}
	if len(reply.Calls) > 0 && len(c.got.echo) > 0 {
		reply.Echo = &Echo{Author: c.author(), Items: c.got.echo}
	}
	return reply, nil
}

func (c *call) text() string {
	text := c.got.text.String()
	if strings.TrimSpace(text) == "" && c.req.Schema != nil {
		text = c.got.thinking.String() // some servers file the answer there; it must still validate
	}
	return c.service.redact(text)
}

func (c *call) toolCalls() []ToolCall {
	var calls []ToolCall
	for i, use := range c.got.calls {
		use.ID = cmp.Or(use.ID, fmt.Sprintf("call_%d_%d", len(c.req.Messages), i))
		use.Arguments = c.service.redact(use.Arguments)
		calls = append(calls, use)
	}
	return calls
}

func (c *call) unfinished() string {
	reason := excerpt.Quote(c.service.redact(c.got.refusal.String()))
	switch {
	case reason == "":
		return c.got.unfinished
	case c.got.unfinished == filtered:
		return filtered + ": " + reason
	}
	return refused + ": " + reason
}

// promptWasCut compares the server's count with a floor that no tokenizer goes under.
func (c *call) promptWasCut() bool {
	floor := 0
	for _, m := range c.req.Messages {
		floor += max(len(strings.Fields(m.Content)), len(m.Content)/7)
	}
	read := c.got.counted.input
	if read <= 0 || read >= floor {
		return false
	}
	// Some proxies report any number at all, so only Ollama's is taken at its word.
	return c.service.Provider.Name == "ollama" || looksLikeAWindow(read)
}

// looksLikeAWindow reports whether a count is near a multiple of 1,024, as a window or half of one is.
func looksLikeAWindow(tokens int) bool {
	const unit = 1024
	const slack = 8
	return tokens > unit && (tokens+slack)%unit <= 2*slack
}
