package web_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gatehouse/engine/web"
	"gatehouse/internal/testkit"
)

// serve starts a search service with one scripted response. Its requests arrive on the channel.
func serve(t testing.TB, status int, body string) (address string, requests <-chan *http.Request) {
	seen := make(chan *http.Request, 20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen <- r
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return server.URL, seen
}

func TestEachServiceIsAskedInItsOwnWay(t *testing.T) {
	const searxng = `{"results":[{"title":"T","url":"U","content":"S","publishedDate":"P"}]}`
	const brave = `{"web":{"results":[{"title":"T","url":"U","description":"S","age":"P"}]}}`
	for name, c := range map[string]struct{ provider, path, body, asked, token string }{
		"SearXNG":               {provider: web.SearXNG, body: searxng, asked: "/search?format=json&q=a+b"},
		"SearXNG's search page": {provider: web.SearXNG, path: "/search/", body: searxng, asked: "/search?format=json&q=a+b"},
		"Brave":                 {provider: web.Brave, path: "/web", body: brave, asked: "/web?count=6&q=a+b", token: "key"},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			address, requests := serve(t, http.StatusOK, c.body)
			results, err := web.Service{Provider: c.provider, URL: address + c.path, Key: "key"}.Search(t.Context(), " a\n b ")
			t.Must(err)
			t.Equal(results, []web.Result{{Title: "T", URL: "U", Snippet: "S", Published: "P"}})
			request := <-requests
			t.Equal(request.URL.String(), c.asked)
			t.Equal(request.Header.Get("X-Subscription-Token"), c.token)
		})
	}
}

func TestALongQueryIsClipped(t *testing.T) {
	for name, c := range map[string]struct{ query, sent string }{
		"to 50 words":       {query: strings.Repeat("a ", 60), sent: strings.Repeat("a ", 49) + "a"},
		"to 400 characters": {query: strings.Repeat("é", 500), sent: strings.Repeat("é", 400)},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			address, requests := serve(t, http.StatusOK, "{}")
			_, err := web.Service{Provider: web.SearXNG, URL: address}.Search(t.Context(), c.query)
			t.Must(err)
			t.Equal((<-requests).URL.Query().Get("q"), c.sent)
		})
	}
}

func TestResultsAreFewShortAndHarmless(tt *testing.T) {
	t := testkit.T{TB: tt}
	hit := `{"title":"a\n\u001b[8mb","content":"` + strings.Repeat("x", 700) + `"}`
	address, _ := serve(t, http.StatusOK, `{"results":[`+strings.Repeat(hit+",", 9)+hit+`]}`)
	results, err := web.Service{Provider: web.SearXNG, URL: address}.Search(t.Context(), "q")
	t.Must(err)
	t.Equal(len(results), 6)
	t.Lacks(results[0].Title, "\n", "\x1b")
	t.Equal(results[0].Snippet, strings.Repeat("x", 600))
}

func TestAFailedSearchSaysWhy(t *testing.T) {
	for name, c := range map[string]struct {
		provider string
		status   int
		says     string
	}{
		"no service":       {status: 200, says: "no search service is set up"},
		"JSON is disabled": {provider: web.SearXNG, status: 403, says: "refuses to give JSON; add json to its search.formats"},
		"a bad key":        {provider: web.Brave, status: 403, says: "answered HTTP 403"},
		"a redirect":       {provider: web.Brave, status: 307, says: "answered HTTP 307"},
		"a web page":       {provider: web.SearXNG, status: 200, says: "did not answer with search results"},
	} {
		t.Run(name, func(tt *testing.T) {
			t := testkit.T{TB: tt}
			address, _ := serve(t, c.status, "<html>")
			_, err := web.Service{Provider: c.provider, URL: address}.Search(t.Context(), "q")
			if err == nil {
				t.Fatal("the search did not fail")
			}
			t.Contains(err.Error(), c.says)
		})
	}
}

func TestASecretInAQueryIsBlanked(tt *testing.T) {
	t := testkit.T{TB: tt}
	address, requests := serve(t, http.StatusOK, "{}")
	_, err := web.Service{Provider: web.SearXNG, URL: address}.Search(t.Context(), "401 for npm_"+strings.Repeat("Fake", 9))
	t.Must(err)
	t.Equal((<-requests).URL.Query().Get("q"), "401 for [secret]")
}
