package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gatehouse/gates"
)

// A Watch compares today's disk with what the session relies on. The engine
// asks it before showing a gate, taking an answer or writing, never in replay.
type Watch struct {
	Name string
	// Check returns nil when all is as expected. Otherwise it returns the gate to
	// open, and what it found.
	Check func() (gate *gates.Gate, found string, err error)
	// Choices, if it is set, lists those that Resolve knows, and any other is refused.
	// Replay cannot learn them from the gate, because it never calls Check.
	Choices []string
	// Resolve acts on the answer, in replay too. Its steps go under key. An error
	// comes out of the Ask or Write that was interrupted.
	Resolve func(key, found string, answer gates.Answer) error
}

// Watch adds a watch for the rest of the run.
func (r *Run) Watch(w Watch) { r.watches = append(r.watches, w) }

// Guarded is a Step that, like a gate or a write, waits until the watches are content.
func Guarded[T any](r *Run, key string, do func(context.Context) (T, error)) (T, error) {
	var none T
	g := guard{r: r, key: key}
	if err := g.replay(); err != nil {
		return none, err
	}
	for {
		if _, done := r.session.step(key); !done {
			if err := g.settle(); err != nil {
				return none, err
			}
		}
		// A file can still be edited between the watches' look and a write.
		out, err := Step(r, key, do)
		if !errors.Is(err, errEdited) {
			return out, err
		}
	}
}

// A guard holds up one Ask or Guarded with the gates that watches open. They are
// journaled under its key, so that replay meets them at the same place.
type guard struct {
	r     *Run
	key   string
	asked int
}

// next returns the key of the next gate that a watch opens.
func (g *guard) next() string { return fmt.Sprintf("%s/changed/%d", g.key, g.asked+1) }

// heldUpBy returns the key of the gate that a watch's gate holds up, and any other key as it is.
func heldUpBy(key string) (heldUp string, holdsUp bool) {
	end := strings.LastIndex(key, "/changed/")
	if end < 0 {
		return key, false
	}
	return key[:end], true
}

// replay resolves the changes that have been answered.
func (g *guard) replay() error {
	for {
		key := g.next()
		g.r.reach(key)
		change, _ := g.r.session.gate(key)
		if change.answer == nil {
			return nil
		}
		g.asked++
		watch, err := g.r.watchFor(key, change.Watch, *change.answer)
		if err != nil {
			return err
		}
		if err := watch.Resolve(key, change.Found, *change.answer); err != nil {
			return err
		}
	}
}

// watchFor returns the named watch, if there is one and it knows the answer's choices.
func (r *Run) watchFor(key, name string, answer gates.Answer) (Watch, error) {
	i := slices.IndexFunc(r.watches, func(w Watch) bool { return w.Name == name })
	if i < 0 {
		return Watch{}, r.diverged(key)
	}
	watch := r.watches[i]
	if watch.Choices == nil {
		return watch, nil
	}
	return watch, r.checkChoices(key, answer, watch.Choices)
}

// settle returns once the disk is as expected, or the operator has accepted it.
func (g *guard) settle() error {
	if err := g.r.begin(g.key); err != nil {
		return err
	}
	for {
		change, err := g.r.findChange()
		if err != nil {
			return err
		}
		if change == nil {
			return g.r.withdrawUnless(func(open gateEntry) bool { return open.key == g.key })
		}
		if err := g.askAbout(*change); err != nil {
			return err
		}
	}
}

// askAbout puts a change to the operator. It resolves their answer, unless the disk
// has changed again while they were reading.
func (g *guard) askAbout(change gateData) error {
	r := g.r
	key := g.next()
	isThisGate := func(open gateEntry) bool { return open.key == key && change.same(open.gateData) }
	if err := r.withdrawUnless(isThisGate); err != nil {
		return err
	}
	answer, err := r.wait(key, change)
	if err != nil {
		return err
	}
	now, err := r.findChange()
	if err != nil {
		return err
	}
	if now == nil || !now.same(change) {
		r.untaken = true
		return nil
	}
	if _, err := r.watchFor(key, change.Watch, answer); err != nil {
		return err
	}
	if _, err := r.accept(key, answer); err != nil {
		return err
	}
	return g.replay()
}

func (d gateData) same(e gateData) bool { return d.Watch == e.Watch && d.Found == e.Found }

// findChange returns the first change that a watch finds, or nil.
func (r *Run) findChange() (*gateData, error) {
	for _, w := range r.watches {
		gate, found, err := w.Check()
		if err != nil {
			return nil, err
		}
		if gate != nil {
			return &gateData{Gate: *gate, Watch: w.Name, Found: found}, nil
		}
	}
	return nil, nil
}
