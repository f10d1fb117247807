package council

import (
	"os"
	"path/filepath"
	"testing"

	"gatehouse/gates"
)

func TestARecordGivesUpItsNumberToOneThatWasWrittenFirst(t *testing.T) {
	const ours = "-a-status-shows-within-a-second.md"
	r := newRunner(t)
	at := r.convene()

	// The number is picked, and then the write fails for want of its lock.
	r.Write(".gatehouse/locks", "in the way")
	at = r.AnswerText(at, "A", "It is simpler.")
	r.Ended(at, gates.Failed, "write_failed")
	r.Must(os.Remove(filepath.Join(r.Dir, ".gatehouse/locks")))

	r.Write("docs/decisions/0001-a-rival.md", "x")
	r.Equal(r.Resume(at).Files, []string{"docs/decisions/0002" + ours})
}
