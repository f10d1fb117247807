// Package inbox owns this account's list of the plans that coding agents have handed in, from
// all its projects. It is kept outside them, so nothing that came with a clone is ever on it.
package inbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gatehouse/gates"
	"gatehouse/internal/app/config"
	"gatehouse/internal/jsonfile"
	"gatehouse/internal/shell"
	"gatehouse/store"
)

// A Ticket stands for one round of a review, until the agent has heard its verdict.
type Ticket struct {
	Session string `json:"session"`
	// Project holds the session, and Dir is the work tree that the agent is in.
	Project string `json:"project"`
	Dir     string `json:"dir"`
	// Agent is its title, and Conversation its own id for the conversation.
	Agent        string    `json:"agent"`
	Conversation string    `json:"conversation"`
	PlanDigest   string    `json:"plan_digest"`
	Since        time.Time `json:"since"`
	// Follows and Absorbs have the earlier rounds whose words are now this one's to pass on: those
	// that had no verdict yet, and those that did.
	Follows []string `json:"follows,omitempty"`
	Absorbs []string `json:"absorbs,omitempty"`
}

// Thread is the same for all the plans of one conversation.
func (t Ticket) Thread() string {
	return store.Digest(strings.Join([]string{t.Agent, t.Project, t.Conversation}, "\n"))
}

// SamePlan reports whether two tickets are for one text, from one agent in one place.
func (t Ticket) SamePlan(other Ticket) bool {
	return t.PlanDigest == other.PlanDigest && t.Agent == other.Agent && t.Dir == other.Dir
}

// A Box is the folder of tickets. Without a home folder it is empty, and takes none.
type Box struct{ dir string }

// Of returns the account's box. Nothing is created until it is locked.
func Of(env shell.Env) Box { return Box{dir: config.StateDir(env, "plans")} }

// A ticket waits under its session's id. Once it is heard, the last of each thread stays.
const (
	waitingFolder = "waiting"
	heardFolder   = "heard"
	ticketEnding  = ".json"
)

// keptFor is how long a conversation's last round, or a ticket that no hook waits on, is remembered.
const keptFor = 30 * 24 * time.Hour

func (b Box) waitingFile(session, ending string) string {
	return filepath.Join(b.dir, waitingFolder, session+ending)
}

func (b Box) heardFile(thread string) string {
	return filepath.Join(b.dir, heardFolder, thread+ticketEnding)
}

func cannotWrite(err error) error {
	return gates.Errorf("write_failed", "cannot keep the list of waiting plans: %v", err)
}

// Lock keeps other hooks from looking for a ticket, or adding one.
func (b Box) Lock(ctx context.Context) (unlock func(), err error) {
	if b.dir == "" {
		return nil, cannotWrite(errors.New("there is no home folder; set HOME"))
	}
	if err := os.MkdirAll(filepath.Join(b.dir, waitingFolder), 0o700); err != nil {
		return nil, cannotWrite(err)
	}
	lock := flock.New(filepath.Join(b.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, retryTime); err != nil {
		return nil, cannotWrite(err)
	}
	return func() { _ = lock.Unlock() }, nil // closing the file frees it whatever happens
}

// Put adds a ticket, or replaces that of its session. It needs the Lock.
func (b Box) Put(t Ticket) error {
	if err := jsonfile.Save(b.waitingFile(t.Session, ticketEnding), t); err != nil {
		return cannotWrite(err)
	}
	return nil
}

// Waiting returns the tickets whose verdicts are unheard, the oldest first.
func (b Box) Waiting() []Ticket {
	var all []Ticket
	for _, name := range b.namesIn(waitingFolder) {
		if session, isTicket := strings.CutSuffix(name, ticketEnding); isTicket {
			if t, ok := b.Find(session); ok {
				all = append(all, t)
			}
		}
	}
	slices.SortFunc(all, func(a, b Ticket) int { return a.Since.Compare(b.Since) })
	return all
}

func (b Box) namesIn(folder string) []string {
	if b.dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(b.dir, folder)) // most accounts have none
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Find returns the waiting ticket of a session.
func (b Box) Find(session string) (Ticket, bool) {
	t, ok := b.read(b.waitingFile(session, ticketEnding))
	return t, ok && t.Session == session
}

// LastHeard returns the ticket of the last verdict that a thread was given.
func (b Box) LastHeard(thread string) (Ticket, bool) { return b.read(b.heardFile(thread)) }

// Overtaken reports whether a ticket's conversation has presented a plan since. Its verdict is then out of date.
func (b Box) Overtaken(t Ticket) bool {
	heard, _ := b.LastHeard(t.Thread())
	return slices.ContainsFunc(append(b.Waiting(), heard), func(other Ticket) bool {
		return other.Thread() == t.Thread() && other.Since.After(t.Since)
	})
}

func (b Box) read(path string) (Ticket, bool) {
	if b.dir == "" {
		return Ticket{}, false
	}
	return jsonfile.Load[Ticket](path)
}

// Heard notes that the agent has a ticket's verdict, which is therefore never given again.
func (b Box) Heard(t Ticket) {
	defer b.Drop(t.Session)
	if os.MkdirAll(filepath.Join(b.dir, heardFolder), 0o700) == nil {
		_ = os.Rename(b.waitingFile(t.Session, ticketEnding), b.heardFile(t.Thread())) // or else the next plan is a first round
	}
	b.forgetOld()
}

// Unhear has a session wait again, if its verdict was the last that its agent heard.
func (b Box) Unhear(session string) {
	for _, name := range b.namesIn(heardFolder) {
		path := filepath.Join(b.dir, heardFolder, name)
		if t, ok := b.read(path); ok && t.Session == session {
			_ = os.Rename(path, b.waitingFile(session, ticketEnding)) // or else it stays heard
		}
	}
}

// Drop removes a waiting ticket, and all that goes with it.
func (b Box) Drop(session string) {
	for _, ending := range []string{ticketEnding, hookEnding, wantedEnding, scratchEnding} {
		_ = os.Remove(b.waitingFile(session, ending)) // it may have none
	}
}

const scratchEnding = ".scratch"

// Scratch returns a path that the ticket's hook may use, and that goes with the ticket.
func (b Box) Scratch(session string) string { return b.waitingFile(session, scratchEnding) }

func (b Box) forgetOld() {
	for _, t := range b.Waiting() {
		if time.Since(t.Since) > keptFor && !b.Awaited(t.Session) {
			b.Drop(t.Session)
		}
	}
	for _, name := range b.namesIn(heardFolder) {
		path := filepath.Join(b.dir, heardFolder, name)
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(path) // another hook may be at it too
		}
	}
}
