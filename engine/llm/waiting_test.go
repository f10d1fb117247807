package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// A pipedService answers with no network, so that a test can run on synctest's clock.
// It writes the body of a response whose status is 200.
type pipedService func(ctx context.Context, body io.Writer)

func (serve pipedService) RoundTrip(req *http.Request) (*http.Response, error) {
	reader, writer := io.Pipe()
	go func() {
		serve(req.Context(), writer)
		writer.CloseWithError(req.Context().Err())
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: reader}, nil
}

// A refusingService answers every request with its status, with no network.
type refusingService int

func (status refusingService) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: int(status), Body: io.NopCloser(strings.NewReader(""))}, nil
}

func clientOver(transport http.RoundTripper, provider string) *Client {
	preset, _ := ProviderNamed(provider)
	service := &Service{Provider: preset, BaseURL: "http://models.invalid/v1", Idle: time.Minute, transport: transport}
	return &Client{Service: service, Model: "m"}
}

func TestRetryAfterIsShownAndCancellationEndsTheWait(t *testing.T) {
	for name, response := range map[string]scripted{
		"in seconds":      {status: 429, header: "Retry-After: 100"},
		"in milliseconds": {status: 429, header: "Retry-After-Ms: 100000"},
		"in the body":     {status: 429, body: `[{"error":{"details":[{"retryDelay": "100s"}]}}]`},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			shown := ""
			_, err := newStandIn(t, "", response).Complete(ctx, withSchema, func(p Progress) {
				shown = p.Waiting
				cancel()
			})
			equal(t, err, context.Canceled)
			equal(t, shown, "rate limited; try 2 of 8 in 1m40s")
		})
	}
}

func TestRetryAfterMayBeADate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		header := http.Header{"Retry-After": {time.Now().Add(time.Minute).UTC().Format(http.TimeFormat)}}
		equal(t, retryAfter(header, nil), time.Minute)
	})
}

// The seven pauses come to 17 seconds, give or take half. A rate limit's are four times as long.
func TestThePausesBetweenTriesGrow(t *testing.T) {
	for _, c := range []struct {
		status      refusingService
		code        string
		least, most time.Duration
	}{
		{status: 503, code: Overloaded, least: 8 * time.Second, most: 26 * time.Second},
		{status: 429, code: RateLimited, least: 34 * time.Second, most: 104 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			_, err := clientOver(c.status, "").Complete(t.Context(), withSchema, ignoreProgress)
			isFault(t, err, c.code)
			if waited := time.Since(start); waited < c.least || waited > c.most {
				t.Errorf("%s: waited %s", c.code, waited)
			}
		})
	}
}

func TestSilenceTimesOutAndSoDoEndlessPings(t *testing.T) {
	silent := func(ctx context.Context, _ io.Writer) { <-ctx.Done() }
	pinging := func(ctx context.Context, body io.Writer) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(100 * time.Millisecond):
				fmt.Fprint(body, ": ping\n\n")
			}
		}
	}
	for name, c := range map[string]struct {
		service pipedService
		after   time.Duration
	}{
		"silence": {service: silent, after: time.Minute},
		"pings":   {service: pinging, after: 3 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				_, err := clientOver(c.service, "").Complete(t.Context(), withSchema, ignoreProgress)
				isFault(t, err, Timeout)
				equal(t, time.Since(start), c.after)
			})
		})
	}
}

func TestAServerThatSendsNoHeaderTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, err := clientOver(muteService{}, "").Complete(t.Context(), withSchema, ignoreProgress)
		isFault(t, err, Timeout)
	})
}

type muteService struct{}

func (muteService) RoundTrip(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

// A serialServer answers one call at a time and slowly, as a local one does. The others hear nothing.
type serialServer struct {
	turn chan struct{}

	mu       sync.Mutex
	open     int
	mostOpen int
}

func (s *serialServer) serve(_ context.Context, body io.Writer) {
	s.count(+1)
	s.turn <- struct{}{}
	for i := range 10 {
		fmt.Fprint(body, sse(delta(fmt.Sprintf(`{"reasoning":"%d"}`, i), "")))
		time.Sleep(30 * time.Second)
	}
	<-s.turn
	s.count(-1)
	fmt.Fprint(body, chatOK.body)
}

func (s *serialServer) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open += change
	s.mostOpen = max(s.mostOpen, s.open)
}

func TestAQueuedCallDoesNotTimeOutAndCallsAreCapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &serialServer{turn: make(chan struct{}, 1)}
		client := clientOver(pipedService(server.serve), "ollama")
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() {
				if _, err := client.Complete(t.Context(), withSchema, ignoreProgress); err != nil {
					t.Error(err)
				}
			})
		}
		calls.Wait()
		equal(t, server.mostOpen, 2)
	})
}

func TestACallThatIsNotAllowedIsNotSent(t *testing.T) {
	spent := errors.New("the budget is spent")
	req := withSchema
	req.Allowed = func() error { return spent }
	s := newStandIn(t, "", chatOK)
	_, err := s.ask(t, req)
	equal(t, err, spent)
	equal(t, len(s.requests()), 0)
}
