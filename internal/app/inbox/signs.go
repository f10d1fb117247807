package inbox

import (
	"context"
	"time"

	"gatehouse/internal/filelock"

	"github.com/gofrs/flock"
)

// A process says what it is doing about a ticket by holding a lock. However it dies, it then stops saying so.

const (
	hookEnding   = ".hook"
	wantedEnding = ".wanted"

	retryTime = 2 * time.Millisecond
	// A look at a sign holds its lock for an instant, which must not pass for another's sign.
	lookTime = 100 * time.Millisecond
)

// A Sign is held up until it is lowered, or its process ends.
type Sign struct{ lock *flock.Flock }

// Lower may be called on the zero Sign.
func (s Sign) Lower() {
	if s.lock != nil {
		_ = s.lock.Unlock() // closing the file frees it whatever happens
	}
}

// Raised is false if another process had the sign up already.
func (s Sign) Raised() bool { return s.lock != nil }

func raise(path string) Sign {
	ctx, cancel := context.WithTimeout(context.Background(), lookTime)
	defer cancel()
	lock := flock.New(path)
	if held, _ := lock.TryLockContext(ctx, retryTime); !held {
		return Sign{}
	}
	return Sign{lock: lock}
}

// Await says that a hook waits for a session's verdict.
func (b Box) Await(session string) Sign { return raise(b.waitingFile(session, hookEnding)) }

// Awaited reports whether one does.
func (b Box) Awaited(session string) bool { return filelock.Held(b.waitingFile(session, hookEnding)) }

// Want asks the screen that shows a session to let go of it.
func (b Box) Want(session string) Sign { return raise(b.waitingFile(session, wantedEnding)) }

// Wanted reports whether another process asks for that.
func (b Box) Wanted(session string) bool { return filelock.Held(b.waitingFile(session, wantedEnding)) }
