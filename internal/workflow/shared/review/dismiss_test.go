package review

import (
	"fmt"
	"strings"
	"testing"

	"gatehouse/gates"
)

func TestADismissalClosesTheFindingThatItNames(t *testing.T) {
	for _, c := range []struct {
		name, text string
		// pick answers the question of which, if that is asked.
		pick         string
		open, ruling string
	}{
		{name: "by its id", text: "F2: we accept that", open: "F1", ruling: `Dismissed F2: we accept that (F2: "Fault 2")`},
		{name: "in another spelling", text: " f1 — we\naccept that", open: "F2", ruling: "Dismissed F1: we\naccept that" + ` (F1: "Fault 1")`},
		{name: "by a pick", text: "we accept that", pick: "F2", open: "F1", ruling: `Dismissed F2: we accept that (F2: "Fault 2")`},
		{name: "an id within the reason names none", text: "unlike F1, it is rare", pick: "F2", open: "F1", ruling: `Dismissed F2: unlike F1, it is rare (F2: "Fault 2")`},
		{name: "one of its ids is unknown", text: "F1, F12: we accept that", pick: "back", open: "F1 F2"},
		{name: "an id that nothing has", text: "F12: we accept that", pick: "back", open: "F1 F2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tr := newTrial(t, Blocks, Blocks)
			at := tr.AnswerText(tr.Start(nil), "dismiss", c.text)
			if c.pick != "" {
				tr.At(at, "finding-pick", "F1", "F2", "back")
				at = tr.Answer(at, c.pick)
			}
			tr.At(at, "check-escalation")
			tr.Equal(tr.ledger.Open("design").IDs(), strings.Fields(c.open))
			tr.Equal(strings.Join(tr.ledger.Rulings(), "\n"), c.ruling)
			tr.Equal(tr.Model.Count(""), 1)
		})
	}
}

func TestTheOnlyFindingNeedsNoName(t *testing.T) {
	tr := newTrial(t, Blocks)
	at := tr.AnswerText(tr.Start(nil), "dismiss", "F2: we accept that")
	tr.At(at, "finding-pick", "F1", "back")
	at = tr.AnswerText(tr.Answer(at, "back"), "dismiss", "we accept that")
	tr.Ended(at, gates.Done, "")
	tr.Equal(tr.passed(), true)
}

func TestOneReasonDismissesSeveralFindings(t *testing.T) {
	tr := newTrial(t, Blocks, Blocks, Blocks)
	tr.At(tr.AnswerText(tr.Start(nil), "dismiss", "F1, and f3: we accept that"), "check-escalation")
	tr.Equal(tr.ledger.Open("design").IDs(), []string{"F2"})
	tr.Equal(tr.ledger.RulingsInFull(), []string{`Dismissed F1, F3: we accept that (F1: "Fault 1") (F3: "Fault 3")`})
}

func TestADismissalNeedsAReason(t *testing.T) {
	tr := newTrial(t, Blocks, Blocks)
	at := tr.Start(nil)
	for _, text := range []string{"F1", "F1:", "F1, F2 — "} {
		at = tr.AnswerText(at, "dismiss", text)
		tr.At(at, "check-escalation")
		tr.Contains(fmt.Sprint(at.Notices), "Nothing was dismissed")
		tr.Equal(tr.ledger.Open("design").IDs(), []string{"F1", "F2"})
	}
}

func TestAnUnknownIDIsNamed(t *testing.T) {
	tr := newTrial(t, Blocks)
	at := tr.AnswerText(tr.Start(nil), "dismiss", "F9: it is rare")
	tr.Contains(at.Gate.Why, "No open finding here is called F9.")
	tr.Answer(at, "F1")
	tr.Equal(tr.ledger.Rulings(), []string{`Dismissed F1: it is rare (F1: "Fault 1")`})
}
