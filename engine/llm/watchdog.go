package llm

import (
	"context"
	"io"
	"sync/atomic"
	"time"
)

// A watchdog gives up on a silent call. Its times are in Unix nanoseconds.
type watchdog struct {
	service *Service
	started int64
	// lastByte counts keep-alives too, and lastProgress only parts of a reply.
	lastByte     atomic.Int64
	lastProgress atomic.Int64
}

func newWatchdog(s *Service) *watchdog {
	return &watchdog{service: s, started: time.Now().UnixNano()}
}

func (w *watchdog) noteProgress() {
	now := time.Now().UnixNano()
	w.lastProgress.Store(now)
	w.service.heard.Store(now)
}

// watch cancels the call with a *Fault once its deadline has passed.
func (w *watchdog) watch(ctx context.Context, cancel context.CancelCauseFunc) {
	idle := w.service.idle()
	for {
		left := time.Until(w.deadline(idle))
		if left <= 0 {
			cancel(w.service.timedOut(idle))
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
	}
}

func (w *watchdog) deadline(idle time.Duration) time.Time {
	progressed := w.lastProgress.Load()
	if progressed == 0 {
		// A call that has not begun may be queued behind another, so it waits while the service is answering any.
		progressed = max(w.started, w.service.heard.Load())
	}
	alive := max(w.lastByte.Load(), progressed)
	// Keep-alives stretch the wait threefold, and no further.
	deadline := min(alive+int64(idle), progressed+3*int64(idle))
	return time.Unix(0, deadline)
}

// A tappedBody tells a watchdog of every read.
type tappedBody struct {
	body     io.Reader
	watchdog *watchdog
}

func (t tappedBody) Read(p []byte) (int, error) {
	n, err := t.body.Read(p)
	t.watchdog.lastByte.Store(time.Now().UnixNano())
	return n, err
}
