package inbox

import (
	"path/filepath"
	"testing"
	"time"

	"gatehouse/internal/shell"
	"gatehouse/internal/testkit"
)

func TestTheTicketsOfTheSecondReleaseAreReadWhole(t *testing.T) {
	is := testkit.T{TB: t}
	state, err := filepath.Abs("testdata/0.2.0")
	is.Must(err)
	box := Of(shell.Env{"XDG_STATE_HOME=" + state})
	heard := Ticket{
		Session: "0a1b2c3d", Project: "/srv/shop", Dir: "/srv/shop/tree", Agent: "Claude Code", Conversation: "first",
		PlanDigest: "0123abcd", Since: time.Date(2026, time.January, 2, 3, 4, 5, 0, time.UTC),
	}
	waiting := heard
	waiting.Session = "4e5f6a7b"
	waiting.Since = heard.Since.Add(time.Hour)
	waiting.Follows = []string{"11111111"}
	waiting.Absorbs = []string{"22222222"}

	is.Equal(box.Waiting(), []Ticket{waiting})
	last, _ := box.LastHeard(waiting.Thread())
	is.Equal(last, heard)
}
