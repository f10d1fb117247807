package review

import (
	"testing"

	"gatehouse/gates"
	"gatehouse/internal/testkit"
)

func TestAFindingIsPinnedOnTheViewOfItsPart(t *testing.T) {
	is := testkit.T{TB: t}
	h := hearingOf(new(Ledger))
	h.Parts = []string{"design", "slices", "tests"}
	work := []gates.View{gates.Markdown("design", "Design", "Wait 60 seconds."), gates.Table("slices", "Slices", "ID")}
	h.subject.Views = func() []gates.View { return work }
	h.raise(codeSeat, report{About: "slices", Grade: ShouldMend, Issue: "S2 needs S1.", Quote: "Add the worker"})
	h.raise(codeSeat, report{About: "design", Grade: Blocks, Issue: "It is too long.", Quote: "60 seconds", Requirement: "R1"})
	h.raise(codeSeat, report{About: "tests", Grade: Blocks, Issue: "There are none."})
	h.raise(codeSeat, report{About: "design", Grade: Blocks, Issue: "It was wrong.", Quote: "Wait"})
	h.Ledger.findings.get("F4").close(mended, "It is mended.")

	views := h.escalation().Views
	is.Equal(views[1].Pins, []gates.Pin{
		{Label: "F2 · must be mended", Text: "It is too long. (R1)", Quote: "60 seconds"},
		{Label: "F3 · must be mended", Text: "There are none."},
	})
	is.Equal(views[2].Pins, []gates.Pin{{Label: "F1 · should be mended", Text: "S2 needs S1.", Quote: "Add the worker"}})
	is.Equal(len(work[0].Pins), 0)
}

func TestWhatIsKeptOfAQuote(t *testing.T) {
	const work = "A worker **leases** each row for 60 seconds.\nIt then sends the event."
	for quote, want := range map[string]string{
		"worker leases each row":                "worker leases each row",
		"A worker … each row for 60 seconds":    "each row for 60 seconds",
		"leases every row... sends the event":   "sends the event",
		"for 60 seconds.\nIt then sends":        "for 60 seconds.",
		"A worker locks the table for a minute": "",
		"":                                      "",
	} {
		testkit.T{TB: t}.Equal(truePiece(quote, work), want)
	}
}
