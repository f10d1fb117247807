package engine

import (
	"context"
	"errors"
	"strings"
	"testing"

	"gatehouse/gates"
)

func TestAnOldAnswerNeverCoversNewWork(t *testing.T) {
	b := newBench(t, Header{})
	runs := 0
	stepThenAsk := func(key string) func(*Run) error {
		return func(r *Run) error {
			if err := counted(r, key, &runs); err != nil {
				return err
			}
			return asking(gateWith("yes"), "first", "second")(r)
		}
	}
	waiting := b.play(stepThenAsk("old"), "yes")
	b.failed(b.play(stepThenAsk("new")), "journal_diverged", `the step "new"`)
	b.equal(b.play(stepThenAsk("old")).Gate.ID, waiting.Gate.ID)
	b.equal(runs, 1)
}

func TestARecordedAnswerMustFitTodaysGate(t *testing.T) {
	several := func(g gates.Gate) gates.Gate {
		g.Multiple = true
		return g
	}
	otherKind := gateWith("approve", "defer")
	otherKind.Kind = "another"
	for name, c := range map[string]struct {
		was, now gates.Gate
		refusal  string
	}{
		"its choice is gone":       {was: gateWith("approve", "defer"), now: gateWith("approve"), refusal: `answered "defer" at the gate "first"`},
		"its choice is renamed":    {was: gateWith("approve", "defer"), now: gateWith("approve", "later"), refusal: `answered "defer"`},
		"a ticked choice is gone":  {was: several(gateWith("approve", "defer")), now: several(gateWith("approve")), refusal: `answered "defer"`},
		"it is another kind":       {was: gateWith("approve", "defer"), now: otherKind, refusal: `the kind "question"`},
		"another choice is gone":   {was: gateWith("approve", "defer"), now: gateWith("defer")},
		"another choice was added": {was: gateWith("approve", "defer"), now: gateWith("approve", "defer", "edit")},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, Header{})
			waiting := b.play(asking(c.was, "first", "second"), "defer")
			before := b.journal()
			got := b.play(asking(c.now, "first", "second"))
			if c.refusal == "" {
				b.equal(got.Gate.ID, waiting.Gate.ID)
			} else {
				b.failed(got, "journal_diverged", c.refusal)
			}
			b.equal(b.journal(), before)
		})
	}
}

func TestAChoiceThatOnlyTheJournalOffersIsNotTaken(t *testing.T) {
	b := newBench(t, Header{})
	was := gateWith("approve", "defer")
	was.Choices[1].NeedsText = true
	b.play(asking(was, "gate"))
	before := b.journal()

	today := asking(gateWith("approve"), "gate")
	b.failed(b.play(today, "defer until Monday"), "journal_diverged", `answered "defer"`)
	b.equal(b.journal(), before)
	s := b.open()
	b.equal(s.unsent("gate").Text, "until Monday")
	b.must(s.Close())

	b.equal(b.play(today, "approve").Status, gates.Done)
}

func TestAWatchRefusesAChoiceThatItDoesNotKnow(t *testing.T) {
	watching := func(resolved *[]string, known ...string) func(*Run) error {
		return func(r *Run) error {
			changed := true
			r.Watch(Watch{
				Name:    "file",
				Choices: known,
				Check: func() (*gates.Gate, string, error) {
					if !changed {
						return nil, "", nil
					}
					return new(gateWith("keep", "merge")), "an edit", nil
				},
				Resolve: func(_, _ string, answer gates.Answer) error {
					changed = false
					*resolved = append(*resolved, answer.Choice())
					return nil
				},
			})
			return asking(gateWith("yes"), "gate")(r)
		}
	}
	t.Run("in replay", func(t *testing.T) {
		b := newBench(t, Header{})
		var resolved []string
		b.play(watching(&resolved, "keep", "merge"), "merge")
		b.failed(b.play(watching(&resolved, "keep")), "journal_diverged", `answered "merge" at the gate "gate/changed/1"`)
		b.equal(resolved, []string{"merge"})
	})
	t.Run("at the open gate", func(t *testing.T) {
		b := newBench(t, Header{})
		var resolved []string
		b.failed(b.play(watching(&resolved, "keep"), "merge"), "journal_diverged", `answered "merge"`)
		b.equal(b.play(watching(&resolved, "keep"), "keep", "yes").Status, gates.Done)
		b.equal(resolved, []string{"keep"})
	})
}

func storing[T any](value T) func(*Run) error {
	return func(r *Run) error {
		if _, err := Step(r, "design", func(context.Context) (T, error) { return value, nil }); err != nil {
			return err
		}
		return asking(gateWith("yes"), "gate")(r)
	}
}

func TestAStoredResultIsReadWholeOrRefused(t *testing.T) {
	type stored struct {
		Decisions []string `json:"ux_decisions"`
	}
	type renamed struct {
		Decisions []string `json:"decisions"`
	}
	type widened struct {
		stored
		Risks []string `json:"risks"`
	}
	b := newBench(t, Header{})
	b.play(storing([]stored{{Decisions: []string{"Show the retries."}}}))
	b.failed(b.play(storing([]renamed{})), "journal_diverged", `unknown field "ux_decisions"`)
	b.equal(b.play(storing([]widened{})).Status, gates.Waiting)
}

func TestSpoiledStepsAreTakenAfreshUnlessAnAnswerRestsOnThem(t *testing.T) {
	b := newBench(t, Header{})
	var beforeGate, afterGate, elsewhere int
	usable := false
	work := func(r *Run) error {
		if err := counted(r, "act/1", &beforeGate); err != nil {
			return err
		}
		if _, err := Ask(r, "act/1/approval", gateWith("yes")); err != nil {
			return err
		}
		if err := errors.Join(counted(r, "act/2", &afterGate), counted(r, "action", &elsewhere)); err != nil {
			return err
		}
		if !usable {
			r.Spoil("act")
			return gates.Errorf("model_no_tools", "resume with another model")
		}
		return nil
	}
	b.failed(b.play(work, "yes"), "model_no_tools", "another model")

	usable = true
	b.equal(b.play(work).Status, gates.Done)
	b.equal(beforeGate, 1)
	b.equal(afterGate, 2)
	b.equal(elsewhere, 1)
	b.equal(strings.Count(b.journal(), `"type":"answer"`), 1)
}

func TestAFailureThatTheWorkflowWentOnFromIsNotSpoiled(t *testing.T) {
	b := newBench(t, Header{})
	var judged, outcome int
	broken := true
	work := func(r *Run) error {
		if err := counted(r, "judge", &judged); err != nil {
			return err
		}
		r.Spoil("judge")
		if err := counted(r, "judge/outcome", &outcome); err != nil {
			return err
		}
		if broken {
			return gates.Errorf("model_auth", "the key was refused")
		}
		return nil
	}
	b.failed(b.play(work), "model_auth", "the key")

	broken = false
	b.equal(b.play(work).Status, gates.Done)
	b.equal(judged, 1)
	b.equal(outcome, 1)
}

// toyRevisions differ in a step before their gate, so neither can replay the other's journal.
func toyRevisions() Revisions {
	revision := func(key, message string) Workflow {
		return func(r *Run) (gates.Outcome, error) {
			if err := counted(r, key, new(0)); err != nil {
				return gates.Outcome{}, err
			}
			return gates.Outcome{Status: gates.Done, Message: message}, asking(gateWith("yes"), "gate")(r)
		}
	}
	return Revisions{revision("draft", "the first"), revision("survey", "the second")}
}

func TestASessionKeepsTheRevisionThatItBeganWith(t *testing.T) {
	for recorded, want := range map[int]string{0: "the first", 1: "the first", 2: "the second"} {
		b := newBench(t, Header{Revision: recorded})
		b.equal(b.playWorkflow(toyRevisions().Run).Status, gates.Waiting)
		b.equal(b.playWorkflow(toyRevisions().Run, "yes").Outcome.Message, want)
	}
}

func TestANewerRevisionIsRefusedAndLeftAlone(t *testing.T) {
	b := newBench(t, Header{Workflow: "toy", Revision: 3})
	before := b.journal()
	b.failed(b.playWorkflow(toyRevisions().Run), "journal_too_new", "revision 3 of toy, and this gatehouse runs up to revision 2")
	b.equal(b.journal(), before)
}

func TestARevisionBelowOneIsDamage(t *testing.T) {
	b := newBench(t, Header{Workflow: "toy", Revision: -1})
	b.failed(b.playWorkflow(toyRevisions().Run), "journal_damaged", "revision -1 of toy")
}
