package llm

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxErrorSize = 64 << 10
	maxListSize  = 32 << 20
)

// A Service is one address. Its models share its key and its cap on concurrent
// calls. Do not copy one that has been used.
type Service struct {
	Provider     Provider
	BaseURL, Key string
	// KeyEnv is where the key was looked for, so that a message can name it.
	KeyEnv string
	// Workspace is for Anthropic keys that belong to none.
	Workspace string
	// Idle and MaxCalls have defaults that depend on where the service runs.
	Idle     time.Duration
	MaxCalls int

	// transport stands in for the network in tests that run on a fake clock.
	transport http.RoundTripper

	once  sync.Once
	slots chan struct{}
	// heard is when any call last got part of a reply, in Unix nanoseconds.
	heard atomic.Int64
}

// Address returns the base URL without any credentials in it.
func (s *Service) Address() string {
	u, err := url.Parse(s.BaseURL)
	if err != nil {
		return "the server"
	}
	return u.Scheme + "://" + u.Host + u.Path
}

// idle is long for a local model, which is silent while it reads the prompt.
func (s *Service) idle() time.Duration {
	switch {
	case s.Idle > 0:
		return s.Idle
	case s.Provider.Local || s.onLoopback():
		return 30 * time.Minute
	default:
		return 10 * time.Minute
	}
}

func (s *Service) onLoopback() bool {
	u, err := url.Parse(s.BaseURL)
	return err == nil && isLoopback(u)
}

func (s *Service) maxCalls() int {
	switch {
	case s.MaxCalls > 0:
		return s.MaxCalls
	case s.Provider.Local:
		return 2
	default:
		return 8
	}
}

// enter waits for a free slot. The caller must leave.
func (s *Service) enter(ctx context.Context, progress func(Progress)) (leave func(), err error) {
	s.once.Do(func() { s.slots = make(chan struct{}, s.maxCalls()) })
	leave = func() { <-s.slots }
	select {
	case s.slots <- struct{}{}:
		return leave, nil
	default:
	}
	progress(Progress{Waiting: "waiting for another call to finish"})
	select {
	case s.slots <- struct{}{}:
		progress(Progress{Waiting: "waiting for the first words"})
		return leave, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// authorize is for the requests that go-openai does not make.
func (s *Service) authorize(header http.Header, protocol string) {
	if protocol != Messages {
		if s.Key != "" {
			header.Set("Authorization", "Bearer "+s.Key)
		}
		s.addAzureKey(header)
		return
	}
	header.Set("anthropic-version", "2023-06-01")
	if s.Key != "" {
		header.Set("x-api-key", s.Key)
	}
	if s.Workspace != "" {
		header.Set("anthropic-workspace-id", s.Workspace)
	}
}

func (s *Service) addAzureKey(header http.Header) {
	if s.Provider.Name == "azure" && s.Key != "" {
		header.Set("api-key", s.Key)
	}
}

// send returns a response with a 2xx status, or else a *Fault.
func (s *Service) send(req *http.Request) (*http.Response, error) {
	client := http.Client{
		Transport: s.transport,
		// A redirect could carry the prompt or the key to an address that nobody chose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, s.unreachable(err)
	}
	if resp.StatusCode/100 == 2 {
		return resp, nil
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorSize)) // the status alone will do
	return nil, s.refused(resp.StatusCode, resp.Header, body)
}

// List returns the names of the service's models, in order.
func (s *Service) List(ctx context.Context) ([]string, error) {
	// go-openai's ListModels would fail on an odd value in a field that we do not need, and cannot ask Anthropic.
	address := s.BaseURL + "/models"
	if s.Provider.protocol == Messages {
		address += "?limit=1000"
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	s.authorize(req.Header, s.Provider.protocol)
	resp, err := s.send(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var list struct {
		Data []struct {
			ID string `json:"id"`
		} `json:"data"`
	}
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxListSize)).Decode(&list); err != nil {
		return nil, s.notAService("its list of models is not JSON")
	}
	var names []string
	for _, m := range list.Data {
		if s.Provider.Name == "gemini" {
			m.ID = strings.TrimPrefix(m.ID, "models/")
		}
		names = append(names, m.ID)
	}
	slices.Sort(names)
	return names, nil
}
