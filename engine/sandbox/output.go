package sandbox

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	headSize = 4000
	tailSize = 12000
	// A cut moves by up to this much to fall between words. Half a secret could not be recognised.
	longestWord = 1000
	watchEvery  = 200 * time.Millisecond
)

// Output is what a command has printed so far.
type Output struct {
	Text string
	// Lines counts the line ends, those in what was left out too.
	Lines int
}

// capped keeps the start and the end of the output, which is where the news is.
type capped struct {
	progress func(string)

	mu             sync.Mutex
	head, tail     []byte
	dropped, lines int
}

func (c *capped) Write(p []byte) (int, error) {
	c.add(p)
	if c.progress != nil {
		c.progress(string(p[max(len(p)-300, 0):]))
	}
	return len(p), nil
}

func (c *capped) add(p []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := min(len(p), headSize-len(c.head))
	c.head = append(c.head, p[:n]...)
	c.tail = append(c.tail, p[n:]...)
	c.lines += bytes.Count(p, []byte{'\n'})
	if over := len(c.tail) - tailSize; over > 0 {
		c.tail = slices.Delete(c.tail, 0, over)
		c.dropped += over
	}
}

func (c *capped) soFar() Output {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.dropped == 0 {
		return Output{Text: string(c.head) + string(c.tail), Lines: c.lines}
	}
	const spaces = " \t\n"
	head := c.head
	if at := bytes.LastIndexAny(head, spaces); at >= len(head)-longestWord {
		head = head[:at]
	}
	tail := c.tail[bytes.IndexAny(c.tail[:longestWord], spaces)+1:]
	leftOut := c.dropped + len(c.head) - len(head) + len(c.tail) - len(tail)
	return Output{Text: fmt.Sprintf("%s\n[%d bytes of output are left out]\n%s", head, leftOut, tail), Lines: c.lines}
}

// report calls watch while the output grows. Once stop has returned, it is not called again.
func (c *capped) report(watch func(Output)) (stop func()) {
	if watch == nil {
		return func() {}
	}
	done := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		ticker := time.NewTicker(watchEvery)
		defer ticker.Stop()
		var shown Output
		for running := true; running; {
			select {
			case <-done:
				running = false
			case <-ticker.C:
			}
			// A command that is over before the first tick is never reported.
			if now := c.soFar(); now != shown && (running || shown != Output{}) {
				shown = now
				watch(now)
			}
		}
	})
	return func() {
		close(done)
		reporter.Wait()
	}
}
