// Package web owns searching the web, through a service that the operator has named.
package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"gatehouse/internal/secret"
	"gatehouse/safetext"
)

// The services.
const (
	SearXNG = "searxng"
	Brave   = "brave"
)

// A Service with no Provider is none.
type Service struct{ Provider, URL, Key string }

// A Result is one hit.
type Result struct {
	Title     string `json:"title"`
	URL       string `json:"url"`
	Snippet   string `json:"snippet"`
	Published string `json:"published,omitempty"`
}

const (
	maxResults   = 6
	maxReplySize = 4 << 20
	maxFieldSize = 600

	// These are Brave's limits, and plenty for any search.
	maxQueryWords = 50
	maxQueryRunes = 400

	braveAddress = "https://api.search.brave.com/res/v1/web/search"
)

// Search returns the first few hits.
func (s Service) Search(ctx context.Context, query string) ([]Result, error) {
	if s.Provider == "" {
		return nil, errors.New("no search service is set up")
	}
	req, err := s.request(ctx, clipQuery(secret.Blank(query, []string{s.Key})))
	if err != nil {
		return nil, err
	}
	client := http.Client{
		Timeout: 30 * time.Second,
		// A redirect would take the key to another address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	host := req.URL.Host
	resp, err := client.Do(req)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be reached: %w", host, errors.Unwrap(err))
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusForbidden && s.Provider == SearXNG {
		return nil, fmt.Errorf("%s refuses to give JSON; add json to its search.formats", host)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered HTTP %d", host, resp.StatusCode)
	}
	var found reply
	if err := json.NewDecoder(io.LimitReader(resp.Body, maxReplySize)).Decode(&found); err != nil {
		return nil, fmt.Errorf("%s did not answer with search results", host)
	}
	return found.results(), nil
}

func clipQuery(query string) string {
	words := atMost(maxQueryWords, strings.Fields(query))
	return string(atMost(maxQueryRunes, []rune(strings.Join(words, " "))))
}

func atMost[T any](n int, all []T) []T { return all[:min(len(all), n)] }

func (s Service) request(ctx context.Context, query string) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, s.address(query), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json")
	if s.Provider == Brave {
		req.Header.Set("X-Subscription-Token", s.Key)
	}
	return req, nil
}

func (s Service) address(query string) string {
	if s.Provider == Brave {
		values := url.Values{"q": {query}, "count": {strconv.Itoa(maxResults)}}
		return cmp.Or(s.URL, braveAddress) + "?" + values.Encode()
	}
	// The operator may have given the server, or its search page.
	server := strings.TrimSuffix(strings.TrimRight(s.URL, "/"), "/search")
	values := url.Values{"q": {query}, "format": {"json"}}
	return server + "/search?" + values.Encode()
}

// A reply has SearXNG's hits in Results, and Brave's under Web.
type reply struct {
	Results []hit
	Web     struct{ Results []hit }
}

type hit struct {
	Title, URL string
	// Content and PublishedDate are SearXNG's names.
	Content, PublishedDate string
	// Description and Age are Brave's.
	Description, Age string
}

func (r reply) results() []Result {
	var results []Result
	for _, h := range atMost(maxResults, slices.Concat(r.Results, r.Web.Results)) {
		results = append(results, Result{
			Title:     shortLine(h.Title),
			URL:       shortLine(h.URL),
			Snippet:   shortLine(h.Content + h.Description),
			Published: shortLine(h.PublishedDate + h.Age),
		})
	}
	return results
}

func shortLine(text string) string {
	clipped := string(atMost(maxFieldSize, []byte(text)))
	return strings.ToValidUTF8(safetext.Line(clipped), "")
}
