package inbox

import (
	"os"
	"testing"
	"time"

	"gatehouse/internal/shell"
	"gatehouse/internal/testkit"
)

func boxWith(is testkit.T, tickets ...Ticket) Box {
	box := Of(shell.Env{"HOME=" + is.TempDir()})
	unlock, err := box.Lock(is.Context())
	is.Must(err)
	defer unlock()
	for _, t := range tickets {
		is.Must(box.Put(t))
	}
	return box
}

func ticket(session string, age time.Duration) Ticket {
	return Ticket{Session: session, Conversation: session, Since: time.Now().Add(-age)}
}

func waitingIn(box Box) []string {
	var sessions []string
	for _, t := range box.Waiting() {
		sessions = append(sessions, t.Session)
	}
	return sessions
}

func TestAHeardTicketNoLongerWaits(t *testing.T) {
	is := testkit.T{TB: t}
	older := ticket("b", time.Hour)
	box := boxWith(is, ticket("a", time.Minute), older)
	is.Must(os.WriteFile(box.waitingFile("torn", ticketEnding), []byte(`{"sess`), 0o600))
	is.Equal(waitingIn(box), []string{"b", "a"})

	box.Heard(older)
	is.Equal(waitingIn(box), []string{"a"})
	last, _ := box.LastHeard(older.Thread())
	is.Equal(last.Session, "b")
	_, heard := box.LastHeard(ticket("a", 0).Thread())
	is.Equal(heard, false)
}

func TestOldTicketsGoUnlessAHookWaits(t *testing.T) {
	is := testkit.T{TB: t}
	box := boxWith(is, ticket("awaited", 3*keptFor), ticket("left", 2*keptFor), ticket("recent", keptFor/2), ticket("now", 0))
	defer box.Await("awaited").Lower()
	box.Heard(ticket("now", 0))
	is.Equal(waitingIn(box), []string{"awaited", "recent"})
}

func TestOneProcessAtATimeHoldsUpASign(t *testing.T) {
	is := testkit.T{TB: t}
	box := boxWith(is, ticket("a", 0))
	is.Equal(box.Awaited("a"), false)
	sign := box.Await("a")
	is.Equal(box.Await("a").Raised(), false)
	is.Equal(box.Awaited("a"), true)
	is.Equal(box.Wanted("a"), false)
	sign.Lower()
	is.Equal(box.Awaited("a"), false)
}

func TestWithoutAHomeNothingIsReadFromTheWorkingFolder(t *testing.T) {
	is := testkit.T{TB: t}
	t.Chdir(boxWith(is, ticket("a", 0)).dir)
	homeless := Of(nil)
	is.Equal(len(homeless.Waiting()), 0)
	_, found := homeless.Find("a")
	is.Equal(found, false)
}
