package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
)

// stepHeader is spelled out, because it is part of what was released.
const stepHeader = "X-Gatehouse-Step"

// A tape is a model service that gives each recorded reply once, during the move that got it.
type tape struct {
	mu   sync.Mutex
	move int
	// paid holds the calls from before the cut, and due the rest.
	paid, due []recordedCall
	strays    []string
}

func newTape(s *story, cut int) *tape {
	t := &tape{}
	for _, c := range s.Calls {
		if c.Settled <= cut {
			t.paid = append(t.paid, c)
		} else {
			t.due = append(t.due, c)
		}
	}
	return t
}

func (t *tape) turnTo(move int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.move = move
}

func (t *tape) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Model string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	c, ok := t.take(r.Header.Get(stepHeader), request.Model)
	if !ok {
		http.Error(w, `{"error":{"message":"the recording has no such call"}}`, http.StatusUnauthorized) // never tried again
		return
	}
	if c.Status == http.StatusOK {
		w.Header().Set("Content-Type", "text/event-stream")
	}
	w.WriteHeader(c.Status)
	_, _ = io.WriteString(w, c.Body) // a client that has gone fails its case
}

func (t *tape) take(step, model string) (recordedCall, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	matches := func(c recordedCall) bool { return c.Step == step && c.Model == model }
	i := slices.IndexFunc(t.due, func(c recordedCall) bool { return c.Move == t.move && matches(c) })
	if i < 0 {
		fault := "not in the recording"
		if slices.ContainsFunc(t.paid, matches) {
			fault = "paid for again"
		}
		t.strays = append(t.strays, fmt.Sprintf("%s: %s, on the model %s", fault, step, model))
		return recordedCall{}, false
	}
	c := t.due[i]
	t.due = slices.Delete(t.due, i, i+1)
	return c, true
}

// faults says how the calls so far differ from those recorded.
func (t *tape) faults() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	faults := slices.Clone(t.strays)
	for _, c := range t.due {
		if c.Move <= t.move {
			faults = append(faults, fmt.Sprintf("not made: %s, on the model %s", c.Step, c.Model))
		}
	}
	return faults
}
